apiVersion: modelyard.dev/v1alpha1
kind: ModelImport
metadata: {name: sst-2}
spec:
  source:
    huggingFace: {repo: distilbert/distilbert-base-uncased-finetuned-sst-2-english}
---
apiVersion: modelyard.dev/v1alpha1
kind: ModelDeployment
metadata: {name: sentiment}
spec:
  modelRef: sst-2
