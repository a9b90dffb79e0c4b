apiVersion: modelyard.dev/v1alpha1
kind: ModelImport
metadata: {name: whisper-tiny}
spec:
  source:
    huggingFace: {repo: openai/whisper-tiny}
---
apiVersion: modelyard.dev/v1alpha1
kind: ModelDeployment
metadata: {name: whisper}
spec:
  modelRef: whisper-tiny
