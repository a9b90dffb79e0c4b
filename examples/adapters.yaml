# A model with a stable adapter and a canary, behind a route. Put in your own adapter's repo.
apiVersion: modelyard.dev/v1alpha1
kind: ModelImport
metadata: {name: smollm}
spec:
  source:
    huggingFace: {repo: HuggingFaceTB/SmolLM2-135M-Instruct}
---
apiVersion: modelyard.dev/v1alpha1
kind: ModelImport
metadata: {name: legal-v1}
spec:
  source:
    huggingFace: {repo: acme/legal-v1}
---
apiVersion: modelyard.dev/v1alpha1
kind: ModelDeployment
metadata: {name: chat}
spec:
  modelRef: smollm
  adapters:
    - {name: stable, modelRef: legal-v1}
    - {name: canary, modelRef: legal-v1}
  checks:
    - name: base
      request:
        messages: &question [{role: user, content: "What is the capital of France?"}]
      expect: {contains: Paris}
    - name: stable
      request: {model: stable, messages: *question}
      expect: {contains: Paris}
    - name: canary
      request: {model: canary, messages: *question}
      expect: {contains: Paris}
---
apiVersion: modelyard.dev/v1alpha1
kind: ModelRoute
metadata: {name: legal}
spec:
  targets:
    - {name: "chat:stable"}
