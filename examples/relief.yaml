apiVersion: modelyard.dev/v1alpha1
kind: ModelImport
metadata: {name: depth-anything}
spec:
  source:
    huggingFace: {repo: depth-anything/Depth-Anything-V2-Small-hf}
---
apiVersion: modelyard.dev/v1alpha1
kind: ModelDeployment
metadata: {name: relief}
spec:
  modelRef: depth-anything
