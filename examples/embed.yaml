apiVersion: modelyard.dev/v1alpha1
kind: ModelImport
metadata: {name: minilm}
spec:
  source:
    huggingFace: {repo: sentence-transformers/all-MiniLM-L6-v2}
---
apiVersion: modelyard.dev/v1alpha1
kind: ModelDeployment
metadata: {name: embed}
spec:
  modelRef: minilm
