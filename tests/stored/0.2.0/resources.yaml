apiVersion: v1
items:
- apiVersion: modelyard.dev/v1alpha1
  kind: ModelImport
  metadata:
    creationTimestamp: "2027-01-01T03:24:13Z"
    finalizers:
    - modelyard.dev/in-use
    generation: 1
    name: minilm
    namespace: test-0
    resourceVersion: "703"
    uid: c8f5f9a6-ff6b-4d89-86fc-225f27709121
  spec:
    source:
      huggingFace:
        repo: acme/minilm
        revision: main
  status:
    conditions:
    - lastTransitionTime: "2027-01-01T03:24:14Z"
      message: The files are in place.
      observedGeneration: 1
      reason: Imported
      status: "True"
      type: Ready
    inspection:
      facts:
        cacheValuesPerToken: 6144
        contextTokens: 32768
        dtype: bfloat16
        parameters: 494032768
        revision: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa
        task: embedding
        totalBytes: 999586347
        weightBytes: 988097824
      sourceId: f4f0826b8d
    observedGeneration: 1
    parameters: 494032768
    phase: Ready
    progress: 100%
    requirements:
      cpu: 250m
      gpus: 1
      memory: 3085Mi
      vram: 3226Mi
    revision: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa
    size: 954Mi
    task: embedding
- apiVersion: modelyard.dev/v1alpha1
  kind: ModelImport
  metadata:
    creationTimestamp: "2027-01-01T03:24:10Z"
    finalizers:
    - modelyard.dev/in-use
    generation: 1
    name: model
    namespace: test-0
    resourceVersion: "670"
    uid: a7edbfa4-3ca3-49d0-9f7b-59fece42eb3c
  spec:
    source:
      huggingFace:
        repo: acme/chat
        revision: main
  status:
    conditions:
    - lastTransitionTime: "2027-01-01T03:24:13Z"
      message: The files are in place.
      observedGeneration: 1
      reason: Imported
      status: "True"
      type: Ready
    inspection:
      facts:
        cacheValuesPerToken: 6144
        contextTokens: 32768
        dtype: bfloat16
        parameters: 494032768
        revision: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa
        task: text2text
        totalBytes: 999586347
        weightBytes: 988097824
      sourceId: d392c29f73
    observedGeneration: 1
    parameters: 494032768
    phase: Ready
    progress: 100%
    requirements:
      cpu: "1"
      gpus: 1
      memory: 3085Mi
      vram: 3226Mi
    revision: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa
    size: 954Mi
    task: text2text
- apiVersion: modelyard.dev/v1alpha1
  kind: ModelDeployment
  metadata:
    creationTimestamp: "2027-01-01T03:24:14Z"
    generation: 1
    name: chat
    namespace: test-0
    resourceVersion: "699"
    uid: 56f6d2d6-75d4-4f3b-906e-070625fb8954
  spec:
    accelerator: auto
    apiKeySecretRef:
      name: keys
    autoscaling:
      idleSeconds: 300
      maxReplicas: 3
      minReplicas: 1
      priority: 2
      targetConcurrency: 8
    config:
      maxTotalTokens: 2048
      quantization: int8
      speculation:
        method: ngram
    limits:
      callers:
        agents:
          concurrency: 32
      tokensPerMinute: 100000
    modelRef: model
    replicas: 1
  status:
    conditions:
    - lastTransitionTime: "2027-01-01T03:24:14Z"
      message: Serving from 1 CPU pod.
      observedGeneration: 1
      reason: Serving
      status: "True"
      type: Ready
    - lastTransitionTime: "2027-01-01T03:24:14Z"
      message: The URL answers.
      observedGeneration: 1
      reason: Serving
      status: "True"
      type: Available
    - lastTransitionTime: "2027-01-01T03:24:14Z"
      message: The URL leads to no pod that answers without a key.
      observedGeneration: 1
      reason: KeyEnforced
      status: "True"
      type: KeyRequired
    config:
      compile: false
      dtype: auto
      enableThinking: true
      engine: builtin
      maxTotalTokens: 2048
      quantization: int8
      speculation:
        method: ngram
      trustRemoteCode: false
    desiredReplicas: 1
    detectedAccelerator: cpu
    gatewayURL: http://modelyard-gateway.modelyard.svc/test-0/v1
    observedGeneration: 1
    phase: Ready
    readyReplicas: 1
    replicas: 1
    requirements:
      cpu: 250m
      gpus: 0
      memory: 3277Mi
    selector: modelyard.dev/workload=model-b2e75a056d
    task: text2text
    url: http://chat.test-0.svc
    workload: model-b2e75a056d
