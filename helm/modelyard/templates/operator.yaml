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
          command: [python, -m, modelyard_operator, "--liveness-address=$(POD_IP):8081"]
          {{- include "modelyard.operator.container" . | nindent 10 }}
          ports:
            - {name: health, containerPort: 8080}
            - {name: liveness, containerPort: 8081}
          {{- include "modelyard.probes" "liveness" | nindent 10 }}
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
