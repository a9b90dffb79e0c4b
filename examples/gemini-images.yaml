apiVersion: v1
kind: Secret
metadata: {name: gemini-images-key}
stringData: {key: YOUR-KEY}
---
apiVersion: modelyard.dev/v1alpha1
kind: ModelImport
metadata: {name: gemini-flash-image}
spec:
  source:
    hosted:
      provider: gemini
      model: gemini-3.1-flash-image
      apiKeySecretRef: {name: gemini-images-key, key: key}
---
apiVersion: modelyard.dev/v1alpha1
kind: ModelDeployment
metadata: {name: gemini-images}
spec:
  modelRef: gemini-flash-image
