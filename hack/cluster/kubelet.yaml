apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
authentication:
  x509: {clientCAFile: /run/kubernetes/pki/ca.crt}
containerRuntimeEndpoint: unix:///run/containerd/containerd.sock
clusterDNS: [10.200.0.1]
clusterDomain: cluster.local
resolvConf: ""
cgroupDriver: cgroupfs
failSwapOn: false
oomScoreAdj: 0
volumePluginDir: /run/flexvolume
# The disk is shared with the rest of the machine, and a collected image could not be pulled again.
imageGCHighThresholdPercent: 100
evictionHard: {memory.available: 100Mi}
