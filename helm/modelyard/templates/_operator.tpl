{{/* The variables that the gateway and every model's pod get. */}}
{{- define "modelyard.sharedEnv" -}}
{{- if not (dig "playground" "enabled" true .Values.AsMap) }}
MODELYARD_PLAYGROUND: "off"
{{- end }}
{{- with (.Values.tracing).endpoint }}
OTEL_EXPORTER_OTLP_ENDPOINT: {{ quote . }}
OTEL_TRACES_SAMPLER: parentbased_traceidratio
OTEL_TRACES_SAMPLER_ARG: {{ dig "sampleRatio" 1 $.Values.tracing | quote }}
{{- end }}
{{- end }}

{{/* What the operator reads of the values. */}}
{{- define "modelyard.settings" -}}
{{- $secrets := list }}
{{- range .Values.imagePullSecrets }}{{ $secrets = append $secrets .name }}{{ end }}
{{- dict
  "servingImage" (include "modelyard.image" (list . .Values.serving.image))
  "vllmImage" (and .Values.serving.vllmImage.repository (include "modelyard.image" (list . .Values.serving.vllmImage)))
  "compileCache" (.Values.serving.compileCache | default dict)
  "allowedImages" .Values.serving.allowedImages
  "allowedEndpoints" .Values.serving.allowedEndpoints
  "allowedEnv" .Values.serving.allowedEnv
  "allowedVllmArgs" .Values.serving.allowedVllmArgs
  "allowedAnnotations" .Values.serving.allowedAnnotations
  "allowedSystemPriorities" .Values.serving.allowedSystemPriorities
  "allowedServiceAccounts" .Values.importer.allowedServiceAccounts
  "servingEnv" (include "modelyard.sharedEnv" . | fromYaml)
  "allowRemoteCode" .Values.serving.allowRemoteCode
  "requireApiKey" .Values.serving.requireApiKey
  "preemptsAcrossNamespaces" (.Values.preemption).acrossNamespaces
  "openShift" .Values.openShift
  "handoverSeconds" .Values.serving.handoverSeconds
  "standbySeconds" (.Values.serving.standbySeconds | default 0 | int)
  "account" (dict "namespace" .Release.Namespace "name" (include "modelyard.name" .))
  "imagePullPolicy" .Values.serving.image.pullPolicy
  "imagePullSecrets" $secrets
  "accelerator" .Values.accelerator
  "gpuResource" .Values.gpuResource
  "gpuPools" (.Values.gpuPools | default list)
  "hubEndpoint" .Values.huggingFace.endpoint
  "importerMemory" .Values.importer.memory
  "proxy" .Values.importer.proxy
  "noProxy" .Values.importer.noProxy
  "caBundle" .Values.importer.caBundle
  "namespaces" (.Values.watchNamespaces | default list | uniq)
  "lease" (dict "namespace" .Release.Namespace "name" (include "modelyard.name" .))
  "gateway" (ternary (dict "namespace" .Release.Namespace "release" .Release.Name "account" (include "modelyard.gateway" .)
    "hasOidc" (not (empty (.Values.oidc).issuer))
    "url" (printf "http://%s.%s.svc" (include "modelyard.gateway" .) .Release.Namespace)) nil (not (empty (.Values.gateway).enabled)))
  | toJson | replace "$" "$$" | quote
}}
{{- end }}

{{- define "modelyard.pod" -}}
enableServiceLinks: false
# A namespace's first process would ignore a SIGTERM that comes while Python starts.
shareProcessNamespace: true
imagePullSecrets: {{ toJson .Values.imagePullSecrets }}
nodeSelector: {{ toJson .Values.operator.nodeSelector }}
tolerations: {{ toJson .Values.operator.tolerations }}
securityContext:
  runAsNonRoot: true
  seccompProfile: {type: RuntimeDefault}
{{- end }}

{{- define "modelyard.container" -}}
image: {{ include "modelyard.image" (list . .Values.operator.image) | quote }}
imagePullPolicy: {{ .Values.operator.image.pullPolicy }}
terminationMessagePolicy: FallbackToLogsOnError
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: {drop: [ALL]}
{{- end }}

{{- define "modelyard.operator.container" -}}
{{ include "modelyard.container" . }}
env:
  - name: MODELYARD_SETTINGS
    value: {{ include "modelyard.settings" . }}
  - name: MODELYARD_IDENTITY
    valueFrom: {fieldRef: {fieldPath: metadata.name}}
  - name: POD_IP
    valueFrom: {fieldRef: {fieldPath: status.podIP}}
resources: {{ toJson .Values.operator.resources }}
{{- end }}

{{/* Takes the name of the port. */}}
{{- define "modelyard.probes" -}}
startupProbe:
  httpGet: {path: /healthz, port: {{ . }}}
  periodSeconds: 1
  failureThreshold: 180
readinessProbe:
  httpGet: {path: /healthz, port: {{ . }}}
  periodSeconds: 2
  timeoutSeconds: 5
livenessProbe:
  httpGet: {path: /healthz, port: {{ . }}}
  timeoutSeconds: 5
  failureThreshold: 6
{{- end }}

{{/* Takes the pods' labels. */}}
{{- define "modelyard.spread" -}}
topologySpreadConstraints:
  - maxSkew: 1
    topologyKey: kubernetes.io/hostname
    whenUnsatisfiable: ScheduleAnyway
    labelSelector:
      matchLabels: {{- . | nindent 8 }}
{{- end }}

{{/*
Gives `rules` to the service account `account`, in a role called `name`: in each of `namespaces`, or with
none in the whole cluster.
*/}}
{{- define "modelyard.grant" -}}
{{- range $namespace := .namespaces | default (list "") | uniq }}
{{- $kind := ternary "ClusterRole" "Role" (empty $namespace) }}
{{- range $suffix := list "" "Binding" }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}{{ $suffix }}
metadata:
  name: {{ $.name }}
  {{- with $namespace }}
  namespace: {{ quote . }}
  {{- end }}
  labels: {{- include "modelyard.labels" $.chart | nindent 4 }}
  {{- with $.annotations }}
  annotations: {{ toJson . }}
  {{- end }}
{{- if $suffix }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: {{ $kind }}, name: {{ $.name }}}
subjects:
  - {kind: ServiceAccount, name: {{ $.account }}, namespace: {{ quote $.chart.Release.Namespace }}}
{{- else }}
rules: {{- $.rules | nindent 2 }}
{{- end }}
{{- end }}
{{- end }}
{{- end }}
