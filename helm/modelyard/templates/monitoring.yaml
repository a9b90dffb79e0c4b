{{- with .Values.monitoring }}
{{- if .podMonitor }}
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: {{ include "modelyard.name" $ }}
  namespace: {{ $.Release.Namespace }}
  labels: {{ toJson .labels }}
spec:
  selector:
    matchLabels: {app.kubernetes.io/instance: {{ quote $.Release.Name }}}
  podMetricsEndpoints:
    - port: health
---
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: {{ $.Release.Name }}-models
  namespace: {{ $.Release.Namespace }}
  labels: {{ toJson .labels }}
spec:
  namespaceSelector: {{ empty $.Values.watchNamespaces | ternary (dict "any" true) (dict "matchNames" $.Values.watchNamespaces) | toJson }}
  selector:
    matchExpressions: [{key: modelyard.dev/workload, operator: Exists}]
  podMetricsEndpoints:
    - port: metrics
      # A pod answers for 5 s after it is told to stop, so its last tokens are counted too.
      interval: 5s
      relabelings:
        - {sourceLabels: [__meta_kubernetes_pod_label_modelyard_dev_model], targetLabel: model}
{{- end }}
{{- if .rules }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: {{ $.Release.Name }}
  namespace: {{ $.Release.Namespace }}
  labels: {{ toJson .labels }}
spec: {{- $.Files.Get "monitoring/rules.yaml" | nindent 2 }}
{{- end }}
{{- if .dashboard }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ $.Release.Name }}-dashboard
  namespace: {{ $.Release.Namespace }}
  labels: {grafana_dashboard: "1"}
data:
  modelyard.json: {{ $.Files.Get "monitoring/dashboard.json" | quote }}
{{- end }}
{{- end }}
