{{- if (.Values.gateway).enabled }}
{{- $name := include "modelyard.gateway" . }}
{{- $settings := dict "namespaces" (.Values.watchNamespaces | default list | uniq)
  "namespace" .Release.Namespace "release" .Release.Name "account" $name
  "oidc" (and (.Values.oidc).issuer .Values.oidc | default nil)
  "holdSeconds" .Values.gateway.holdSeconds "maxHeld" .Values.gateway.maxHeld
  "isolatedNamespaces" (and (.Values.networkPolicy).enabled .Values.networkPolicy.modelNamespaces | default list) }}
apiVersion: v1
kind: ServiceAccount
metadata: {{- include "modelyard.gateway.metadata" . | nindent 2 }}
{{- include "modelyard.grant" (dict "chart" . "account" $name "name" $name "namespaces" .Values.watchNamespaces
  "rules" (include "modelyard.rules.gateway" .)) }}
{{- include "modelyard.grant" (dict "chart" . "account" $name "name" (print $name "-home") "namespaces" (list .Release.Namespace)
  "rules" (include "modelyard.rules.gateway.home" $name)) }}
---
apiVersion: v1
kind: Service
metadata: {{- include "modelyard.gateway.metadata" . | nindent 2 }}
spec:
  selector: {{- include "modelyard.gateway.selector" . | nindent 4 }}
  ports:
    - {name: http, port: 80, targetPort: http}
    # For requests from outside the cluster.
    - {name: external, port: 8001, targetPort: external}
---
apiVersion: apps/v1
kind: Deployment
metadata: {{- include "modelyard.gateway.metadata" . | nindent 2 }}
spec:
  {{- if not (.Values.gateway.autoscaling).enabled }}
  replicas: {{ .Values.gateway.replicas }}
  {{- end }}
  strategy:
    rollingUpdate: {maxUnavailable: 0}
  selector:
    matchLabels: {{- include "modelyard.gateway.selector" . | nindent 6 }}
  template:
    metadata:
      labels: {{- include "modelyard.gateway.selector" . | nindent 8 }}
    spec:
      serviceAccountName: {{ $name }}
      # For a held request, and then its stream.
      terminationGracePeriodSeconds: {{ add .Values.gateway.holdSeconds 300 }}
      {{- include "modelyard.pod" . | nindent 6 }}
      {{- include "modelyard.spread" (include "modelyard.gateway.selector" .) | nindent 6 }}
      containers:
        - name: gateway
          command: [python, -m, modelyard_gateway]
          {{- include "modelyard.container" . | nindent 10 }}
          env:
            - name: MODELYARD_GATEWAY_SETTINGS
              value: {{ toJson $settings | replace "$" "$$" | quote }}
            {{- range $name, $value := include "modelyard.sharedEnv" . | fromYaml }}
            - {name: {{ $name }}, value: {{ quote $value }}}
            {{- end }}
          resources: {{ toJson .Values.gateway.resources }}
          ports:
            - {name: http, containerPort: 8000}
            - {name: external, containerPort: 8001}
            - {name: health, containerPort: 8080}
          {{- include "modelyard.probes" "health" | nindent 10 }}
{{- if (.Values.gateway.autoscaling).enabled }}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {{- include "modelyard.gateway.metadata" . | nindent 2 }}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: {{ $name }}}
  minReplicas: {{ .Values.gateway.replicas }}
  maxReplicas: {{ .Values.gateway.autoscaling.maxReplicas | default 10 }}
  metrics:
    # A replica uses at most one core.
    - {type: Resource, resource: {name: cpu, target: {type: AverageValue, averageValue: 500m}}}
{{- end }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {{- include "modelyard.gateway.metadata" . | nindent 2 }}
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {{- include "modelyard.gateway.selector" . | nindent 6 }}
{{- end }}
