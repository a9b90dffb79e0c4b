apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ include "modelyard.name" . }}
  namespace: {{ .Release.Namespace }}
  labels: {{- include "modelyard.labels" . | nindent 4 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ include "modelyard.name" . }}
  labels: {{- include "modelyard.labels" . | nindent 4 }}
rules:
  - apiGroups: [modelyard.dev]
    resources: [modelimports, modeldeployments]
    verbs: [list, watch]
  - apiGroups: [modelyard.dev]
    resources: [modelimports/status, modeldeployments/status]
    verbs: [patch]
  - apiGroups: [apps]
    resources: [deployments]
    verbs: [list, watch, create, patch, delete]
  - apiGroups: [batch]
    resources: [jobs]
    verbs: [list, watch, create, patch, delete]
  - apiGroups: [""]
    resources: [persistentvolumeclaims]
    verbs: [list, watch, create, patch, delete]
  # Some clusters let only those who may delete an object set its owner.
  - apiGroups: [""]
    resources: [services]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [""]
    resources: [pods, nodes]
    verbs: [list, watch]
  - apiGroups: [""]
    resources: [events]
    verbs: [create]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: {{ include "modelyard.name" . }}
  labels: {{- include "modelyard.labels" . | nindent 4 }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: {{ include "modelyard.name" . }}
subjects:
  - kind: ServiceAccount
    name: {{ include "modelyard.name" . }}
    namespace: {{ .Release.Namespace }}
