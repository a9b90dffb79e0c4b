{{- define "modelyard.name" -}}
{{ .Release.Name | trunc 54 | trimSuffix "-" }}-operator
{{- end }}

{{- define "modelyard.selector" -}}
app.kubernetes.io/name: modelyard-operator
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "modelyard.labels" -}}
{{ include "modelyard.selector" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end }}

{{/* Takes a list of the chart's context and an image's values. A values file gives a number as a float. */}}
{{- define "modelyard.image" -}}
{{- $image := last . }}
{{- $tag := $image.tag | default (first .).Chart.AppVersion }}
{{- $image.repository }}:{{ kindIs "string" $tag | ternary $tag (int64 $tag) }}
{{- end }}

{{- define "modelyard.gateway" -}}
{{ .Release.Name | trunc 55 | trimSuffix "-" }}-gateway
{{- end }}

{{- define "modelyard.gateway.selector" -}}
app.kubernetes.io/name: modelyard-gateway
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "modelyard.gateway.metadata" -}}
name: {{ include "modelyard.gateway" . }}
namespace: {{ .Release.Namespace }}
labels: {{- include "modelyard.gateway.selector" . | nindent 2 }}
{{- end }}
