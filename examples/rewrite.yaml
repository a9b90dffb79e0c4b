apiVersion: modelyard.dev/v1alpha1
kind: ModelImport
metadata: {name: flan-t5}
spec:
  source:
    huggingFace: {repo: google/flan-t5-small}
---
apiVersion: modelyard.dev/v1alpha1
kind: ModelDeployment
metadata: {name: rewrite}
spec:
  modelRef: flan-t5
