# Generated from sdk/modelyard/resources by `make generate`.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: modelroutes.modelyard.dev
spec:
  group: modelyard.dev
  scope: Namespaced
  names:
    kind: ModelRoute
    listKind: ModelRouteList
    plural: modelroutes
    singular: modelroute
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
    - name: URL
      type: string
      jsonPath: .status.url
      priority: 0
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
        description: 'A name on the gateway that is not tied to one deployment: an alias, a canary, or a fallback.'
        type: object
        required:
        - spec
        x-kubernetes-validations:
        - rule: self.spec.targets.all(one, has(one.__namespace__) || one.name != self.metadata.name) && !(has(self.spec.fallbacks)
            && self.metadata.name in self.spec.fallbacks)
          message: 'a route cannot lead to itself: give it another name than its targets and fallbacks have'
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            properties:
              aliases:
                items:
                  maxLength: 200
                  minLength: 1
                  type: string
                maxItems: 64
                type: array
                description: Further values of `model` that lead here, beside the route's name. Any text.
              targets:
                description: The deployments that share the requests. A conversation stays on one of them.
                items:
                  properties:
                    name:
                      description: A ModelDeployment, or one of its adapters as `NAME:ADAPTER`.
                      maxLength: 317
                      type: string
                      x-kubernetes-validations:
                      - message: must be a ModelDeployment's name, or NAME:ADAPTER
                        rule: self.matches(r'^(?:[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*(:[A-Za-z0-9][-A-Za-z0-9_.]*)?)$')
                    namespace:
                      maxLength: 63
                      type: string
                      x-kubernetes-validations:
                      - message: must be a namespace's name
                        rule: self.matches(r'^(?:[a-z0-9]([-a-z0-9]*[a-z0-9])?)$')
                      description: The route's when left out. In another, the deployment's `allowedNamespaces` must
                        list the route's.
                    weight:
                      description: Its share of the requests is this over the sum of all weights. `1` when left
                        out.
                      maximum: 1000000
                      minimum: 0
                      type: integer
                  required:
                  - name
                  type: object
                maxItems: 16
                minItems: 1
                type: array
                x-kubernetes-validations:
                - message: the weights must not sum to 0
                  rule: self.exists(one, !has(one.weight) || one.weight > 0)
                - message: a target must be listed only once
                  rule: self.all(one, self.exists_one(other, other.name == one.name && has(other.__namespace__)
                    == has(one.__namespace__) && (!has(one.__namespace__) || other.__namespace__ == one.__namespace__)))
              fallbacks:
                items:
                  maxLength: 381
                  type: string
                  x-kubernetes-validations:
                  - message: 'must be a ModelDeployment: NAME, NAME:ADAPTER or NAMESPACE/NAME'
                    rule: self.matches(r'^(?:([a-z0-9]([-a-z0-9]*[a-z0-9])?/)?[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*(:[A-Za-z0-9][-A-Za-z0-9_.]*)?)$')
                maxItems: 8
                type: array
                description: The deployments that are tried in order when a target cannot answer.
              requireCaller:
                type: boolean
                description: Only the namespace's ModelCallers may call it. That also holds if one of its models
                  has this.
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
                description: What a ModelCaller is charged, in place of the price of the model that answers.
              public:
                type: boolean
                description: Lets anyone call it with no key through the chart's Ingress or HTTPRoute.
            required:
            - targets
            type: object
            description: Where its requests go.
            x-kubernetes-validations:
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
                description: Where it answers every route of its task.
              gatewayURL:
                type: string
                description: The OpenAI base URL of its namespace's models.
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
                description: The task of its targets.
              names:
                items:
                  type: string
                type: array
                description: 'The values of `model` that lead here: its name and aliases, less those that another
                  resource has.'
              ejectedTargets:
                items:
                  type: string
                type: array
                description: The targets that a gateway has taken out of the split for their errors, until they
                  answer again.
              targets:
                items:
                  properties:
                    name:
                      description: The target or fallback, as the spec names it.
                      type: string
                    requests:
                      description: The requests that it has been sent.
                      type: integer
                    errors:
                      description: Those that it failed, broke off, or passed on to a fallback.
                      type: integer
                    atLimit:
                      description: Those with a reply that ran to its token limit.
                      type: integer
                    firstTokenMedianMs:
                      type: integer
                      description: The time from a request's arrival at the pod to its first token.
                    firstTokenP90Ms:
                      type: integer
                      description: The same at the 90th percentile.
                  required:
                  - name
                  - requests
                  - errors
                  - atLimit
                  type: object
                type: array
                description: What the running gateways have counted since the route's last edit, or a target's new
                  weights.
            type: object
            description: Its names, and how its targets are doing.
            default:
              observedGeneration: -1
