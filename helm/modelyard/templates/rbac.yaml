{{- define "modelyard.rules.models" -}}
- {apiGroups: [modelyard.dev], resources: [modelimports, modeldeployments, modelroutes, modelcallers], verbs: [list, watch]}
- {apiGroups: [modelyard.dev], resources: [modelimports/status, modeldeployments/status, modelroutes/status, modelcallers/status], verbs: [patch]}
- {apiGroups: [apps], resources: [deployments, controllerrevisions], verbs: [list, watch, create, patch, delete]}
- {apiGroups: [policy], resources: [poddisruptionbudgets], verbs: [list, watch, create, patch, delete]}
# For replicas that span nodes. It reads those of others, so that its own open nothing that they close.
- {apiGroups: [networking.k8s.io], resources: [networkpolicies], verbs: [list, watch, create, patch, delete]}
- {apiGroups: [resource.k8s.io], resources: [resourceclaimtemplates], verbs: [list, watch, create, patch, delete]}
- {apiGroups: [batch], resources: [jobs], verbs: [list, watch, create, patch, delete]}
- {apiGroups: [""], resources: [persistentvolumeclaims, configmaps], verbs: [list, watch, create, patch, delete]}
# Some clusters let only those who may delete an object set its owner.
- {apiGroups: [""], resources: [services], verbs: [get, list, watch, create, patch, delete]}
- {apiGroups: [discovery.k8s.io], resources: [endpointslices], verbs: [list, watch, create, patch, delete]}
{{- if .Values.openShift }}
# For an EndpointSlice that has the addresses of pods: the gateway's.
- {apiGroups: [discovery.k8s.io], resources: [endpointslices/restricted], verbs: [create]}
{{- end }}
# It annotates a pod to make the kubelet update the pod's settings at once.
- {apiGroups: [""], resources: [pods], verbs: [list, watch, patch]}
# A pod on standby has smaller requests.
- {apiGroups: [""], resources: [pods/resize], verbs: [patch]}
# For preemption: how much is missing when a quota refuses a pod.
- {apiGroups: [""], resources: [resourcequotas], verbs: [get]}
- {apiGroups: [""], resources: [events], verbs: [list, watch, create]}
{{- end }}
{{- define "modelyard.rules.cluster" -}}
- {apiGroups: [""], resources: [nodes, namespaces], verbs: [list, watch]}
- {apiGroups: [resource.k8s.io], resources: [resourceslices], verbs: [list, watch]}
# For preemption: on which nodes a waiting model's volume can be mounted.
- {apiGroups: [""], resources: [persistentvolumes], verbs: [get]}
# A model's pod checks the gateway's token with these keys.
- {nonResourceURLs: [/openid/v1/jwks], verbs: [get]}
# For the finalizer. A Role would go with its namespace, and leave that stuck on the finalizer.
- {apiGroups: [modelyard.dev], resources: [modelimports], verbs: [patch]}
{{- end }}
{{- define "modelyard.rules.gateway" -}}
- {apiGroups: [modelyard.dev], resources: [modeldeployments, modelroutes, modelcallers], verbs: [list, watch]}
- {apiGroups: [""], resources: [pods], verbs: [list, watch]}
{{- end }}
{{- define "modelyard.rules.gateway.home" -}}
# The other gateways, and the records of what callers have used.
- {apiGroups: [""], resources: [pods], verbs: [list, watch]}
- {apiGroups: [""], resources: [configmaps], verbs: [list, watch, create, update]}
# A token of its own, by which a model's pod knows it.
- {apiGroups: [""], resources: [serviceaccounts/token], verbs: [create], resourceNames: [{{ . }}]}
{{- end }}
{{- define "modelyard.rules.home" -}}
# The gateway's.
- {apiGroups: [""], resources: [configmaps], verbs: [list, watch, delete]}
- {apiGroups: [""], resources: [pods], verbs: [list, watch]}
- {apiGroups: [coordination.k8s.io], resources: [leases], verbs: [create]}
- {apiGroups: [coordination.k8s.io], resources: [leases], verbs: [get, update], resourceNames: [{{ . }}]}
# A token of its own, by which a pod on standby knows it.
- {apiGroups: [""], resources: [serviceaccounts/token], verbs: [create], resourceNames: [{{ . }}]}
{{- end }}
{{- $name := include "modelyard.name" . }}
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ $name }}
  namespace: {{ .Release.Namespace }}
  labels: {{- include "modelyard.labels" . | nindent 4 }}
{{- include "modelyard.grant" (dict "chart" . "account" $name "name" $name
  "namespaces" .Values.watchNamespaces "rules" (include "modelyard.rules.models" .)) }}
{{- include "modelyard.grant" (dict "chart" . "account" $name "name" (print $name "-cluster")
  "rules" (include "modelyard.rules.cluster" .)) }}
{{- include "modelyard.grant" (dict "chart" . "account" $name "name" (print $name "-home")
  "namespaces" (list .Release.Namespace) "rules" (include "modelyard.rules.home" $name)) }}
