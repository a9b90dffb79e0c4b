apiVersion: v1
kind: Secret
metadata: {name: gemini-key}
stringData: {key: YOUR-KEY}
---
apiVersion: modelyard.dev/v1alpha1
kind: ModelImport
metadata: {name: gemini-flash}
spec:
  source:
    hosted:
      provider: gemini
      model: gemini-3.8-flash
      apiKeySecretRef: {name: gemini-key, key: key}
---
apiVersion: modelyard.dev/v1alpha1
kind: ModelDeployment
metadata: {name: gemini}
spec:
  modelRef: gemini-flash
