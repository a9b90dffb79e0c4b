apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ include "modelyard.name" . }}
  namespace: {{ .Release.Namespace }}
  labels: {{- include "modelyard.labels" . | nindent 4 }}
spec:
  replicas: {{ dig "replicas" 2 .Values.operator }}
  strategy: {type: RollingUpdate}
  selector:
    matchLabels: {{- include "modelyard.selector" . | nindent 6 }}
  template:
    metadata:
      labels: {{- include "modelyard.labels" . | nindent 8 }}
    spec:
      serviceAccountName: {{ include "modelyard.name" . }}
      {{- include "modelyard.pod" . | nindent 6 }}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {{- include "modelyard.selector" . | nindent 14 }}
      containers:
        - name: operator
          {{- include "modelyard.container" . | nindent 10 }}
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
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: {{ include "modelyard.name" . }}
  namespace: {{ .Release.Namespace }}
  labels: {{- include "modelyard.labels" . | nindent 4 }}
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {{- include "modelyard.selector" . | nindent 6 }}
