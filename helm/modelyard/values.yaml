operator:
  image:
    repository: modelyard-operator
    # The chart's appVersion when empty.
    tag: ""
    pullPolicy: IfNotPresent
  resources:
    requests: {cpu: 50m, memory: 128Mi}
    limits: {memory: 512Mi}
  nodeSelector: {}
  tolerations: []

# The image of every import Job and model pod.
serving:
  image:
    repository: modelyard-serving
    tag: ""
    pullPolicy: IfNotPresent
  # The Dockerfile's `vllm` target, for pods with `engine: vllm`. It is pulled by the policy above.
  vllmImage:
    repository: ""
    tag: ""
  # What a ModelImport's `image` may be, such as "registry.example.com/ml/*". A star matches any text.
  allowedImages: []

# As [{name: NAME}]. Each Secret must exist in the operator's namespace and in every one with models.
imagePullSecrets: []

# What a ModelDeployment's `accelerator: auto` means: gpu, cpu, or auto for a GPU if any node offers one.
accelerator: auto
# The resource that a GPU pod asks for, and the taint that it tolerates.
gpuResource: nvidia.com/gpu

huggingFace:
  # A mirror's URL. The public hub when empty.
  endpoint: ""

importer:
  # The request and limit of an import Job's pod.
  memory: 2Gi

crds:
  # They are upgraded with the chart, and stay when it is uninstalled.
  install: true
