# Add `baseURL` for any other service with OpenAI's API.
apiVersion: v1
kind: Secret
metadata: {name: openai}
stringData:
  key: YOUR-KEY
---
apiVersion: modelyard.dev/v1alpha1
kind: ModelImport
metadata: {name: gpt}
spec:
  source:
    hosted:
      provider: openai
      model: gpt-5-mini
      apiKeySecretRef: {name: openai, key: key}
---
apiVersion: modelyard.dev/v1alpha1
kind: ModelDeployment
metadata: {name: gpt}
spec:
  modelRef: gpt
