apiVersion: modelyard.dev/v1alpha1
kind: ModelImport
metadata: {name: ms-marco}
spec:
  source:
    huggingFace: {repo: cross-encoder/ms-marco-MiniLM-L6-v2}
---
apiVersion: modelyard.dev/v1alpha1
kind: ModelDeployment
metadata: {name: rerank}
spec:
  modelRef: ms-marco
