{{- /* Templates, since helm never upgrades what is in a chart's crds/ folder. */}}
{{- if .Values.crds.install }}
{{- range $path, $_ := .Files.Glob "definitions/*.yaml" }}
{{- $definition := $.Files.Get $path | fromYaml }}
{{- $present := lookup $definition.apiVersion $definition.kind "" $definition.metadata.name }}
{{- $owner := dig "metadata" "annotations" dict $present }}
{{- $release := list (get $owner "meta.helm.sh/release-name") (get $owner "meta.helm.sh/release-namespace") }}
{{- /* Those that kubectl or another release installed are left to it. */}}
{{- if or (not $present) (deepEqual $release (list $.Release.Name $.Release.Namespace)) }}
{{- $_ := set $definition.metadata "annotations" (dict "helm.sh/resource-policy" "keep") }}
---
{{ toYaml $definition }}
{{- end }}
{{- end }}
{{- end }}
