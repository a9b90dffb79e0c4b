{{- with .Values.networkPolicy }}
{{- if .enabled }}
{{- $home := dict "matchLabels" (dict "kubernetes.io/metadata.name" $.Release.Namespace) }}
{{- $operator := dict "namespaceSelector" $home "podSelector" (dict "matchLabels" (include "modelyard.selector" $ | fromYaml)) }}
{{- $gateway := dict "namespaceSelector" $home "podSelector" (dict "matchLabels" (include "modelyard.gateway.selector" $ | fromYaml)) }}
{{- $ranks := "{matchExpressions: [{key: modelyard.dev/nodes, operator: Exists}]}" }}
{{- $monitors := prepend .monitoringFrom $operator }}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: {{ include "modelyard.name" $ }}
  namespace: {{ $.Release.Namespace }}
spec:
  podSelector: {{ toJson $operator.podSelector }}
  policyTypes: [Ingress]
  ingress:
    - {from: {{ toJson $monitors }}, ports: [{port: 8080}]}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {{- include "modelyard.gateway.metadata" $ | nindent 2 }}
spec:
  podSelector: {{ toJson $gateway.podSelector }}
  policyTypes: [Ingress]
  ingress:
    # The gateways agree on rate limits at this port.
    - {from: {{ append $monitors $gateway | toJson }}, ports: [{port: 8080}]}
    - from: {{ toJson .gatewayFrom }}
      # The range is where its activator answers for sleeping models.
      ports: [{port: 8000}, {port: 8001}, {port: 10000, endPort: 31999}]
{{- range .modelNamespaces | uniq }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: {{ $.Release.Name }}-models
  namespace: {{ quote . }}
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/managed-by: modelyard}
  policyTypes: [Ingress]
  ingress:
    - from: {{ list $operator $gateway (dict "podSelector" dict) | toJson }}
      ports: [{port: 8000}]
    - {from: {{ toJson $monitors }}, ports: [{port: 9090}]}
    - {from: [{{ toJson $operator }}], ports: [{port: 8001}]}
    # A model's pods copy a volume's files from a Job.
    - from:
        - podSelector: {matchExpressions: [{key: modelyard.dev/workload, operator: Exists}]}
        - podSelector: {matchExpressions: [{key: modelyard.dev/worker-of, operator: Exists}]}
      ports: [{port: 8003}]
---
# The ranks of a replica that spans nodes talk on ports that vLLM picks. Beside the policy above, the operator's
# own policies for them allow nothing.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: {{ $.Release.Name }}-ranks
  namespace: {{ quote . }}
spec:
  podSelector: {{ $ranks }}
  policyTypes: [Ingress]
  ingress:
    - from: [{podSelector: {{ $ranks }}}]
{{- end }}
{{- end }}
{{- end }}
