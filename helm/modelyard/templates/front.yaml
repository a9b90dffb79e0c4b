{{- /* Ways into the gateway from outside the cluster. */}}
{{- if (.Values.gateway).enabled }}
{{- with .Values.gateway.ingress }}
{{- if .enabled }}
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  {{- include "modelyard.gateway.metadata" $ | nindent 2 }}
  annotations: {{ toJson .annotations }}
spec:
  {{- with .className }}
  ingressClassName: {{ quote . }}
  {{- end }}
  {{- if .tlsSecretName }}
  tls:
    - {hosts: [{{ quote .host }}], secretName: {{ quote .tlsSecretName }}}
  {{- end }}
  rules:
    - host: {{ required "gateway.ingress.host is needed" .host | quote }}
      http:
        paths:
          - path: /
            pathType: Prefix
            backend: {service: {name: {{ include "modelyard.gateway" $ }}, port: {name: external}}}
{{- end }}
{{- end }}
{{- with .Values.gateway.httpRoute }}
{{- if .parentRefs }}
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {{- include "modelyard.gateway.metadata" $ | nindent 2 }}
spec:
  parentRefs: {{ toJson .parentRefs }}
  hostnames: {{ toJson .hostnames }}
  rules:
    - backendRefs:
        - {name: {{ include "modelyard.gateway" $ }}, port: 8001}
      # None: a request may be held, and a stream may be long.
      timeouts: {request: 0s}
{{- end }}
{{- end }}
{{- end }}
