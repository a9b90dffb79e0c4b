apiVersion: v1
items:
- apiVersion: modelyard.dev/v1alpha1
  kind: ModelImport
  metadata:
    creationTimestamp: "2026-12-25T18:53:48Z"
    finalizers:
    - modelyard.dev/in-use
    generation: 1
    name: claude
    namespace: test-0
    resourceVersion: "710"
    uid: b6225e17-742e-4ad2-b98f-958e8bbe715d
  spec:
    source:
      hosted:
        apiKeySecretRef:
          key: token
          name: hub
        model: claude-haiku-4-5
        provider: anthropic
  status:
    conditions:
    - lastTransitionTime: "2026-12-25T18:53:48Z"
      message: A hosted model has no files.
      observedGeneration: 1
      reason: Imported
      status: "True"
      type: Ready
    observedGeneration: 1
    phase: Ready
    requirements:
      cpu: 100m
      gpus: 0
      memory: 1Gi
    task: text2text
- apiVersion: modelyard.dev/v1alpha1
  kind: ModelImport
  metadata:
    creationTimestamp: "2026-12-25T18:53:48Z"
    generation: 1
    name: fetched
    namespace: test-0
    resourceVersion: "674"
    uid: e89bfcab-5a8b-4fa3-aebf-238c578e5020
  spec:
    source:
      huggingFace:
        repo: acme/chat
        revision: main
    storage:
      accessModes:
      - ReadWriteOnce
      perPod: true
    task: embedding
  status:
    conditions:
    - lastTransitionTime: "2026-12-25T18:53:48Z"
      message: Each pod fetches the files.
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
      sourceId: 316f2fb9f6
    observedGeneration: 1
    parameters: 494032768
    phase: Ready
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
    creationTimestamp: "2026-12-25T18:53:46Z"
    finalizers:
    - modelyard.dev/in-use
    generation: 1
    name: law
    namespace: test-0
    resourceVersion: "680"
    uid: ad603485-5ce2-49de-a339-f8284196fa68
  spec:
    source:
      s3:
        credentialsSecretRef:
          name: aws
        region: eu-west-1
        uri: s3://models/law
  status:
    conditions:
    - lastTransitionTime: "2026-12-25T18:53:48Z"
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
        task: adapter
        totalBytes: 999586347
        weightBytes: 988097824
      sourceId: ac5ebe5366
    observedGeneration: 1
    parameters: 494032768
    phase: Ready
    progress: 100%
    revision: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa
    size: 954Mi
    task: adapter
- apiVersion: modelyard.dev/v1alpha1
  kind: ModelImport
  metadata:
    creationTimestamp: "2026-12-25T18:53:44Z"
    finalizers:
    - modelyard.dev/in-use
    generation: 1
    name: model
    namespace: test-0
    resourceVersion: "682"
    uid: 84a178a5-c577-4ad8-b33d-402c497d7a64
  spec:
    config:
      dtype: bfloat16
    requirements:
      cpu: 500m
    source:
      huggingFace:
        ignorePatterns:
        - '*.bin'
        repo: acme/chat
        revision: v2
        tokenSecretRef:
          key: token
          name: hub
    storage:
      accessModes:
      - ReadWriteMany
      perPod: false
      size: 5Gi
  status:
    conditions:
    - lastTransitionTime: "2026-12-25T18:53:46Z"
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
      sourceId: 8f4cc8123f
    observedGeneration: 1
    parameters: 494032768
    phase: Ready
    progress: 100%
    requirements:
      cpu: 500m
      gpus: 1
      memory: 3085Mi
      vram: 3226Mi
    revision: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa
    size: 954Mi
    task: text2text
- apiVersion: modelyard.dev/v1alpha1
  kind: ModelDeployment
  metadata:
    creationTimestamp: "2026-12-25T18:53:48Z"
    generation: 1
    name: chat
    namespace: test-0
    resourceVersion: "707"
    uid: 168db5c5-ab33-402d-950c-11c398415c8d
  spec:
    accelerator: cpu
    adapters:
    - modelRef: law
      name: law
    apiKeySecretRef:
      key: token
      name: hub
    autoscaling:
      idleSeconds: 300
      maxReplicas: 3
      minReplicas: 1
      targetConcurrency: 8
    config:
      imageHosts:
      - '*.example.com'
      maxTotalTokens: 2048
    modelRef: model
    pod:
      env:
      - name: OMP_NUM_THREADS
        value: "2"
      labels:
        team: a
      tolerations:
      - operator: Exists
    replicas: 1
  status:
    conditions:
    - lastTransitionTime: "2026-12-25T18:53:48Z"
      message: Serving from 1 CPU pod.
      observedGeneration: 1
      reason: Serving
      status: "True"
      type: Ready
    - lastTransitionTime: "2026-12-25T18:53:48Z"
      message: The URL answers.
      observedGeneration: 1
      reason: Serving
      status: "True"
      type: Available
    config:
      compile: false
      dtype: bfloat16
      enableThinking: true
      engine: builtin
      imageHosts:
      - '*.example.com'
      maxTotalTokens: 2048
      quantization: none
      trustRemoteCode: false
    desiredReplicas: 1
    gatewayURL: http://modelyard-gateway.modelyard.svc/test-0/v1
    observedGeneration: 1
    phase: Ready
    readyReplicas: 1
    replicas: 1
    requirements:
      cpu: 500m
      gpus: 0
      memory: 4314Mi
    selector: modelyard.dev/workload=model-5ccdfd93e1
    url: http://chat.test-0.svc
    workload: model-5ccdfd93e1
