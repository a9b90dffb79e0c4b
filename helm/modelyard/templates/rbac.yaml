{{- define "modelyard.rules.models" -}}
# It patches a ModelImport only for its finalizer.
- {apiGroups: [modelyard.dev], resources: [modelimports], verbs: [list, watch, patch]}
- {apiGroups: [modelyard.dev], resources: [modeldeployments], verbs: [list, watch]}
- {apiGroups: [modelyard.dev], resources: [modelimports/status, modeldeployments/status], verbs: [patch]}
- {apiGroups: [apps], resources: [deployments], verbs: [list, watch, create, patch, delete]}
- {apiGroups: [batch], resources: [jobs], verbs: [list, watch, create, patch, delete]}
- {apiGroups: [""], resources: [persistentvolumeclaims], verbs: [list, watch, create, patch, delete]}
# Some clusters let only those who may delete an object set its owner.
- {apiGroups: [""], resources: [services], verbs: [get, list, watch, create, patch, delete]}
- {apiGroups: [""], resources: [pods], verbs: [list, watch]}
- {apiGroups: [""], resources: [events], verbs: [list, watch, create]}
{{- end }}
{{- define "modelyard.rules.nodes" -}}
- {apiGroups: [""], resources: [nodes], verbs: [list, watch]}
{{- end }}
{{- define "modelyard.rules.lease" -}}
- {apiGroups: [coordination.k8s.io], resources: [leases], verbs: [create]}
- {apiGroups: [coordination.k8s.io], resources: [leases], verbs: [get, update], resourceNames: [{{ . }}]}
{{- end }}
{{- $name := include "modelyard.name" . }}
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ $name }}
  namespace: {{ .Release.Namespace }}
  labels: {{- include "modelyard.labels" . | nindent 4 }}
{{- include "modelyard.grant" (dict "chart" . "account" $name "name" $name
  "namespaces" .Values.watchNamespaces "rules" (include "modelyard.rules.models" .)) }}
{{- include "modelyard.grant" (dict "chart" . "account" $name "name" (print $name "-nodes")
  "rules" (include "modelyard.rules.nodes" .)) }}
{{- include "modelyard.grant" (dict "chart" . "account" $name "name" (print $name "-lease")
  "namespaces" (list .Release.Namespace) "rules" (include "modelyard.rules.lease" $name)) }}
