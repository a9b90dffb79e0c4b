apiVersion: modelyard.dev/v1alpha1
kind: ModelImport
metadata: {name: smolvlm}
spec:
  source:
    huggingFace: {repo: HuggingFaceTB/SmolVLM-256M-Instruct}
---
apiVersion: modelyard.dev/v1alpha1
kind: ModelDeployment
metadata: {name: vision}
spec:
  modelRef: smolvlm
