apiVersion: modelyard.dev/v1alpha1
kind: ModelImport
metadata: {name: medallion}
spec:
  source:
    huggingFace: {repo: depth-anything/Depth-Anything-V2-Small-hf}
  app: medallion:Medallion
  # The chart's serving.allowedImages must match it. modelyard run finds medallion.py beside this file.
  image: registry.example.com/ml/medallion:1
  config:
    options: {rings: 64}
---
apiVersion: modelyard.dev/v1alpha1
kind: ModelDeployment
metadata: {name: medallion}
spec:
  modelRef: medallion
