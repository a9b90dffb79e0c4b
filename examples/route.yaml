# Tries a larger model on a tenth of the conversations. Apply chat.yaml first.
apiVersion: modelyard.dev/v1alpha1
kind: ModelImport
metadata: {name: smollm-360m}
spec:
  source:
    huggingFace: {repo: HuggingFaceTB/SmolLM2-360M-Instruct}
---
apiVersion: modelyard.dev/v1alpha1
kind: ModelDeployment
metadata: {name: chat-next}
spec:
  modelRef: smollm-360m
---
apiVersion: modelyard.dev/v1alpha1
kind: ModelRoute
metadata: {name: assistant}
spec:
  aliases: [gpt-4o]
  targets:
    - {name: chat, weight: 90}
    - {name: chat-next, weight: 10}
