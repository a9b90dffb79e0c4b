{{- /* Takes the finalizer off every ModelImport. It runs last, so that the operator cannot put one back. */}}
{{- $name := print (.Release.Name | trunc 53 | trimSuffix "-") "-uninstall" }}
{{- $hook := dict "helm.sh/hook" "post-delete" "helm.sh/hook-delete-policy" "before-hook-creation,hook-succeeded" }}
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ $name }}
  namespace: {{ .Release.Namespace }}
  labels: {{- include "modelyard.labels" . | nindent 4 }}
  annotations: {{ toJson $hook }}
{{- include "modelyard.grant" (dict "chart" . "account" $name "name" $name "annotations" $hook
  "rules" "- {apiGroups: [modelyard.dev], resources: [modelimports], verbs: [list, patch]}") }}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: {{ $name }}
  namespace: {{ .Release.Namespace }}
  labels: {{- include "modelyard.labels" . | nindent 4 }}
  annotations: {{ merge (dict "helm.sh/hook-weight" "1") $hook | toJson }}
spec:
  activeDeadlineSeconds: 120
  template:
    spec:
      serviceAccountName: {{ $name }}
      restartPolicy: OnFailure
      {{- include "modelyard.pod" . | nindent 6 }}
      containers:
        - name: uninstall
          command: [python, -m, modelyard_operator.uninstall]
          {{- include "modelyard.operator.container" . | nindent 10 }}
