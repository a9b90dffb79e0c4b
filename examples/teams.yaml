# Three teams on three models. Give each team a key with: modelyard key create search --name laptop
apiVersion: modelyard.dev/v1alpha1
kind: ModelImport
metadata: {name: smollm}
spec:
  source:
    huggingFace: {repo: HuggingFaceTB/SmolLM2-135M-Instruct}
---
apiVersion: modelyard.dev/v1alpha1
kind: ModelImport
metadata: {name: minilm}
spec:
  source:
    huggingFace: {repo: sentence-transformers/all-MiniLM-L6-v2}
---
apiVersion: modelyard.dev/v1alpha1
kind: ModelImport
metadata: {name: whisper}
spec:
  source:
    huggingFace: {repo: openai/whisper-tiny}
---
apiVersion: modelyard.dev/v1alpha1
kind: ModelDeployment
metadata: {name: chat}
spec:
  modelRef: smollm
  requireCaller: true
  price: {input: "0.10", cachedInput: "0.01", output: "0.40"}
---
apiVersion: modelyard.dev/v1alpha1
kind: ModelDeployment
metadata: {name: embed}
spec:
  modelRef: minilm
  requireCaller: true
  price: {input: "0.02"}
---
apiVersion: modelyard.dev/v1alpha1
kind: ModelDeployment
metadata: {name: transcribe}
spec:
  modelRef: whisper
  requireCaller: true
  price: {request: "0.002"}
---
apiVersion: modelyard.dev/v1alpha1
kind: ModelCaller
metadata: {name: search}
spec:
  serviceAccounts: [search/indexer]
  models: [chat, embed]
  limits: {tokensPerMinute: 100000, concurrency: 8}
  budget: {cost: "200"}
---
apiVersion: modelyard.dev/v1alpha1
kind: ModelCaller
metadata: {name: support}
spec:
  budget: {cost: "500"}
  priority: 10
---
apiVersion: modelyard.dev/v1alpha1
kind: ModelCaller
metadata: {name: research}
spec:
  models: [chat]
  budget: {tokens: 5000000, period: day}