- apiVersion: modelyard.dev/v1alpha1
  kind: ModelDeployment
  metadata:
    creationTimestamp: "2026-12-25T18:53:48Z"
    generation: 1
    name: hosted
    namespace: test-0
    resourceVersion: "734"
    uid: 41044858-ead2-4127-b459-ec39e909ab25
  spec:
    accelerator: auto
    modelRef: claude
    replicas: 1
  status:
    conditions:
    - lastTransitionTime: "2026-12-25T18:53:48Z"
      message: Serving from 1 CPU pod.
      observedGeneration: 1
      reason: Serving
      status: "True"
      type: Ready
    - lastTransitionTime: "2026-12-25T18:53:48Z"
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
    gatewayURL: http://modelyard-gateway.modelyard.svc/test-0/v1
    observedGeneration: 1
    phase: Ready
    readyReplicas: 1
    replicas: 1
    requirements:
      cpu: 100m
      gpus: 0
      memory: 1Gi
    selector: modelyard.dev/workload=claude-0f933e9ef3
    url: http://hosted.test-0.svc
    workload: claude-0f933e9ef3
- apiVersion: v1
  kind: PersistentVolumeClaim
  metadata:
    annotations:
      modelyard.dev/filled: fff5b90a-7e20-49b3-80c9-773521fd6294
      pv.kubernetes.io/bind-completed: "yes"
      pv.kubernetes.io/bound-by-controller: "yes"
    creationTimestamp: "2026-12-25T18:53:46Z"
    finalizers:
    - kubernetes.io/pvc-protection
    labels:
      app.kubernetes.io/managed-by: modelyard
      modelyard.dev/content: 57b3210a8a
      modelyard.dev/model: law
    name: law-files-7e1b0b6408
    namespace: test-0
    ownerReferences:
    - apiVersion: modelyard.dev/v1alpha1
      controller: true
      kind: ModelImport
      name: law
      uid: ad603485-5ce2-49de-a339-f8284196fa68
    - apiVersion: modelyard.dev/v1alpha1
      kind: ModelDeployment
      name: chat
      uid: 168db5c5-ab33-402d-950c-11c398415c8d
    resourceVersion: "683"
    uid: fff5b90a-7e20-49b3-80c9-773521fd6294
  spec:
    accessModes:
    - ReadWriteOnce
    resources:
      requests:
        storage: 2Gi
    storageClassName: standard
    volumeMode: Filesystem
    volumeName: standard-49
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
      modelyard.dev/filled: 5ff0dfbf-7b93-4126-a4e7-d378161d227a
      pv.kubernetes.io/bind-completed: "yes"
      pv.kubernetes.io/bound-by-controller: "yes"
    creationTimestamp: "2026-12-25T18:53:45Z"
    finalizers:
    - kubernetes.io/pvc-protection
    labels:
      app.kubernetes.io/managed-by: modelyard
      modelyard.dev/content: 49c6e6e396
      modelyard.dev/model: model
    name: model-files-a79125010b
    namespace: test-0
    ownerReferences:
    - apiVersion: modelyard.dev/v1alpha1
      controller: true
      kind: ModelImport
      name: model
      uid: 84a178a5-c577-4ad8-b33d-402c497d7a64
    - apiVersion: modelyard.dev/v1alpha1
      kind: ModelDeployment
      name: chat
      uid: 168db5c5-ab33-402d-950c-11c398415c8d
    resourceVersion: "681"
    uid: 5ff0dfbf-7b93-4126-a4e7-d378161d227a
  spec:
    accessModes:
    - ReadWriteMany
    resources:
      requests:
        storage: 5Gi
    storageClassName: standard
    volumeMode: Filesystem
    volumeName: standard-26
  status:
    accessModes:
    - ReadWriteOnce
    - ReadWriteMany
    capacity:
      storage: 100Gi
    phase: Bound
kind: List
metadata:
  resourceVersion: ""
