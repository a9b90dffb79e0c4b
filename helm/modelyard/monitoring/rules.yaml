groups:
  - name: modelyard
    rules:
      - alert: ModelyardHasNoLeader
        expr: absent(modelyard_operator_leader == 1)
        for: 5m
        labels: {severity: critical}
        annotations: {summary: "No operator is at work. Sleeping models cannot wake."}
      - alert: ModelyardResourceFailed
        expr: sum by (kind) (modelyard_operator_resources{phase="Failed"}) > 0
        for: 15m
        labels: {severity: warning}
        annotations: {summary: "A {{ $labels.kind }} has failed. kubectl get modelyard -A says why."}
      - alert: ModelyardOperatorErrors
        expr: sum by (step) (rate(modelyard_operator_errors_total[10m])) > 0
        for: 15m
        labels: {severity: warning}
        annotations: {summary: "The operator keeps failing at the step {{ $labels.step }}."}
      # The few requests that try a route's ejected target again stay under the second bound.
      - alert: ModelyardModelErrors
        expr: >-
          sum by (namespace, model) (rate(modelyard_requests_total{status=~"5..", route!~"/readyz|/healthz"}[5m]))
          / sum by (namespace, model) (rate(modelyard_requests_total{route!~"/readyz|/healthz|/metrics"}[5m])) > 0.05
          and sum by (namespace, model) (rate(modelyard_requests_total{status=~"5..", route!~"/readyz|/healthz"}[5m])) > 0.02
        for: 10m
        labels: {severity: warning}
        annotations: {summary: "Over 5% of the requests to {{ $labels.namespace }}/{{ $labels.model }} fail."}
      - alert: ModelyardQueueIsLong
        expr: avg by (namespace, model) (modelyard_requests_waiting) > 16
        for: 10m
        labels: {severity: warning}
        annotations: {summary: "{{ $labels.namespace }}/{{ $labels.model }} needs more replicas."}
      - alert: ModelyardGpuUnusable
        expr: max by (namespace, model) (modelyard_gpu_unusable) > 0
        for: 5m
        labels: {severity: warning}
        annotations: {summary: "{{ $labels.namespace }}/{{ $labels.model }} holds a GPU, and runs on the CPU."}
      - alert: ModelyardGatewayErrors
        expr: sum by (model_namespace, deployment) (rate(modelyard_gateway_requests_total{status=~"502|503"}[5m])) > 0
        for: 10m
        labels: {severity: warning}
        annotations: {summary: "The gateway gets no answer from {{ $labels.model_namespace }}/{{ $labels.deployment }}."}
