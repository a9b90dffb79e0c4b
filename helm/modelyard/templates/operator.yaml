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
      {{- include "modelyard.spread" (include "modelyard.selector" .) | nindent 6 }}
      containers:
        - name: operator
          {{- include "modelyard.operator.container" . | nindent 10 }}
          ports:
            - {name: health, containerPort: 8080}
          {{- include "modelyard.probes" . | nindent 10 }}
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
