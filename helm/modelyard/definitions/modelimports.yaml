# Generated from sdk/modelyard/resources by `make generate`.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: modelimports.modelyard.dev
spec:
  group: modelyard.dev
  scope: Namespaced
  names:
    kind: ModelImport
    listKind: ModelImportList
    plural: modelimports
    singular: modelimport
    categories:
    - modelyard
  versions:
  - name: v1alpha1
    served: true
    storage: true
    subresources:
      status: {}
    additionalPrinterColumns:
    - name: Phase
      type: string
      jsonPath: .status.phase
      priority: 0
    - name: Task
      type: string
      jsonPath: .status.task
      priority: 0
    - name: Size
      type: string
      jsonPath: .status.size
      priority: 0
    - name: Progress
      type: string
      jsonPath: .status.progress
      priority: 0
    - name: Parameters
      type: integer
      jsonPath: .status.parameters
      priority: 1
    - name: Revision
      type: string
      jsonPath: .status.revision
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
        description: A model, fetched once.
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
              source:
                properties:
                  huggingFace:
                    properties:
                      repo:
                        description: The repo's id, such as HuggingFaceTB/SmolLM2-135M-Instruct, its URL on the
                          hub or its `hf://` name.
                        maxLength: 255
                        type: string
                        x-kubernetes-validations:
                        - message: must be a repo's id, such as HuggingFaceTB/SmolLM2-135M-Instruct, its URL on
                            the hub or its hf:// name
                          rule: self.matches(r'^(?:(https?://)?(www\.)?(huggingface\.co|hf\.co)/([A-Za-z0-9_][-A-Za-z0-9_.]*?/)?[A-Za-z0-9_][-A-Za-z0-9_.]*?/(tree|commits?)/(refs/(pr|heads|tags)/)?([-A-Za-z0-9_.+]|%2[Ff])+/?([?#][^\x00-\x20]*)?|(https?://)?(www\.)?(huggingface\.co|hf\.co)/([A-Za-z0-9_][-A-Za-z0-9_.]*?/)?[A-Za-z0-9_][-A-Za-z0-9_.]*?/(blob|resolve|raw)/(refs/(pr|heads|tags)/)?([-A-Za-z0-9_.+]|%2[Ff])+/[-A-Za-z0-9_.]+/?([?#][^\x00-\x20]*)?|(hf://(models/)?)?([A-Za-z0-9_][-A-Za-z0-9_.]*?/)?[A-Za-z0-9_][-A-Za-z0-9_.]*?@(refs/(pr|heads|tags)/)?([-A-Za-z0-9_.+]|%2[Ff])+/?|(https?://)?(www\.)?(huggingface\.co|hf\.co)/([A-Za-z0-9_][-A-Za-z0-9_.]*?/)?[A-Za-z0-9_][-A-Za-z0-9_.]*?(\.git)?/?([?#][^\x00-\x20]*)?|(hf://(models/)?)?([A-Za-z0-9_][-A-Za-z0-9_.]*?/)?[A-Za-z0-9_][-A-Za-z0-9_.]*?/?)$')
                      revision:
                        default: main
                        description: A branch, tag or commit. It is resolved to a commit once, and again only when
                          the source changes.
                        maxLength: 255
                        type: string
                        x-kubernetes-validations:
                        - message: must be a branch, a tag or a commit, with no spaces
                          rule: self.matches(r'^(?:[^\x00-\x20]+)$')
                      tokenSecretRef:
                        properties:
                          name:
                            description: A Secret in this namespace. Under `modelyard run`, one in the same file.
                            maxLength: 253
                            type: string
                            x-kubernetes-validations:
                            - message: 'must be a Kubernetes name: lower-case letters, digits, ''-'' and ''.'''
                              rule: self.matches(r'^(?:[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*)$')
                          key:
                            description: The entry of its data.
                            maxLength: 253
                            type: string
                            x-kubernetes-validations:
                            - message: must be a key of a Secret
                              rule: self.matches(r'^(?:\.?[-_A-Za-z0-9][-._A-Za-z0-9]*)$')
                        required:
                        - name
                        - key
                        type: object
                        description: An access token, for a gated or private repo.
                      allowPatterns:
                        items:
                          maxLength: 256
                          minLength: 1
                          type: string
                        maxItems: 64
                        type: array
                        description: Only files that match one of these, such as `*.json`, are considered. A star
                          also matches `/`.
                      ignorePatterns:
                        items:
                          maxLength: 256
                          minLength: 1
                          type: string
                        maxItems: 64
                        type: array
                        description: Files that match one of these are never fetched.
                    required:
                    - repo
                    type: object
                    x-kubernetes-validations:
                    - message: 'repo names a revision already: leave out revision, or write the repo''s id'
                      rule: self.revision == 'main' || !self.repo.matches(r'^(?:(https?://)?(www\.)?(huggingface\.co|hf\.co)/([A-Za-z0-9_][-A-Za-z0-9_.]*?/)?[A-Za-z0-9_][-A-Za-z0-9_.]*?/(tree|commits?)/(refs/(pr|heads|tags)/)?([-A-Za-z0-9_.+]|%2[Ff])+/?([?#][^\x00-\x20]*)?|(https?://)?(www\.)?(huggingface\.co|hf\.co)/([A-Za-z0-9_][-A-Za-z0-9_.]*?/)?[A-Za-z0-9_][-A-Za-z0-9_.]*?/(blob|resolve|raw)/(refs/(pr|heads|tags)/)?([-A-Za-z0-9_.+]|%2[Ff])+/[-A-Za-z0-9_.]+/?([?#][^\x00-\x20]*)?|(hf://(models/)?)?([A-Za-z0-9_][-A-Za-z0-9_.]*?/)?[A-Za-z0-9_][-A-Za-z0-9_.]*?@(refs/(pr|heads|tags)/)?([-A-Za-z0-9_.+]|%2[Ff])+/?)$')
                    description: A repo on the Hugging Face hub, or on the mirror that the chart names.
                  s3:
                    properties:
                      uri:
                        description: The model's folder, as `s3://BUCKET/FOLDER`.
                        maxLength: 1100
                        type: string
                        x-kubernetes-validations:
                        - message: must be s3://BUCKET/FOLDER
                          rule: self.matches(r'^(?:s3://[A-Za-z0-9][-A-Za-z0-9_.]*(/[^\x00-\x1f]*)?)$')
                      endpoint:
                        maxLength: 2000
                        type: string
                        x-kubernetes-validations:
                        - message: must be an http or https URL with no query or password
                          rule: self.matches(r'^(?:https?://[^\x00-\x20?#@]+)$')
                        description: The store's URL, which the chart's `serving.allowedEndpoints` must list. AWS
                          when left out.
                      region:
                        maxLength: 63
                        type: string
                        x-kubernetes-validations:
                        - message: must be a region such as eu-west-1
                          rule: self.matches(r'^(?:[A-Za-z0-9]([-A-Za-z0-9]*[A-Za-z0-9])?)$')
                        description: The bucket's region. When left out, the cluster's with `serviceAccountName`,
                          and else `us-east-1`.
                      credentialsSecretRef:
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
                            description: An entry that holds an AWS credentials file. When left out, the entries
                              `AWS_ACCESS_KEY_ID`, `AWS_SECRET_ACCESS_KEY` and, if it is there, `AWS_SESSION_TOKEN`
                              are read.
                        required:
                        - name
                        type: object
                        description: An access key. Requests are anonymous when this and `serviceAccountName` are
                          left out.
                      serviceAccountName:
                        maxLength: 253
                        type: string
                        x-kubernetes-validations:
                        - message: 'must be a Kubernetes name: lower-case letters, digits, ''-'' and ''.'''
                          rule: self.matches(r'^(?:[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*)$')
                        description: A ServiceAccount with a cloud identity, out of the chart's `importer.allowedServiceAccounts`.
                    required:
                    - uri
                    type: object
                    x-kubernetes-validations:
                    - message: set either credentialsSecretRef or serviceAccountName
                      rule: '!has(self.credentialsSecretRef) || !has(self.serviceAccountName)'
                    description: A folder in S3, or in a store that speaks its protocol.
                  oci:
                    properties:
                      image:
                        description: Such as `registry.example.com/ml/chat:1`. The chart's `serving.allowedEndpoints`
                          must list its host. A tag is resolved to a digest once. Write `http://` before a registry
                          that has no TLS.
                        maxLength: 512
                        type: string
                        x-kubernetes-validations:
                        - message: must be REGISTRY/REPOSITORY with :TAG or @DIGEST, in lower case
                          rule: self.matches(r'^(?:(?:(oci|https?)://)?((?:localhost|[-A-Za-z0-9]+(?:\.[-A-Za-z0-9]+)+)(?::[0-9]{1,5})?|[-A-Za-z0-9]+:[0-9]{1,5})/([a-z0-9]+(?:[._-]+[a-z0-9]+)*(?:/[a-z0-9]+(?:[._-]+[a-z0-9]+)*)*)(?::([A-Za-z0-9_][-A-Za-z0-9_.]*))?(?:@(sha256:[0-9a-f]{64}))?)$')
                      pullSecretRef:
                        properties:
                          name:
                            description: A Secret of the type `kubernetes.io/dockerconfigjson` in this namespace.
                            maxLength: 253
                            type: string
                            x-kubernetes-validations:
                            - message: 'must be a Kubernetes name: lower-case letters, digits, ''-'' and ''.'''
                              rule: self.matches(r'^(?:[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*)$')
                        required:
                        - name
                        type: object
                        description: A login. Requests are anonymous when left out.
                    required:
                    - image
                    type: object
                    description: A ModelPack or ORAS artifact, or an image that holds a model, in an OCI registry.
                  volume:
                    properties:
                      claimName:
                        description: A PersistentVolumeClaim in this namespace. It is mounted read-only.
                        maxLength: 253
                        type: string
                        x-kubernetes-validations:
                        - message: 'must be a Kubernetes name: lower-case letters, digits, ''-'' and ''.'''
                          rule: self.matches(r'^(?:[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*)$')
                      path:
                        default: .
                        description: The model's folder on that volume. Under `modelyard run`, a local folder, relative
                          to the manifest.
                        maxLength: 1024
                        type: string
                    required:
                    - claimName
                    type: object
                    description: Files that are already in the cluster. Nothing is copied.
                  hosted:
                    properties:
                      provider:
                        description: Whose API answers. `openai` with `baseURL` is any service that has OpenAI's
                          chat route.
                        enum:
                        - anthropic
                        - gemini
                        - openai
                        type: string
                      model:
                        description: The provider's name for it. A Gemini model with `image` in its name is taken
                          for `text2image`.
                        maxLength: 200
                        type: string
                        x-kubernetes-validations:
                        - message: must be the provider's name of a model
                          rule: self.matches(r'^(?:[A-Za-z0-9@][-A-Za-z0-9_.:@/+]*)$')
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
                            description: The entry of its data.
                            maxLength: 253
                            type: string
                            x-kubernetes-validations:
                            - message: must be a key of a Secret
                              rule: self.matches(r'^(?:\.?[-_A-Za-z0-9][-._A-Za-z0-9]*)$')
                        required:
                        - name
                        - key
                        type: object
                        description: The provider's key. Pods follow a change of it, with no restart.
                      baseURL:
                        maxLength: 2000
                        type: string
                        x-kubernetes-validations:
                        - message: must be an http or https URL with no query or password
                          rule: self.matches(r'^(?:https?://[^\x00-\x20?#@]+)$')
                        description: Where the provider's API is, if not at its usual address. The key is sent there,
                          so the chart's `serving.allowedEndpoints` must list it.
                    required:
                    - provider
                    - model
                    - apiKeySecretRef
                    type: object
                    x-kubernetes-validations:
                    - message: model must be the provider's name of a model
                      rule: self.provider == 'openai' || self.model.matches(r'^(?:(models/)?[A-Za-z0-9][-A-Za-z0-9_.:@]*)$')
                    description: A model that a provider runs. It has no files, and its pods need no GPU.
                type: object
                description: Where the model comes from. Set exactly one.
                x-kubernetes-validations:
                - message: 'set exactly one source: huggingFace, s3, oci, volume or hosted'
                  rule: '[has(self.huggingFace), has(self.s3), has(self.oci), has(self.volume), has(self.hosted)].exists_one(given,
                    given)'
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
                description: What the model is served as. Detected when left out.
              app:
                maxLength: 256
                type: string
                x-kubernetes-validations:
                - message: must be package.module:Class
                  rule: self.matches(r'^(?:[A-Za-z_][A-Za-z0-9_.]*:[A-Za-z_][A-Za-z0-9_.]*)$')
                description: Your own subclass of a task's app, as `package.module:Class`.
              image:
                maxLength: 512
                type: string
                x-kubernetes-validations:
                - message: must be an image's name
                  rule: self.matches(r'^(?:[A-Za-z0-9][-A-Za-z0-9_.:/@]*)$')
                description: An image, built on the serving image, that holds `app`. See the chart's `serving.allowedImages`.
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
                - message: speculation.modelRef belongs in the ModelDeployment
                  rule: '!has(self.speculation) || !has(self.speculation.modelRef)'
                description: Defaults for every deployment of this model.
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
                description: What a pod of this model needs. A value set here is never replaced by an estimate.
              storage:
                properties:
                  storageClassName:
                    maxLength: 253
                    type: string
                    x-kubernetes-validations:
                    - message: 'must be a Kubernetes name: lower-case letters, digits, ''-'' and ''.'''
                      rule: self.matches(r'^(?:[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*)$')
                    description: The cluster's default class when left out.
                  accessModes:
                    default:
                    - ReadWriteOnce
                    description: Without ReadWriteMany, pods on other nodes copy the files.
                    items:
                      enum:
                      - ReadWriteOnce
                      - ReadWriteMany
                      type: string
                    maxItems: 2
                    minItems: 1
                    type: array
                  size:
                    maxLength: 20
                    type: string
                    x-kubernetes-validations:
                    - message: must be a size above zero with a unit, such as 512Mi or 8Gi
                      rule: self.matches(r'^(?:(0*[1-9][0-9]{0,6}(\.[0-9]+)?|0?\.0*[1-9][0-9]*)[MGT]i?)$')
                    description: When left out, the files' size and a tenth, rounded up to whole GiB.
                  perPod:
                    default: false
                    description: Makes no PVC. Each pod downloads the pinned files to its node's disk, so it can
                      run on any node.
                    type: boolean
                type: object
                x-kubernetes-validations:
                - message: 'perPod makes no claim: leave out storageClassName and size'
                  rule: '!has(self.perPod) || !self.perPod || !(has(self.storageClassName) || has(self.size))'
                description: The PVC that a download goes into. A change downloads into a new PVC.
            required:
            - source
            type: object
            description: The model and where to keep it.
            x-kubernetes-validations:
            - message: a hosted model's task is text2text, or for gemini also text2image
              rule: '!has(self.source.hosted) || !has(self.task) || self.task == ''text2text'' || (self.task ==
                ''text2image'' && self.source.hosted.provider == ''gemini'')'
            - message: storage.perPod is for the sources oci, huggingFace and s3
              rule: '!has(self.storage) || !has(self.storage.perPod) || !self.storage.perPod || has(self.source.huggingFace)
                || has(self.source.s3) || has(self.source.oci)'
            - message: 'with storage.perPod, the model''s own pods would get the identity of serviceAccountName:
                leave one out'
              rule: '!has(self.storage) || !has(self.storage.perPod) || !self.storage.perPod || !has(self.source.s3)
                || !has(self.source.s3.serviceAccountName)'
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
              revision:
                type: string
                description: The commit or digest that the source was resolved to. For S3, a hash of names, sizes
                  and ETags.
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
                description: What the model is served as.
              parameters:
                type: integer
                description: The number of parameters.
              size:
                type: string
                description: The size of the files that are loaded.
              progress:
                type: string
                description: How much of them has been downloaded, such as `42%`.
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
                description: What one pod needs on a GPU, with the import's own config.
              inspection:
                properties:
                  sourceId:
                    description: A hash of the source and task that were inspected.
                    type: string
                  facts:
                    properties:
                      revision:
                        type: string
                        description: The commit, or an image's digest. For S3, a hash of the files' names, sizes
                          and ETags.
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
                        description: The task that was asked for or detected.
                      parameters:
                        type: integer
                        description: The count in the safetensors headers, with packed weights unpacked.
                      linearParameters:
                        type: integer
                        description: Those of them that `quantization` shrinks.
                      dtype:
                        type: string
                        description: The type that the checkpoint's config names, or else that of most of its weights.
                      quantization:
                        type: string
                        description: The method by which the checkpoint was quantized.
                      weightBytes:
                        description: The size of the weight files.
                        type: integer
                      totalBytes:
                        description: The size of all the files that are loaded.
                        type: integer
                      contextTokens:
                        type: integer
                        description: The most tokens that the model attends to.
                      cacheValuesPerToken:
                        type: integer
                        description: The keys and values for each token, in the layers that keep all tokens.
                      windowValuesPerToken:
                        type: integer
                        description: The same in the layers that keep a sliding window.
                      windowTokens:
                        type: integer
                        description: The length of that window.
                      stateBytes:
                        type: integer
                        description: What convolution, state-space and linear-attention layers keep for each sequence.
                      kvHeads:
                        type: integer
                        description: The fewest KV heads of any layer, and 1 for latent attention. On more GPUs,
                          vLLM keeps copies.
                      features:
                        properties:
                          chat:
                            default: false
                            description: Whether it has a chat template.
                            type: boolean
                          toolFormat:
                            type: string
                            description: A tool call as it writes one. Absent if it has no format of its own.
                          reasoningFormat:
                            type: string
                            description: The markers around its reasoning, if it reasons.
                          images:
                            default: false
                            description: Whether it reads images.
                            type: boolean
                          whySerial:
                            type: string
                            description: Why the built-in engine runs one request at a time, where the config shows
                              that.
                          batchedTokens:
                            type: integer
                            description: The greatest `maxTotalTokens` at which the built-in engine batches it,
                              if there is such a limit.
                        type: object
                        description: What a text model can do.
                      minimumVramBytes:
                        type: integer
                        description: What the app says that it needs.
                      whyNotVllm:
                        type: string
                        description: 'Why `engine: auto` does not give it to vLLM.'
                      needsRemoteCode:
                        type: boolean
                        description: Whether only the model's own code can load it.
                    required:
                    - task
                    - weightBytes
                    - totalBytes
                    type: object
                    description: What the files say about the model.
                required:
                - sourceId
                - facts
                type: object
                description: The operator's record of the model, from which pods and PVCs are sized.
            type: object
            description: What was found, and how far the import has come.
            default:
              observedGeneration: -1