- apiVersion: modelyard.dev/v1alpha1
  kind: ModelDeployment
  metadata:
    creationTimestamp: "2027-01-01T03:24:14Z"
    generation: 1
    name: embed
    namespace: test-0
    resourceVersion: "728"
    uid: 7acffa25-4cfa-4ccf-838a-b5ed2d698c5b
  spec:
    accelerator: auto
    modelRef: minilm
    replicas: 1
  status:
    conditions:
    - lastTransitionTime: "2027-01-01T03:24:15Z"
      message: Serving from 1 CPU pod.
      observedGeneration: 1
      reason: Serving
      status: "True"
      type: Ready
    - lastTransitionTime: "2027-01-01T03:24:15Z"
      message: The URL answers.
      observedGeneration: 1
      reason: Serving
      status: "True"
      type: Available
    config:
      compile: false
      dtype: auto
      enableThinking: true
      engine: builtin
      maxTotalTokens: 4096
      quantization: none
      trustRemoteCode: false
    detectedAccelerator: cpu
    gatewayURL: http://modelyard-gateway.modelyard.svc/test-0/v1
    observedGeneration: 1
    phase: Ready
    readyReplicas: 1
    replicas: 1
    requirements:
      cpu: 250m
      gpus: 0
      memory: 4506Mi
    selector: modelyard.dev/workload=minilm-cf1146f2eb
    task: embedding
    url: http://embed.test-0.svc
    workload: minilm-cf1146f2eb
- apiVersion: modelyard.dev/v1alpha1
  kind: ModelDeployment
  metadata:
    creationTimestamp: "2027-01-01T03:24:15Z"
    generation: 1
    name: next
    namespace: test-0
    resourceVersion: "754"
    uid: b26c1687-312e-42b1-969a-789b9d2c907c
  spec:
    accelerator: auto
    config:
      dtype: float32
    modelRef: model
    replicas: 1
  status:
    conditions:
    - lastTransitionTime: "2027-01-01T03:24:15Z"
      message: Serving from 1 CPU pod.
      observedGeneration: 1
      reason: Serving
      status: "True"
      type: Ready
    - lastTransitionTime: "2027-01-01T03:24:15Z"
      message: The URL answers.
      observedGeneration: 1
      reason: Serving
      status: "True"
      type: Available
    config:
      compile: false
      dtype: float32
      enableThinking: true
      engine: builtin
      maxTotalTokens: 16384
      quantization: none
      trustRemoteCode: false
    detectedAccelerator: cpu
    gatewayURL: http://modelyard-gateway.modelyard.svc/test-0/v1
    observedGeneration: 1
    phase: Ready
    readyReplicas: 1
    replicas: 1
    requirements:
      cpu: 250m
      gpus: 0
      memory: 4506Mi
    selector: modelyard.dev/workload=model-0d051134f3
    task: text2text
    url: http://next.test-0.svc
    workload: model-0d051134f3
- apiVersion: modelyard.dev/v1alpha1
  kind: ModelRoute
  metadata:
    creationTimestamp: "2027-01-01T03:24:15Z"
    generation: 1
    name: assistant
    namespace: test-0
    resourceVersion: "757"
    uid: b9ff0b44-e2d8-4998-a775-bb0f512a0509
  spec:
    aliases:
    - gpt-4o
    targets:
    - name: next
      weight: 1
  status:
    conditions:
    - lastTransitionTime: "2027-01-01T03:24:15Z"
      message: Routing to next (100%).
      observedGeneration: 1
      reason: Routing
      status: "True"
      type: Ready
    gatewayURL: http://modelyard-gateway.modelyard.svc/test-0/v1
    names:
    - assistant
    - gpt-4o
    observedGeneration: 1
    phase: Ready
    task: text2text
    url: http://modelyard-gateway.modelyard.svc/test-0/routes/assistant
- apiVersion: v1
  kind: PersistentVolumeClaim
  metadata:
    annotations:
      modelyard.dev/filled: 39e589cc-eec0-4357-b223-0ab7a40c9e44
      pv.kubernetes.io/bind-completed: "yes"
      pv.kubernetes.io/bound-by-controller: "yes"
    creationTimestamp: "2027-01-01T03:24:13Z"
    finalizers:
    - kubernetes.io/pvc-protection
    labels:
      app.kubernetes.io/managed-by: modelyard
      modelyard.dev/content: 14d559fe17
      modelyard.dev/model: minilm
    name: minilm-files-37ae316c29
    namespace: test-0
    ownerReferences:
    - apiVersion: modelyard.dev/v1alpha1
      controller: true
      kind: ModelImport
      name: minilm
      uid: c8f5f9a6-ff6b-4d89-86fc-225f27709121
    - apiVersion: modelyard.dev/v1alpha1
      kind: ModelDeployment
      name: embed
      uid: 7acffa25-4cfa-4ccf-838a-b5ed2d698c5b
    resourceVersion: "702"
    uid: 39e589cc-eec0-4357-b223-0ab7a40c9e44
  spec:
    accessModes:
    - ReadWriteOnce
    resources:
      requests:
        storage: 2Gi
    storageClassName: standard
    volumeMode: Filesystem
    volumeName: standard-85
  status:
    accessModes:
    - ReadWriteOnce
    - ReadWriteMany
    capacity:
      storage: 100Gi
    phase: Bound
