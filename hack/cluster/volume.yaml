---
# One of the default StorageClass's pool. Its capacity is a label, not a quota.
apiVersion: v1
kind: PersistentVolume
metadata: {name: NODE-NUMBER}
spec:
  storageClassName: local
  capacity: {storage: 100Gi}
  accessModes: [ReadWriteOnce, ReadWriteMany]
  local: {path: /var/lib/volumes/NUMBER}
  nodeAffinity:
    required:
      nodeSelectorTerms:
        - matchExpressions: [{key: kubernetes.io/hostname, operator: In, values: [NODE]}]
