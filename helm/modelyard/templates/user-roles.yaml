{{- /* Whoever may view or edit a namespace may do the same with its models. */}}
{{- range $role, $verbs := dict "view" "get list watch" "edit" "get list watch create update patch delete deletecollection" }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ $.Release.Name }}-{{ $role }}
  labels:
    {{- include "modelyard.labels" $ | nindent 4 }}
    rbac.authorization.k8s.io/aggregate-to-{{ $role }}: "true"
rules:
  - apiGroups: [modelyard.dev]
    resources: [modelimports, modeldeployments, modeldeployments/scale, modelroutes, modelcallers]
    verbs: {{ splitList " " $verbs | toJson }}
{{- end }}
