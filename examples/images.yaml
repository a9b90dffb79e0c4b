apiVersion: modelyard.dev/v1alpha1
kind: ModelImport
metadata: {name: sd-turbo}
spec:
  source:
    huggingFace: {repo: stabilityai/sd-turbo}
  config:
    # A distilled model wants few steps and no guidance.
    options: {steps: 2, guidance: 0, size: 512, strength: 0.5}
---
apiVersion: modelyard.dev/v1alpha1
kind: ModelDeployment
metadata: {name: images}
spec:
  modelRef: sd-turbo
