apiVersion: kubeadm.k8s.io/v1beta4
kind: InitConfiguration
localAPIEndpoint: {advertiseAddress: 10.200.0.1}
nodeRegistration: {name: sandbox, criSocket: "unix:///run/containerd/containerd.sock"}
---
apiVersion: kubeadm.k8s.io/v1beta4
kind: ClusterConfiguration
kubernetesVersion: v1.34.3
certificatesDir: /run/kubernetes/pki
encryptionAlgorithm: ECDSA-P256
networking: {serviceSubnet: 10.96.0.0/16}
