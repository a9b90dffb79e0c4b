apiVersion: v1
kind: Secret
metadata: {name: claude-key}
stringData: {key: YOUR-KEY}
---
apiVersion: modelyard.dev/v1alpha1
kind: ModelImport
metadata: {name: claude-haiku}
spec:
  source:
    hosted:
      provider: anthropic
      model: claude-haiku-4-5
      apiKeySecretRef: {name: claude-key, key: key}
---
apiVersion: modelyard.dev/v1alpha1
kind: ModelDeployment
metadata: {name: claude}
spec:
  modelRef: claude-haiku
