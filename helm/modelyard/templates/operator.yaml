{{- $secrets := list }}
{{- range .Values.imagePullSecrets }}{{ $secrets = append $secrets .name }}{{ end }}
{{- $settings := dict
  "servingImage" (include "modelyard.image" (list . .Values.serving.image))
  "vllmImage" (and .Values.serving.vllmImage.repository (include "modelyard.image" (list . .Values.serving.vllmImage)))
  "allowedImages" (.Values.serving.allowedImages | default list)
  "imagePullPolicy" .Values.serving.image.pullPolicy
  "imagePullSecrets" $secrets
  "accelerator" .Values.accelerator
  "gpuResource" .Values.gpuResource
  "hubEndpoint" .Values.huggingFace.endpoint
  "importerMemory" .Values.importer.memory
}}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ include "modelyard.name" . }}
  namespace: {{ .Release.Namespace }}
  labels: {{- include "modelyard.labels" . | nindent 4 }}
spec:
  # Two operators with different settings would undo each other's work.
  replicas: 1
  strategy: {type: Recreate}
  selector:
    matchLabels: {{- include "modelyard.selector" . | nindent 6 }}
  template:
    metadata:
      labels: {{- include "modelyard.labels" . | nindent 8 }}
    spec:
      serviceAccountName: {{ include "modelyard.name" . }}
      enableServiceLinks: false
      imagePullSecrets: {{ toJson .Values.imagePullSecrets }}
      nodeSelector: {{ toJson .Values.operator.nodeSelector }}
      tolerations: {{ toJson .Values.operator.tolerations }}
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: operator
          image: {{ include "modelyard.image" (list . .Values.operator.image) | quote }}
          imagePullPolicy: {{ .Values.operator.image.pullPolicy }}
          env:
            - name: MODELYARD_SETTINGS
              value: {{ toJson $settings | replace "$" "$$" | quote }}
          ports:
            - {name: health, containerPort: 8080}
          startupProbe:
            httpGet: {path: /healthz, port: health}
            periodSeconds: 1
            failureThreshold: 180
          readinessProbe:
            httpGet: {path: /healthz, port: health}
            periodSeconds: 2
            timeoutSeconds: 5
          livenessProbe:
            httpGet: {path: /healthz, port: health}
            timeoutSeconds: 5
            failureThreshold: 6
          resources: {{ toJson .Values.operator.resources }}
          terminationMessagePolicy: FallbackToLogsOnError
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
