# Generated from sdk/modelyard/resources by `make generate`.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: modeldeployments.modelyard.dev
spec:
  group: modelyard.dev
  scope: Namespaced
  names:
    kind: ModelDeployment
    listKind: ModelDeploymentList
    plural: modeldeployments
    singular: modeldeployment
    categories:
    - modelyard
  versions:
  - name: v1alpha1
    served: true
    storage: true
    subresources:
      status: {}
      scale:
        specReplicasPath: .spec.replicas
        statusReplicasPath: .status.replicas
        labelSelectorPath: .status.selector
    additionalPrinterColumns:
    - name: Phase
      type: string
      jsonPath: .status.phase
      priority: 0
    - name: Model
      type: string
      jsonPath: .spec.modelRef
      priority: 0
    - name: URL
      type: string
      jsonPath: .status.url
      priority: 0
    - name: Pods
      type: integer
      jsonPath: .status.readyReplicas
      priority: 1
    - name: Workload
      type: string
      jsonPath: .status.workload
      priority: 1
    - name: Age
      type: date
      jsonPath: .metadata.creationTimestamp
      priority: 0
    - name: Message
      type: string
      jsonPath: .status.conditions[?(@.type=="Ready")].message
      priority: 0
    schema:
      openAPIV3Schema:
        description: A model, one config, one URL.
        type: object
        required:
        - spec
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            properties:
              modelRef:
                description: The name of a ModelImport in this namespace. It need not exist yet.
                maxLength: 253
                type: string
                x-kubernetes-validations:
                - message: 'must be a Kubernetes name: lower-case letters, digits, ''-'' and ''.'''
                  rule: self.matches(r'^(?:[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*)$')
              config:
                properties:
                  dtype:
                    description: The type that weights are loaded in. `auto` follows the checkpoint where the device
                      computes in it. `auto` when left out.
                    enum:
                    - auto
                    - float32
                    - float16
                    - bfloat16
                    type: string
                  maxTotalTokens:
                    description: 'The most tokens of one prompt and its reply together. The model''s own context
                      caps it. When left out, a text model gets as many as the memory holds, and no model fewer
                      than this: `4096`.'
                    maximum: 16777216
                    minimum: 16
                    type: integer
                  cacheTokens:
                    maximum: 67108864
                    minimum: 16
                    type: integer
                    description: The tokens that the KV cache holds for all requests, never fewer than `maxTotalTokens`.
                      When left out, 16,384 on a CPU, and as many as fit on a GPU.
                  compile:
                    type: boolean
                    description: For text, CUDA graphs on a GPU; vLLM also compiles. For other tasks, `torch.compile`.
                      When left out, it is on for vLLM and for text on one GPU.
                  quantization:
                    description: 'Shrinks a text model''s linear layers at load. With it, `dtype: auto` is bfloat16.
                      `none` when left out.'
                    enum:
                    - none
                    - int8
                    - int4
                    type: string
                  engine:
                    description: What generates the tokens. `auto` is vLLM on a GPU, if the chart has `serving.vllmImage`
                      and vLLM serves this model with this config. Otherwise it is the built-in engine. `auto` when
                      left out.
                    enum:
                    - auto
                    - builtin
                    - vllm
                    type: string
                  speculation:
                    properties:
                      method:
                        description: '`ngram` proposes what followed the same tokens earlier in the request. `draft`
                          asks a smaller model. `mtp` uses the model''s own prediction heads, on vLLM.'
                        enum:
                        - none
                        - ngram
                        - draft
                        - mtp
                        type: string
                      tokens:
                        maximum: 16
                        minimum: 1
                        type: integer
                        description: The most tokens proposed for one step. When left out, 4, and for `mtp` 1.
                      modelRef:
                        maxLength: 253
                        type: string
                        x-kubernetes-validations:
                        - message: 'must be a Kubernetes name: lower-case letters, digits, ''-'' and ''.'''
                          rule: self.matches(r'^(?:[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*)$')
                        description: 'For `draft`: a ModelImport in this namespace, with the same vocabulary. Set
                          it in the deployment.'
                    required:
                    - method
                    type: object
                    x-kubernetes-validations:
                    - message: method draft needs modelRef, and no other method takes it
                      rule: (self.method == 'draft') == has(self.modelRef)
                    description: 'Speculative decoding. When left out, `ngram` where it costs nothing: for most
                      dense models on a CPU.'
                  maxLoraRank:
                    maximum: 512
                    minimum: 1
                    type: integer
                    description: The pods keep memory for four adapters of this rank, or more of a lower one. On
                      vLLM, no adapter may have a higher one. 64 when left out. Once it is set, even the first adapter
                      restarts no pod.
                  vllmArgs:
                    items:
                      maxLength: 4096
                      minLength: 1
                      type: string
                    maxItems: 64
                    type: array
                    x-kubernetes-validations:
                    - message: must start with an option, such as --max-num-seqs=64
                      rule: size(self) == 0 || self[0].startsWith('--')
                    description: Further options for `vllm serve`, out of the chart's `serving.allowedVllmArgs`.
                  sharePrefixCache:
                    type: boolean
                    description: Lets named callers reuse each other's prefix cache, from which one can tell what
                      another has sent.
                  enableThinking:
                    description: Whether a model that can reason does so. A request's `chat_template_kwargs.enable_thinking`
                      wins. `true` when left out.
                    type: boolean
                  chatTemplate:
                    maxLength: 32768
                    minLength: 1
                    type: string
                    description: A Jinja chat template, in place of the model's own. A base model needs one for
                      the chat routes. For `rerank`, the prompt of an LLM reranker.
                  imageHosts:
                    items:
                      maxLength: 260
                      type: string
                      x-kubernetes-validations:
                      - message: must be a host such as images.example.com, *.example.com or store:9000, with no
                          URL around it
                        rule: self.matches(r'^(?:((\*\.)?[-A-Za-z0-9_.]+|\[[0-9A-Fa-f:.]+\])(:[0-9]{1,5})?)$')
                    maxItems: 64
                    type: array
                    description: The hosts from which a request's `image_url` may be fetched. When left out, only
                      data URLs work.
                  trustRemoteCode:
                    description: Lets transformers run the Python files that come with the model. The chart must
                      allow it too. `false` when left out.
                    type: boolean
                  options:
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                    description: Defaults for the fields of a task's requests, such as `steps`. Your own app gets
                      the whole map.
                type: object
                x-kubernetes-validations:
                - message: 'engine vllm does not quantize at load: set quantization to none, and import a quantized
                    checkpoint'
                  rule: '!has(self.engine) || self.engine != ''vllm'' || !has(self.quantization) || self.quantization
                    == ''none'''
                description: Overrides the import's config, key by key.
              adapters:
                items:
                  properties:
                    name:
                      description: What a request's `model` or `adapter` calls it.
                      maxLength: 63
                      type: string
                      x-kubernetes-validations:
                      - message: must be letters, digits, '-', '_' and '.'
                        rule: self.matches(r'^(?:[A-Za-z0-9][-A-Za-z0-9_.]*)$')
                    modelRef:
                      description: The name of a ModelImport of a PEFT LoRA adapter in this namespace.
                      maxLength: 253
                      type: string
                      x-kubernetes-validations:
                      - message: 'must be a Kubernetes name: lower-case letters, digits, ''-'' and ''.'''
                        rule: self.matches(r'^(?:[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*)$')
                  required:
                  - name
                  - modelRef
                  type: object
                maxItems: 256
                type: array
                description: LoRA adapters that the same pods serve beside the model. Changing them restarts no
                  pod.
              checks:
                items:
                  properties:
                    name:
                      description: What status calls it.
                      maxLength: 63
                      type: string
                      x-kubernetes-validations:
                      - message: must be letters, digits, '-', '_' and '.'
                        rule: self.matches(r'^(?:[A-Za-z0-9][-A-Za-z0-9_.]*)$')
                    request:
                      description: A body for the task's main route. Its `model` names the adapter that the check
                        is for.
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    expect:
                      properties:
                        contains:
                          maxLength: 1000
                          minLength: 1
                          type: string
                          description: Text that the answer has. Case matters.
                        matches:
                          maxLength: 1000
                          minLength: 1
                          type: string
                          description: A regular expression in Python's syntax, which is found anywhere in the answer.
                        toolCall:
                          maxLength: 1000
                          minLength: 1
                          type: string
                          description: The name of a tool that the answer calls.
                        label:
                          maxLength: 1000
                          minLength: 1
                          type: string
                          description: The label that a classifier gives each input.
                      type: object
                      description: What must hold of the answer. Each field that is set must hold.
                      x-kubernetes-validations:
                      - message: set contains, matches, toolCall or label
                        rule: has(self.contains) || has(self.matches) || has(self.toolCall) || has(self.label)
                  required:
                  - name
                  - request
                  - expect
                  type: object
                maxItems: 64
                type: array
                x-kubernetes-validations:
                - message: each check needs a name of its own
                  rule: self.all(one, self.exists_one(other, other.name == one.name))
                description: Requests that a new workload, or a new adapter, must answer right before it gets traffic.
              replicas:
                default: 1
                description: The number of pods. `kubectl scale` sets it. With `autoscaling`, only the number to
                  start from.
                maximum: 10000
                minimum: 0
                type: integer
              autoscaling:
                properties:
                  minReplicas:
                    default: 1
                    description: With 0, an idle model has no pods, and a request wakes it.
                    maximum: 10000
                    minimum: 0
                    type: integer
                  maxReplicas:
                    maximum: 10000
                    minimum: 1
                    type: integer
                    description: When left out, `minReplicas` or 1, whichever is more.
                  targetConcurrency:
                    default: 8
                    description: The running and waiting requests that one pod should have.
                    maximum: 10000
                    minimum: 1
                    type: integer
                  idleSeconds:
                    default: 300
                    description: How long a pod stays after it was last needed.
                    maximum: 604800
                    minimum: 1
                    type: integer
                  priority:
                    maximum: 1000000
                    minimum: -1000000
                    type: integer
                    description: When room is short, an idle model sleeps early for one whose priority is not lower.
                      0 when left out.
                  standbySeconds:
                    maximum: 31536000
                    minimum: 0
                    type: integer
                    description: 'How long an idle model then stays on standby: with a pod, and no weights in memory.
                      The chart''s `serving.standbySeconds` when left out.'
                  maxWaitSeconds:
                    maximum: 3600
                    minimum: 1
                    type: integer
                    description: After this wait for room, it gets its turn even from a busy model that has standby
                      and no higher priority. When left out, 30 with standby, and else never.
                type: object
                x-kubernetes-validations:
                - message: maxReplicas must be at least minReplicas
                  rule: '!has(self.maxReplicas) || self.maxReplicas >= self.minReplicas'
                - message: 'standbySeconds needs minReplicas: 0'
                  rule: '!has(self.standbySeconds) || self.standbySeconds == 0 || self.minReplicas == 0'
                description: Lets the operator choose the number of pods, by the load.
              accelerator:
                default: auto
                description: '`auto` follows the chart''s value of that name, whose own `auto` means a GPU if any
                  node offers one.'
                enum:
                - auto
                - gpu
                - cpu
                type: string
              requirements:
                properties:
                  gpus:
                    maximum: 64
                    minimum: 1
                    type: integer
                    description: GPUs for each pod, over which a text model is split. When left out, as few as fit
                      it.
                  vram:
                    maxLength: 20
                    type: string
                    x-kubernetes-validations:
                    - message: must be a size above zero with a unit, such as 512Mi or 8Gi
                      rule: self.matches(r'^(?:(0*[1-9][0-9]{0,6}(\.[0-9]+)?|0?\.0*[1-9][0-9]*)[MGT]i?)$')
                    description: Memory of each GPU, estimated when left out. Nodes with a lower `nvidia.com/gpu.memory`
                      are avoided.
                  memory:
                    maxLength: 20
                    type: string
                    x-kubernetes-validations:
                    - message: must be a size above zero with a unit, such as 512Mi or 8Gi
                      rule: self.matches(r'^(?:(0*[1-9][0-9]{0,6}(\.[0-9]+)?|0?\.0*[1-9][0-9]*)[MGT]i?)$')
                    description: A pod's memory request and limit. Estimated when left out.
                  cpu:
                    x-kubernetes-validations:
                    - message: must be a number of cores above zero, such as 2 or 500m
                      rule: string(self).matches(r'^(?:(0*[1-9][0-9]{0,6}(\.[0-9]+)?|0?\.0*[1-9][0-9]*)m?)$')
                    description: A pod's CPU request. Write a fraction as 500m or "0.5". When left out, 250m; for
                      text on a GPU 1, and with vLLM 1 more for each GPU.
                    x-kubernetes-int-or-string: true
                    maxLength: 20
                  cpuLimit:
                    x-kubernetes-validations:
                    - message: must be a number of cores above zero, such as 2 or 500m
                      rule: string(self).matches(r'^(?:(0*[1-9][0-9]{0,6}(\.[0-9]+)?|0?\.0*[1-9][0-9]*)m?)$')
                    description: A pod's CPU limit, as a ResourceQuota on `limits.cpu` demands. The import's Jobs
                      get it too. When left out, there is none.
                    x-kubernetes-int-or-string: true
                    maxLength: 20
                  nodesPerReplica:
                    maximum: 64
                    minimum: 1
                    type: integer
                    description: The pods that one replica is split over by vLLM, each with `gpus`. 1 when left
                      out.
                  gpuResource:
                    maxLength: 317
                    type: string
                    x-kubernetes-validations:
                    - message: must be an extended resource, such as nvidia.com/mig-1g.10gb
                      rule: self.matches(r'^(?:[a-z0-9][-a-z0-9.]*/[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)$')
                    description: The resource to ask for in place of the chart's `gpuResource`, such as `nvidia.com/mig-1g.10gb`.
                  deviceClass:
                    maxLength: 253
                    type: string
                    x-kubernetes-validations:
                    - message: 'must be a Kubernetes name: lower-case letters, digits, ''-'' and ''.'''
                      rule: self.matches(r'^(?:[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*)$')
                    description: A DeviceClass, to ask for the GPUs through Dynamic Resource Allocation.
                  resourceClaim:
                    maxLength: 253
                    type: string
                    x-kubernetes-validations:
                    - message: 'must be a Kubernetes name: lower-case letters, digits, ''-'' and ''.'''
                      rule: self.matches(r'^(?:[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*)$')
                    description: A ResourceClaim in this namespace, whose GPU several models share. Each keeps to
                      its `vram`.
                type: object
                x-kubernetes-validations:
                - message: set either gpuResource or deviceClass or resourceClaim
                  rule: '[has(self.gpuResource), has(self.deviceClass), has(self.resourceClaim)].filter(one, one).size()
                    < 2'
                description: Overrides the import's requirements, key by key.
              apiKeySecretRef:
                properties:
                  name:
                    description: A Secret in this namespace. Under `modelyard run`, one in the same file.
                    maxLength: 253
                    type: string
                    x-kubernetes-validations:
                    - message: 'must be a Kubernetes name: lower-case letters, digits, ''-'' and ''.'''
                      rule: self.matches(r'^(?:[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*)$')
                  key:
                    maxLength: 253
                    type: string
                    x-kubernetes-validations:
                    - message: must be a key of a Secret
                      rule: self.matches(r'^(?:\.?[-_A-Za-z0-9][-._A-Za-z0-9]*)$')
                    description: 'The entry of its data. When left out, each entry is one caller: its name, and
                      its keys.'
                required:
                - name
                type: object
                description: Bearer tokens, one on each line. Every route but the probes and `/metrics` then wants
                  one.
              requireCaller:
                type: boolean
                description: Only the namespace's ModelCallers may call it. Every request then passes the gateway.
              price:
                properties:
                  input:
                    maxLength: 22
                    type: string
                    x-kubernetes-validations:
                    - message: must be a decimal in quotes, with no sign, such as "200" or "0.15"
                      rule: self.matches(r'^(?:[0-9]{1,12}(\.[0-9]{1,9})?)$')
                    description: For a million tokens of prompts. 0 when left out.
                  cachedInput:
                    maxLength: 22
                    type: string
                    x-kubernetes-validations:
                    - message: must be a decimal in quotes, with no sign, such as "200" or "0.15"
                      rule: self.matches(r'^(?:[0-9]{1,12}(\.[0-9]{1,9})?)$')
                    description: For a million of those that came from the cache. `input` when left out.
                  output:
                    maxLength: 22
                    type: string
                    x-kubernetes-validations:
                    - message: must be a decimal in quotes, with no sign, such as "200" or "0.15"
                      rule: self.matches(r'^(?:[0-9]{1,12}(\.[0-9]{1,9})?)$')
                    description: For a million tokens of replies. 0 when left out.
                  request:
                    maxLength: 22
                    type: string
                    x-kubernetes-validations:
                    - message: must be a decimal in quotes, with no sign, such as "200" or "0.15"
                      rule: self.matches(r'^(?:[0-9]{1,12}(\.[0-9]{1,9})?)$')
                    description: For one request. 0 when left out.
                type: object
                description: What a ModelCaller is charged.
              public:
                type: boolean
                description: Lets anyone call it with no key through the chart's Ingress or HTTPRoute.
              limits:
                properties:
                  tokensPerMinute:
                    maximum: 1000000000
                    minimum: 1
                    type: integer
                    description: Tokens of prompts and replies together.
                  requestsPerMinute:
                    maximum: 1000000000
                    minimum: 1
                    type: integer
                    description: POST requests.
                  concurrency:
                    maximum: 1000000
                    minimum: 1
                    type: integer
                    description: POST requests at a time.
                  callers:
                    maxProperties: 1000
                    type: object
                    description: Overrides these, key by key, for the callers that it names.
                    additionalProperties:
                      properties:
                        tokensPerMinute:
                          maximum: 1000000000
                          minimum: 1
                          type: integer
                          description: Tokens of prompts and replies together.
                        requestsPerMinute:
                          maximum: 1000000000
                          minimum: 1
                          type: integer
                          description: POST requests.
                        concurrency:
                          maximum: 1000000
                          minimum: 1
                          type: integer
                          description: POST requests at a time.
                      type: object
                type: object
                description: What each caller may use of all the replicas together. Callers with no names count
                  as one.
              allowedNamespaces:
                items:
                  maxLength: 63
                  type: string
                  x-kubernetes-validations:
                  - message: must be a namespace's name
                    rule: self.matches(r'^(?:[a-z0-9]([-a-z0-9]*[a-z0-9])?)$')
                maxItems: 256
                type: array
                description: The other namespaces whose ModelRoutes may lead to it, and whose pods may call it in
                  spite of the chart's `networkPolicy`.
              pod:
                properties:
                  nodeSelector:
                    maxProperties: 64
                    type: object
                    description: Labels that a node must have.
                    additionalProperties:
                      maxLength: 63
                      type: string
                      x-kubernetes-validations:
                      - message: must be letters, digits, '-', '_' and '.'
                        rule: self.matches(r'^(?:([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?)$')
                  tolerations:
                    items:
                      properties:
                        key:
                          maxLength: 317
                          type: string
                          description: The taint's key. Any when left out.
                        operator:
                          enum:
                          - Exists
                          - Equal
                          type: string
                          description: '`Equal` when left out.'
                        value:
                          maxLength: 317
                          type: string
                          description: The taint's value.
                        effect:
                          enum:
                          - ''
                          - NoSchedule
                          - PreferNoSchedule
                          - NoExecute
                          type: string
                          description: The taint's effect. Any when left out.
                        tolerationSeconds:
                          type: integer
                          description: How long a pod stays under `NoExecute`.
                      type: object
                    maxItems: 64
                    type: array
                    description: As in a pod. A GPU pod also tolerates the GPU's own taint.
                  affinity:
                    properties:
                      nodeAffinity:
                        properties:
                          requiredDuringSchedulingIgnoredDuringExecution:
                            properties:
                              nodeSelectorTerms:
                                description: One must hold.
                                items:
                                  properties:
                                    matchExpressions:
                                      items:
                                        properties:
                                          key:
                                            description: A node's label or field.
                                            maxLength: 317
                                            type: string
                                          operator:
                                            description: How it is compared.
                                            enum:
                                            - In
                                            - NotIn
                                            - Exists
                                            - DoesNotExist
                                            - Gt
                                            - Lt
                                            type: string
                                          values:
                                            items:
                                              maxLength: 317
                                              type: string
                                            type: array
                                            description: What it is compared with.
                                        required:
                                        - key
                                        - operator
                                        type: object
                                      type: array
                                      description: On labels. All must hold.
                                    matchFields:
                                      items:
                                        properties:
                                          key:
                                            description: A node's label or field.
                                            maxLength: 317
                                            type: string
                                          operator:
                                            description: How it is compared.
                                            enum:
                                            - In
                                            - NotIn
                                            - Exists
                                            - DoesNotExist
                                            - Gt
                                            - Lt
                                            type: string
                                          values:
                                            items:
                                              maxLength: 317
                                              type: string
                                            type: array
                                            description: What it is compared with.
                                        required:
                                        - key
                                        - operator
                                        type: object
                                      type: array
                                      description: On `metadata.name`.
                                  type: object
                                maxItems: 32
                                minItems: 1
                                type: array
                            required:
                            - nodeSelectorTerms
                            type: object
                            description: The nodes that may be used.
                          preferredDuringSchedulingIgnoredDuringExecution:
                            items:
                              properties:
                                weight:
                                  description: How much it counts.
                                  maximum: 100
                                  minimum: 1
                                  type: integer
                                preference:
                                  properties:
                                    matchExpressions:
                                      items:
                                        properties:
                                          key:
                                            description: A node's label or field.
                                            maxLength: 317
                                            type: string
                                          operator:
                                            description: How it is compared.
                                            enum:
                                            - In
                                            - NotIn
                                            - Exists
                                            - DoesNotExist
                                            - Gt
                                            - Lt
                                            type: string
                                          values:
                                            items:
                                              maxLength: 317
                                              type: string
                                            type: array
                                            description: What it is compared with.
                                        required:
                                        - key
                                        - operator
                                        type: object
                                      type: array
                                      description: On labels. All must hold.
                                    matchFields:
                                      items:
                                        properties:
                                          key:
                                            description: A node's label or field.
                                            maxLength: 317
                                            type: string
                                          operator:
                                            description: How it is compared.
                                            enum:
                                            - In
                                            - NotIn
                                            - Exists
                                            - DoesNotExist
                                            - Gt
                                            - Lt
                                            type: string
                                          values:
                                            items:
                                              maxLength: 317
                                              type: string
                                            type: array
                                            description: What it is compared with.
                                        required:
                                        - key
                                        - operator
                                        type: object
                                      type: array
                                      description: On `metadata.name`.
                                  type: object
                                  description: The nodes that it counts for.
                              required:
                              - weight
                              - preference
                              type: object
                            type: array
                            description: Those that are tried first.
                        type: object
                        description: By a node's labels.
                      podAffinity:
                        properties:
                          requiredDuringSchedulingIgnoredDuringExecution:
                            items:
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                            type: array
                            description: Terms, as in a pod.
                          preferredDuringSchedulingIgnoredDuringExecution:
                            items:
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                            type: array
                            description: Weighted terms, as in a pod.
                        type: object
                        description: Near other pods.
                      podAntiAffinity:
                        properties:
                          requiredDuringSchedulingIgnoredDuringExecution:
                            items:
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                            type: array
                            description: Terms, as in a pod.
                          preferredDuringSchedulingIgnoredDuringExecution:
                            items:
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                            type: array
                            description: Weighted terms, as in a pod.
                        type: object
                        description: Away from other pods.
                    type: object
                    description: As in a pod. Modelyard's rules for the GPU and the volume are added to it.
                  priorityClassName:
                    maxLength: 253
                    type: string
                    x-kubernetes-validations:
                    - message: 'must be a Kubernetes name: lower-case letters, digits, ''-'' and ''.'''
                      rule: self.matches(r'^(?:[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*)$')
                    description: As in a pod.
                  runtimeClassName:
                    maxLength: 253
                    type: string
                    x-kubernetes-validations:
                    - message: 'must be a Kubernetes name: lower-case letters, digits, ''-'' and ''.'''
                      rule: self.matches(r'^(?:[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*)$')
                    description: As in a pod.
                  env:
                    items:
                      properties:
                        name:
                          description: Any that does not begin with `MODELYARD_`.
                          maxLength: 253
                          minLength: 1
                          type: string
                          x-kubernetes-validations:
                          - message: names that begin with MODELYARD_ are the operator's
                            rule: '!self.startsWith(''MODELYARD_'')'
                        value:
                          description: 'Plain text: `$(NAME)` is not expanded. `""` when left out.'
                          maxLength: 8192
                          type: string
                      required:
                      - name
                      type: object
                    maxItems: 64
                    type: array
                    description: Variables for the server, each with `name` and `value`. See the chart's `serving.allowedEnv`.
                  labels:
                    maxProperties: 64
                    type: object
                    x-kubernetes-validations:
                    - message: the labels modelyard.dev/* and app.kubernetes.io/managed-by are the operator's
                      rule: self.all(key, !key.startsWith('modelyard.dev/') && key != 'app.kubernetes.io/managed-by')
                    description: Added to each pod.
                    additionalProperties:
                      maxLength: 63
                      type: string
                      x-kubernetes-validations:
                      - message: must be letters, digits, '-', '_' and '.'
                        rule: self.matches(r'^(?:([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?)$')
                  annotations:
                    maxProperties: 64
                    type: object
                    x-kubernetes-validations:
                    - message: annotations cannot change a pod's security profile
                      rule: self.all(key, !key.contains('.security.alpha.kubernetes.io/') && !key.contains('.security.beta.kubernetes.io/'))
                    description: Added to each pod.
                    additionalProperties:
                      type: string
                  imagePullSecrets:
                    items:
                      properties:
                        name:
                          description: A Secret in this namespace.
                          maxLength: 253
                          type: string
                          x-kubernetes-validations:
                          - message: 'must be a Kubernetes name: lower-case letters, digits, ''-'' and ''.'''
                            rule: self.matches(r'^(?:[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*)$')
                      required:
                      - name
                      type: object
                    maxItems: 16
                    type: array
                    description: Added to the chart's.
                type: object
                description: Where the pods run, and what is added to them.
            required:
            - modelRef
            type: object
            description: The model to serve, and how.
            x-kubernetes-validations:
            - message: each of adapters needs a name that differs from the others' and from modelRef
              rule: '!has(self.adapters) || self.adapters.all(one, one.name != self.modelRef && self.adapters.exists_one(other,
                other.name == one.name))'
            - message: 'limits.callers needs callers with names: set requireCaller, or apiKeySecretRef with no key'
              rule: '!has(self.limits) || !has(self.limits.callers) || size(self.limits.callers) == 0 || (has(self.apiKeySecretRef)
                && !has(self.apiKeySecretRef.key)) || (has(self.requireCaller) && self.requireCaller)'
            - message: set either requireCaller or apiKeySecretRef
              rule: '!has(self.requireCaller) || !self.requireCaller || !has(self.apiKeySecretRef)'
            - message: 'set either requireCaller or public: callers reach it from outside anyway'
              rule: '!has(self.requireCaller) || !self.requireCaller || !has(self.public) || !self.public'
          status:
            properties:
              observedGeneration:
                type: integer
                description: The generation of the spec that this status describes.
              phase:
                enum:
                - Pending
                - Importing
                - Starting
                - Ready
                - Stopped
                - Failed
                - Terminating
                type: string
                description: The Ready condition in one word.
              conditions:
                description: '`Ready`: the current spec is in effect. `Stalled`, there only in the phase `Failed`:
                  it needs a change. On a ModelDeployment also `Available`: the URL answers; and with a key `KeyRequired`:
                  no pod behind the URL answers without one.'
                items:
                  properties:
                    type:
                      description: What the condition is about.
                      type: string
                    status:
                      description: Whether it holds.
                      enum:
                      - 'True'
                      - 'False'
                      - Unknown
                      type: string
                    reason:
                      description: A stable word for the cause.
                      type: string
                    message:
                      description: The cause and the fix.
                      type: string
                    observedGeneration:
                      type: integer
                      description: The generation of the spec that was judged.
                    lastTransitionTime:
                      description: When `status` last changed.
                      format: date-time
                      type: string
                  required:
                  - type
                  - status
                  - reason
                  - message
                  - lastTransitionTime
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - type
                x-kubernetes-list-type: map
              lastRetryTime:
                format: date-time
                type: string
                description: When the operator last tried a spec again, after the API server had failed a write.
              url:
                type: string
                description: Where the model answers inside the cluster. It never changes.
              gatewayURL:
                type: string
                description: The OpenAI base URL of its namespace's models. Absent if it is not on the gateway.
              gateway:
                properties:
                  withoutPod:
                    description: What it does with a request while no pod is ready.
                    enum:
                    - Hold
                    - Fallback
                    - Refuse
                    - Paused
                    type: string
                  withoutAdapter:
                    description: What it does with a request for an adapter that the spec has and the pods lack.
                    enum:
                    - Hold
                    - Fallback
                    - Refuse
                    - Paused
                    type: string
                  adapters:
                    items:
                      type: string
                    type: array
                    description: The adapters of the pods behind the URL.
                  failedAdapters:
                    items:
                      type: string
                    type: array
                    description: The adapters that the pods lack, and for which no request waits.
                  wakePort:
                    type: integer
                    description: Its port to which the model's own URL leads while the model sleeps, or has `requireCaller`.
                  requireCaller:
                    type: boolean
                    description: Whether it admits only ModelCallers. In a rollout, that follows the pods behind
                      the URL.
                  apiKeySecretRef:
                    properties:
                      name:
                        description: A Secret in this namespace. Under `modelyard run`, one in the same file.
                        maxLength: 253
                        type: string
                        x-kubernetes-validations:
                        - message: 'must be a Kubernetes name: lower-case letters, digits, ''-'' and ''.'''
                          rule: self.matches(r'^(?:[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*)$')
                      key:
                        maxLength: 253
                        type: string
                        x-kubernetes-validations:
                        - message: must be a key of a Secret
                          rule: self.matches(r'^(?:\.?[-_A-Za-z0-9][-._A-Za-z0-9]*)$')
                        description: 'The entry of its data. When left out, each entry is one caller: its name,
                          and its keys.'
                    required:
                    - name
                    type: object
                    description: The keys that the pods behind the URL check.
                  keyHashes:
                    items:
                      type: string
                    type: array
                    description: Short, slow hashes of the keys that a pod last had, by which it knows them while
                      the model sleeps.
                required:
                - withoutPod
                - withoutAdapter
                type: object
                description: What the gateway goes by.
              desiredReplicas:
                type: integer
                description: What `autoscaling` has chosen.
              replicas:
                default: 0
                description: The pods behind the URL.
                type: integer
              readyReplicas:
                default: 0
                description: Those of them that answer.
                type: integer
              selector:
                type: string
                description: The label selector of those pods.
              workload:
                type: string
                description: The Deployment that runs them.
              task:
                enum:
                - text2text
                - text2image
                - textRewriter
                - image2mesh
                - embedding
                - rerank
                - speech2text
                - classification
                - adapter
                type: string
                description: The task that they serve.
              config:
                properties:
                  dtype:
                    description: The type that weights are loaded in. `auto` follows the checkpoint where the device
                      computes in it. `auto` when left out.
                    enum:
                    - auto
                    - float32
                    - float16
                    - bfloat16
                    type: string
                  maxTotalTokens:
                    description: 'The most tokens of one prompt and its reply together. The model''s own context
                      caps it. When left out, a text model gets as many as the memory holds, and no model fewer
                      than this: `4096`.'
                    maximum: 16777216
                    minimum: 16
                    type: integer
                  cacheTokens:
                    maximum: 67108864
                    minimum: 16
                    type: integer
                    description: The tokens that the KV cache holds for all requests, never fewer than `maxTotalTokens`.
                      When left out, 16,384 on a CPU, and as many as fit on a GPU.
                  compile:
                    type: boolean
                    description: For text, CUDA graphs on a GPU; vLLM also compiles. For other tasks, `torch.compile`.
                      When left out, it is on for vLLM and for text on one GPU.
                  quantization:
                    description: 'Shrinks a text model''s linear layers at load. With it, `dtype: auto` is bfloat16.
                      `none` when left out.'
                    enum:
                    - none
                    - int8
                    - int4
                    type: string
                  engine:
                    description: What generates the tokens. `auto` is vLLM on a GPU, if the chart has `serving.vllmImage`
                      and vLLM serves this model with this config. Otherwise it is the built-in engine. `auto` when
                      left out.
                    enum:
                    - auto
                    - builtin
                    - vllm
                    type: string
                  speculation:
                    properties:
                      method:
                        description: '`ngram` proposes what followed the same tokens earlier in the request. `draft`
                          asks a smaller model. `mtp` uses the model''s own prediction heads, on vLLM.'
                        enum:
                        - none
                        - ngram
                        - draft
                        - mtp
                        type: string
                      tokens:
                        maximum: 16
                        minimum: 1
                        type: integer
                        description: The most tokens proposed for one step. When left out, 4, and for `mtp` 1.
                      modelRef:
                        maxLength: 253
                        type: string
                        x-kubernetes-validations:
                        - message: 'must be a Kubernetes name: lower-case letters, digits, ''-'' and ''.'''
                          rule: self.matches(r'^(?:[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*)$')
                        description: 'For `draft`: a ModelImport in this namespace, with the same vocabulary. Set
                          it in the deployment.'
                    required:
                    - method
                    type: object
                    x-kubernetes-validations:
                    - message: method draft needs modelRef, and no other method takes it
                      rule: (self.method == 'draft') == has(self.modelRef)
                    description: 'Speculative decoding. When left out, `ngram` where it costs nothing: for most
                      dense models on a CPU.'
                  maxLoraRank:
                    maximum: 512
                    minimum: 1
                    type: integer
                    description: The pods keep memory for four adapters of this rank, or more of a lower one. On
                      vLLM, no adapter may have a higher one. 64 when left out. Once it is set, even the first adapter
                      restarts no pod.
                  vllmArgs:
                    items:
                      maxLength: 4096
                      minLength: 1
                      type: string
                    maxItems: 64
                    type: array
                    x-kubernetes-validations:
                    - message: must start with an option, such as --max-num-seqs=64
                      rule: size(self) == 0 || self[0].startsWith('--')
                    description: Further options for `vllm serve`, out of the chart's `serving.allowedVllmArgs`.
                  sharePrefixCache:
                    type: boolean
                    description: Lets named callers reuse each other's prefix cache, from which one can tell what
                      another has sent.
                  enableThinking:
                    description: Whether a model that can reason does so. A request's `chat_template_kwargs.enable_thinking`
                      wins. `true` when left out.
                    type: boolean
                  chatTemplate:
                    maxLength: 32768
                    minLength: 1
                    type: string
                    description: A Jinja chat template, in place of the model's own. A base model needs one for
                      the chat routes. For `rerank`, the prompt of an LLM reranker.
                  imageHosts:
                    items:
                      maxLength: 260
                      type: string
                      x-kubernetes-validations:
                      - message: must be a host such as images.example.com, *.example.com or store:9000, with no
                          URL around it
                        rule: self.matches(r'^(?:((\*\.)?[-A-Za-z0-9_.]+|\[[0-9A-Fa-f:.]+\])(:[0-9]{1,5})?)$')
                    maxItems: 64
                    type: array
                    description: The hosts from which a request's `image_url` may be fetched. When left out, only
                      data URLs work.
                  trustRemoteCode:
                    description: Lets transformers run the Python files that come with the model. The chart must
                      allow it too. `false` when left out.
                    type: boolean
                  options:
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                    description: Defaults for the fields of a task's requests, such as `steps`. Your own app gets
                      the whole map.
                type: object
                description: The config that they run.
              adapters:
                items:
                  properties:
                    name:
                      description: Its name in `spec.adapters`.
                      type: string
                    modelRef:
                      type: string
                      description: The ModelImport that answers to the name. After a failed change, that is the
                        previous one.
                    reason:
                      description: '`Serving`, or why the spec''s entry is not in effect.'
                      type: string
                    message:
                      type: string
                      description: The cause and the fix.
                  required:
                  - name
                  - reason
                  type: object
                type: array
                description: How each of `spec.adapters` is doing.
              requirements:
                properties:
                  gpus:
                    description: GPUs per pod.
                    type: integer
                  vram:
                    type: string
                    description: Memory of each GPU.
                  memory:
                    description: Memory per pod.
                    type: string
                  cpu:
                    description: Cores per pod.
                    type: string
                  cpuLimit:
                    type: string
                    description: The most cores that a pod may use.
                  bfloat16:
                    type: boolean
                    description: Whether it avoids GPUs from before Ampere, on which its weights would take twice
                      the room.
                  nodesPerReplica:
                    type: integer
                    description: Pods per replica, if more than one.
                  gpuResource:
                    type: string
                    description: The resource of its GPUs, if that is not the chart's.
                  deviceClass:
                    type: string
                    description: The DeviceClass of its GPUs.
                  resourceClaim:
                    type: string
                    description: The ResourceClaim that it shares.
                required:
                - gpus
                - memory
                - cpu
                type: object
                description: What a pod of the current spec asks for.
              rollout:
                properties:
                  workload:
                    type: string
                    description: The Deployment of the current spec. Absent while that spec cannot have one.
                  replicas:
                    default: 0
                    description: Its pods.
                    type: integer
                  readyReplicas:
                    default: 0
                    description: Those of them that are ready.
                    type: integer
                  config:
                    properties:
                      dtype:
                        description: The type that weights are loaded in. `auto` follows the checkpoint where the
                          device computes in it. `auto` when left out.
                        enum:
                        - auto
                        - float32
                        - float16
                        - bfloat16
                        type: string
                      maxTotalTokens:
                        description: 'The most tokens of one prompt and its reply together. The model''s own context
                          caps it. When left out, a text model gets as many as the memory holds, and no model fewer
                          than this: `4096`.'
                        maximum: 16777216
                        minimum: 16
                        type: integer
                      cacheTokens:
                        maximum: 67108864
                        minimum: 16
                        type: integer
                        description: The tokens that the KV cache holds for all requests, never fewer than `maxTotalTokens`.
                          When left out, 16,384 on a CPU, and as many as fit on a GPU.
                      compile:
                        type: boolean
                        description: For text, CUDA graphs on a GPU; vLLM also compiles. For other tasks, `torch.compile`.
                          When left out, it is on for vLLM and for text on one GPU.
                      quantization:
                        description: 'Shrinks a text model''s linear layers at load. With it, `dtype: auto` is bfloat16.
                          `none` when left out.'
                        enum:
                        - none
                        - int8
                        - int4
                        type: string
                      engine:
                        description: What generates the tokens. `auto` is vLLM on a GPU, if the chart has `serving.vllmImage`
                          and vLLM serves this model with this config. Otherwise it is the built-in engine. `auto`
                          when left out.
                        enum:
                        - auto
                        - builtin
                        - vllm
                        type: string
                      speculation:
                        properties:
                          method:
                            description: '`ngram` proposes what followed the same tokens earlier in the request.
                              `draft` asks a smaller model. `mtp` uses the model''s own prediction heads, on vLLM.'
                            enum:
                            - none
                            - ngram
                            - draft
                            - mtp
                            type: string
                          tokens:
                            maximum: 16
                            minimum: 1
                            type: integer
                            description: The most tokens proposed for one step. When left out, 4, and for `mtp`
                              1.
                          modelRef:
                            maxLength: 253
                            type: string
                            x-kubernetes-validations:
                            - message: 'must be a Kubernetes name: lower-case letters, digits, ''-'' and ''.'''
                              rule: self.matches(r'^(?:[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*)$')
                            description: 'For `draft`: a ModelImport in this namespace, with the same vocabulary.
                              Set it in the deployment.'
                        required:
                        - method
                        type: object
                        x-kubernetes-validations:
                        - message: method draft needs modelRef, and no other method takes it
                          rule: (self.method == 'draft') == has(self.modelRef)
                        description: 'Speculative decoding. When left out, `ngram` where it costs nothing: for most
                          dense models on a CPU.'
                      maxLoraRank:
                        maximum: 512
                        minimum: 1
                        type: integer
                        description: The pods keep memory for four adapters of this rank, or more of a lower one.
                          On vLLM, no adapter may have a higher one. 64 when left out. Once it is set, even the
                          first adapter restarts no pod.
                      vllmArgs:
                        items:
                          maxLength: 4096
                          minLength: 1
                          type: string
                        maxItems: 64
                        type: array
                        x-kubernetes-validations:
                        - message: must start with an option, such as --max-num-seqs=64
                          rule: size(self) == 0 || self[0].startsWith('--')
                        description: Further options for `vllm serve`, out of the chart's `serving.allowedVllmArgs`.
                      sharePrefixCache:
                        type: boolean
                        description: Lets named callers reuse each other's prefix cache, from which one can tell
                          what another has sent.
                      enableThinking:
                        description: Whether a model that can reason does so. A request's `chat_template_kwargs.enable_thinking`
                          wins. `true` when left out.
                        type: boolean
                      chatTemplate:
                        maxLength: 32768
                        minLength: 1
                        type: string
                        description: A Jinja chat template, in place of the model's own. A base model needs one
                          for the chat routes. For `rerank`, the prompt of an LLM reranker.
                      imageHosts:
                        items:
                          maxLength: 260
                          type: string
                          x-kubernetes-validations:
                          - message: must be a host such as images.example.com, *.example.com or store:9000, with
                              no URL around it
                            rule: self.matches(r'^(?:((\*\.)?[-A-Za-z0-9_.]+|\[[0-9A-Fa-f:.]+\])(:[0-9]{1,5})?)$')
                        maxItems: 64
                        type: array
                        description: The hosts from which a request's `image_url` may be fetched. When left out,
                          only data URLs work.
                      trustRemoteCode:
                        description: Lets transformers run the Python files that come with the model. The chart
                          must allow it too. `false` when left out.
                        type: boolean
                      options:
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                        description: Defaults for the fields of a task's requests, such as `steps`. Your own app
                          gets the whole map.
                    type: object
                    description: The config that they run.
                type: object
                description: There only while a previous workload serves in place of the current spec's.
              detectedAccelerator:
                enum:
                - gpu
                - cpu
                type: string
                description: What `auto` chose. It is kept as nodes come and go, but a model over 4 GiB moves to
                  a GPU that fits.
              detectedEngine:
                enum:
                - builtin
                - vllm
                type: string
                description: 'What `engine: auto` chose where both would do. The built-in one is kept, so that no
                  route is lost.'
              lastPreemption:
                properties:
                  time:
                    description: When it was decided.
                    format: date-time
                    type: string
                  preemptor:
                    description: The ModelDeployment that needed room.
                    type: string
                  victims:
                    description: Those that went to sleep early for it.
                    items:
                      type: string
                    type: array
                required:
                - time
                - preemptor
                - victims
                type: object
                description: The last time that it gave way to another model, or another to it.
              lastUsed:
                format: date-time
                type: string
                description: 'While it sleeps: when it was last called.'
              unknownCallers:
                items:
                  type: string
                type: array
                description: The names in `limits.callers` that have no key in the Secret, as a pod has reported.
              sizedFor:
                properties:
                  vram:
                    type: string
                    description: The memory of one GPU. Absent if its node has no label for that.
                  count:
                    default: 1
                    description: How many of them a pod gets.
                    type: integer
                  bfloat16:
                    type: boolean
                    description: False if it lacks bfloat16. True if it has it, and other GPUs in the cluster lack
                      it.
                  shared:
                    type: boolean
                    description: True if the pod may land on a shared GPU, and so keeps to its `vram`.
                type: object
                description: The GPU that `maxTotalTokens` and `gpus` follow when left out. It is kept while it
                  fits the model.
            type: object
            description: Where it answers, or why it does not.
            default:
              observedGeneration: -1
