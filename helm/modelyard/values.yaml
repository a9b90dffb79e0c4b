operator:
  # One works, and the others stand by.
  replicas: 2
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

# One endpoint for all models, which scaling to zero needs. It has the operator's image, nodeSelector and tolerations.
gateway:
  enabled: true
  replicas: 2
  # Adds replicas above `replicas` when each uses half a core. It needs the metrics server.
  autoscaling: {enabled: false, maxReplicas: 10}
  resources:
    requests: {cpu: 50m, memory: 128Mi}
    limits: {memory: 768Mi}
  # How long a request waits for a pod, and how many may wait in one replica.
  holdSeconds: 300
  maxHeld: 1000
  # Either one opens the models that have keys, or say `public: true`, to the outside.
  ingress: {enabled: false, host: "", className: "", tlsSecretName: "", annotations: {}}
  # Made when parentRefs is set.
  httpRoute: {parentRefs: [], hostnames: []}

# Tokens of this issuer work as keys for the ModelCallers that list one of their groups.
oidc:
  # Such as https://login.example.com/realms/main. None when empty.
  issuer: ""
  audience: modelyard
  groupsClaim: groups
  # Certificates to trust beside the public ones, as PEM.
  caBundle: ""

networkPolicy:
  enabled: false
  # Who may call the gateway, as the peers of a NetworkPolicy. Anyone when empty.
  gatewayFrom: []
  # Who may read metrics.
  monitoringFrom: []
  # Namespaces whose models take requests only from that namespace and the gateway. The gateway lets other
  # namespaces reach only those that have keys, or list them in `allowedNamespaces`.
  modelNamespaces: []

monitoring:
  # These two need the Prometheus Operator's CRDs.
  podMonitor: false
  rules: false
  # By which your Prometheus selects them.
  labels: {}
  # A ConfigMap for Grafana's sidecar.
  dashboard: false

# The page at /ui, on the gateway and on every model.
playground:
  enabled: true

tracing:
  # An OTLP/HTTP collector, such as http://collector.monitoring:4318. No traces when empty.
  endpoint: ""
  # Of the requests whose caller has not decided.
  sampleRatio: 1

# The namespaces whose models it runs. All when empty.
watchNamespaces: []

preemption:
  # Whether an idle model also gives way to one of another namespace. Any user can then set any priority.
  acrossNamespaces: false

# The image of every import Job and model pod.
serving:
  image:
    repository: modelyard-serving
    tag: ""
    pullPolicy: IfNotPresent
  # The Dockerfile's `vllm` target, for text models on GPUs. With none, they get the built-in engine.
  vllmImage:
    repository: ""
    tag: ""
  # With a ReadWriteMany StorageClass here, each workload that compiles gets a volume of its own for the result.
  # Its later pods then start without compiling.
  compileCache:
    storageClassName: ""
    size: 10Gi
  # What a ModelImport's `image` may be, such as "registry.example.com/ml/*". A star matches any text.
  allowedImages: []
  # Where `hosted.baseURL`, `s3.endpoint` and `oci.image` may lead, and so where a Secret may be sent. Each is a scheme, a
  # host and perhaps a port, such as "https://s3.example.com:9000" or "https://*.example.com". "*" allows all.
  allowedEndpoints: []
  # The names that `pod.env` may set. Others, such as HTTPS_PROXY or PYTHONPATH, can redirect a Secret or run code.
  allowedEnv:
    [TZ, OMP_NUM_THREADS, MKL_NUM_THREADS, TOKENIZERS_PARALLELISM, PYTORCH_ALLOC_CONF, PYTORCH_CUDA_ALLOC_CONF,
     TRANSFORMERS_VERBOSITY, NCCL_DEBUG, VLLM_LOGGING_LEVEL]
  # The options that `config.vllmArgs` may have, each also with --no-. None of these loads code, reads a path or opens a port.
  allowedVllmArgs:
    [--max-num-seqs, --max-num-batched-tokens, --gpu-memory-utilization, --kv-cache-dtype, --block-size,
     --enable-prefix-caching, --enable-chunked-prefill, --long-prefill-token-threshold, --async-scheduling,
     --enable-expert-parallel, --cudagraph-capture-sizes, --max-cudagraph-capture-size, --optimization-level,
     --performance-mode, --disable-custom-all-reduce, --disable-cascade-attn, --cpu-offload-gb, --max-loras,
     --mamba-ssm-cache-dtype, --mm-processor-cache-gb, --mm-encoder-tp-mode, --safetensors-load-strategy,
     --stream-interval, --seed]
  # The keys of `pod.annotations`. Narrow it if a webhook, such as a mesh's or a vault's, changes pods by them.
  allowedAnnotations: ["*"]
  # Which of Kubernetes' own system-* classes `pod.priorityClassName` may name. Their pods evict any other.
  allowedSystemPriorities: []
  # Whether `config.trustRemoteCode` takes effect. With it, whoever can apply a model can run any code in its pod.
  allowRemoteCode: false
  # Refuses every ModelDeployment that has no `apiKeySecretRef` or `requireCaller`, and stops those that run without a key.
  requireApiKey: false
  # How long a new pod may take to get ready on an old one's GPU, before the old one is brought back. Also
  # how long pods with no key go on serving after a key is added.
  handoverSeconds: 1800
  # `autoscaling.standbySeconds` for the models that scale to zero and leave it out.
  standbySeconds: 0

# As [{name: NAME}]. Each Secret must exist in the operator's namespace and in every one with models.
imagePullSecrets: []

# What a ModelDeployment's `accelerator: auto` means: gpu, cpu, or auto for a GPU if any node offers one.
accelerator: auto
# The resource that a GPU pod asks for, and the taint that it tolerates.
gpuResource: nvidia.com/gpu
# The GPU node pools that an autoscaler can add to, also from zero. Each has a name, one GPU's vram, a node's gpus and
# allocatable memory, a nodeSelector, and optionally computeCapability and tolerations.
gpuPools: []

# Leaves the user and group of each pod to OpenShift, and lets the operator write the EndpointSlices that wake a model.
openShift: false

huggingFace:
  # A mirror's URL. The public hub when empty.
  endpoint: ""

importer:
  # The request and limit of an import Job's pod.
  memory: 2Gi
  # An HTTP proxy's URL, for the hub and for S3. Whoever may view a model's pods can read it.
  proxy: ""
  # The hosts that are reached without it, with commas between.
  noProxy: ""
  # What `s3.serviceAccountName` may be, as NAME or NAMESPACE/NAME. A star matches any text.
  allowedServiceAccounts: []
  # Certificates to trust beside the public ones, as PEM: --set-file importer.caBundle=ca.pem
  caBundle: ""

crds:
  # They are upgraded with the chart, and stay when it is uninstalled.
  install: true
