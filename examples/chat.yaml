apiVersion: modelyard.dev/v1alpha1
kind: ModelImport
metadata: {name: smollm}
spec:
  source:
    huggingFace: {repo: HuggingFaceTB/SmolLM2-135M-Instruct}
---
apiVersion: modelyard.dev/v1alpha1
kind: ModelDeployment
metadata: {name: chat}
spec:
  modelRef: smollm