- apiVersion: v1
  kind: PersistentVolumeClaim
  metadata:
    annotations:
      modelyard.dev/filled: c9834e09-187f-4c1e-9b2b-dd3c87d34249
      pv.kubernetes.io/bind-completed: "yes"
      pv.kubernetes.io/bound-by-controller: "yes"
    creationTimestamp: "2027-01-01T03:24:12Z"
    finalizers:
    - kubernetes.io/pvc-protection
    labels:
      app.kubernetes.io/managed-by: modelyard
      modelyard.dev/content: 3757c2de57
      modelyard.dev/model: model
    name: model-files-467806e2e7
    namespace: test-0
    ownerReferences:
    - apiVersion: modelyard.dev/v1alpha1
      controller: true
      kind: ModelImport
      name: model
      uid: a7edbfa4-3ca3-49d0-9f7b-59fece42eb3c
    - apiVersion: modelyard.dev/v1alpha1
      kind: ModelDeployment
      name: chat
      uid: 56f6d2d6-75d4-4f3b-906e-070625fb8954
    - apiVersion: modelyard.dev/v1alpha1
      kind: ModelDeployment
      name: next
      uid: b26c1687-312e-42b1-969a-789b9d2c907c
    resourceVersion: "733"
    uid: c9834e09-187f-4c1e-9b2b-dd3c87d34249
  spec:
    accessModes:
    - ReadWriteOnce
    resources:
      requests:
        storage: 2Gi
    storageClassName: standard
    volumeMode: Filesystem
    volumeName: standard-20
  status:
    accessModes:
    - ReadWriteOnce
    - ReadWriteMany
    capacity:
      storage: 100Gi
    phase: Bound
- apiVersion: apps/v1
  data:
    spec:
      accelerator: auto
      apiKeySecretRef:
        name: keys
      autoscaling:
        idleSeconds: 300
        maxReplicas: 3
        minReplicas: 1
        priority: 2
        targetConcurrency: 8
      config:
        maxTotalTokens: 2048
        quantization: int8
        speculation:
          method: ngram
      limits:
        callers:
          agents:
            concurrency: 32
        tokensPerMinute: 100000
      modelRef: model
  kind: ControllerRevision
  metadata:
    creationTimestamp: "2027-01-01T03:24:14Z"
    labels:
      app.kubernetes.io/managed-by: modelyard
      modelyard.dev/content: 6aa21dad53
      modelyard.dev/deployment-uid: 56f6d2d6-75d4-4f3b-906e-070625fb8954
    name: chat-bdea577043-1
    namespace: test-0
    ownerReferences:
    - apiVersion: modelyard.dev/v1alpha1
      controller: true
      kind: ModelDeployment
      name: chat
      uid: 56f6d2d6-75d4-4f3b-906e-070625fb8954
    resourceVersion: "698"
    uid: 7304625c-f40e-4a5e-9b8b-44c6f37c1a3b
  revision: 1
- apiVersion: apps/v1
  data:
    spec:
      accelerator: auto
      modelRef: minilm
  kind: ControllerRevision
  metadata:
    creationTimestamp: "2027-01-01T03:24:15Z"
    labels:
      app.kubernetes.io/managed-by: modelyard
      modelyard.dev/content: 52f24a5744
      modelyard.dev/deployment-uid: 7acffa25-4cfa-4ccf-838a-b5ed2d698c5b
    name: embed-3f3323f648-1
    namespace: test-0
    ownerReferences:
    - apiVersion: modelyard.dev/v1alpha1
      controller: true
      kind: ModelDeployment
      name: embed
      uid: 7acffa25-4cfa-4ccf-838a-b5ed2d698c5b
    resourceVersion: "727"
    uid: d07dbc38-1839-4d91-aae7-c4bacfdeda7e
  revision: 1
- apiVersion: apps/v1
  data:
    spec:
      accelerator: auto
      config:
        dtype: float32
      modelRef: model
  kind: ControllerRevision
  metadata:
    creationTimestamp: "2027-01-01T03:24:15Z"
    labels:
      app.kubernetes.io/managed-by: modelyard
      modelyard.dev/content: 9cec4f8603
      modelyard.dev/deployment-uid: b26c1687-312e-42b1-969a-789b9d2c907c
    name: next-8049a1bacf-1
    namespace: test-0
    ownerReferences:
    - apiVersion: modelyard.dev/v1alpha1
      controller: true
      kind: ModelDeployment
      name: next
      uid: b26c1687-312e-42b1-969a-789b9d2c907c
    resourceVersion: "753"
    uid: 07cb2b05-0cd2-47eb-b78b-f4d0f2c7c900
  revision: 1
kind: List
metadata:
  resourceVersion: ""
