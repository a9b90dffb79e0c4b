# Generated from sdk/modelyard/resources by `make generate`.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: modelcallers.modelyard.dev
spec:
  group: modelyard.dev
  scope: Namespaced
  names:
    kind: ModelCaller
    listKind: ModelCallerList
    plural: modelcallers
    singular: modelcaller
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
    - name: Budget%
      type: integer
      jsonPath: .status.budgetPercent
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
        description: 'A team or an app: its keys, limits, budget and bill, for the models that have `requireCaller`.'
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
              keys:
                items:
                  properties:
                    name:
                      description: What the log and the bill call it.
                      maxLength: 63
                      type: string
                      x-kubernetes-validations:
                      - message: must be letters, digits, '-', '_', '.' and '@'
                        rule: self.matches(r'^(?:[A-Za-z0-9][-A-Za-z0-9_.@]*)$')
                    sha256:
                      description: The hash of the key's bytes, in hex. The key must be long and random.
                      maxLength: 64
                      type: string
                      x-kubernetes-validations:
                      - message: must be the key's SHA-256 as 64 hex digits, and not the key itself
                        rule: self.matches(r'^(?:[0-9a-fA-F]{64})$')
                    expires:
                      format: date-time
                      type: string
                      description: When it stops working, such as `2027-03-01T00:00:00Z`. Never when left out.
                  required:
                  - name
                  - sha256
                  type: object
                maxItems: 100
                type: array
                x-kubernetes-validations:
                - message: each key needs a name and a sha256 of its own
                  rule: self.all(one, self.exists_one(other, other.name == one.name || other.sha256 == one.sha256))
                description: Its API keys. `modelyard key create` makes one.
              serviceAccounts:
                items:
                  maxLength: 317
                  type: string
                  x-kubernetes-validations:
                  - message: must be NAMESPACE/NAME or NAMESPACE/*
                    rule: self.matches(r'^(?:[a-z0-9]([-a-z0-9]*[a-z0-9])?/(\*|[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*))$')
                maxItems: 100
                type: array
                description: '`NAMESPACE/NAME` or `NAMESPACE/*`. Their tokens for the audience `modelyard` work
                  as keys.'
              groups:
                items:
                  maxLength: 253
                  minLength: 1
                  type: string
                maxItems: 100
                type: array
                description: A token of the chart's `oidc.issuer` that has one of these groups works as a key.
              models:
                items:
                  maxLength: 253
                  type: string
                  x-kubernetes-validations:
                  - message: 'must be a Kubernetes name: lower-case letters, digits, ''-'' and ''.'''
                    rule: self.matches(r'^(?:[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*)$')
                maxItems: 256
                type: array
                description: The ModelDeployments and ModelRoutes that it may call. All when left out.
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
                type: object
                description: What it may use of all those models together.
              budget:
                properties:
                  tokens:
                    maximum: 1000000000000000
                    minimum: 0
                    type: integer
                    description: Tokens of prompts and replies together.
                  cost:
                    maxLength: 22
                    type: string
                    x-kubernetes-validations:
                    - message: must be a decimal in quotes, with no sign, such as "200" or "0.15"
                      rule: self.matches(r'^(?:[0-9]{1,12}(\.[0-9]{1,9})?)$')
                    description: In the currency of the models' `price`. The caller can then use only models that
                      have one.
                  period:
                    default: month
                    description: When it renews, in UTC.
                    enum:
                    - month
                    - day
                    type: string
                type: object
                x-kubernetes-validations:
                - message: a budget needs tokens or cost
                  rule: has(self.tokens) || has(self.cost)
                description: What it may use in a month or a day.
              priority:
                default: 0
                description: The requests of a higher priority go first in a pod's queue.
                maximum: 1000
                minimum: -1000
                type: integer
            type: object
            description: Who it is, and what it may use.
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
              gatewayURL:
                type: string
                description: The OpenAI base URL of its namespace's models.
              budgetPercent:
                type: integer
                description: How much of the budget is spent.
              expiringKeys:
                items:
                  type: string
                type: array
                description: The keys that expire within 14 days.
              lastDay:
                properties:
                  period:
                    description: A month or a day, such as `2026-12` or `2026-12-31`.
                    type: string
                  tokens:
                    description: Tokens of prompts and replies together.
                    type: integer
                  cost:
                    description: What they cost.
                    type: string
                required:
                - period
                - tokens
                - cost
                type: object
                description: What it used on the last day on which it was used.
              months:
                items:
                  properties:
                    name:
                      description: What the rows cover.
                      type: string
                    rows:
                      description: One for each key and model.
                      items:
                        properties:
                          key:
                            description: The key's name, or the entry of `serviceAccounts` or `groups`.
                            type: string
                          model:
                            description: The deployment, adapter or route that was called.
                            type: string
                          requests:
                            description: The POST requests that were answered, or whose client left.
                            type: integer
                          promptTokens:
                            description: Tokens of prompts.
                            type: integer
                          cachedTokens:
                            description: Those of them that came from the cache.
                            type: integer
                          completionTokens:
                            description: Tokens of replies.
                            type: integer
                          cost:
                            description: At the prices of that time.
                            type: string
                        required:
                        - key
                        - model
                        - requests
                        - promptTokens
                        - cachedTokens
                        - completionTokens
                        - cost
                        type: object
                      type: array
                  required:
                  - name
                  - rows
                  type: object
                type: array
                description: The bill of each of the last 13 months, oldest first.
              counted:
                items:
                  properties:
                    name:
                      description: What the rows cover.
                      type: string
                    rows:
                      description: One for each key and model.
                      items:
                        properties:
                          key:
                            description: The key's name, or the entry of `serviceAccounts` or `groups`.
                            type: string
                          model:
                            description: The deployment, adapter or route that was called.
                            type: string
                          requests:
                            description: The POST requests that were answered, or whose client left.
                            type: integer
                          promptTokens:
                            description: Tokens of prompts.
                            type: integer
                          cachedTokens:
                            description: Those of them that came from the cache.
                            type: integer
                          completionTokens:
                            description: Tokens of replies.
                            type: integer
                          cost:
                            description: At the prices of that time.
                            type: string
                        required:
                        - key
                        - model
                        - requests
                        - promptTokens
                        - cachedTokens
                        - completionTokens
                        - cost
                        type: object
                      type: array
                  required:
                  - name
                  - rows
                  type: object
                type: array
                description: What of each gateway's record is in `months`, so that nothing is counted twice.
            type: object
            description: What it has used.
            default:
              observedGeneration: -1
