# Teaches Argo CD to read Modelyard's resources:
#   kubectl -n argocd patch configmap argocd-cm --patch-file examples/argocd/health.yaml
# A key cannot hold a wildcard, so the script is there for each kind.
data:
  resource.customizations.health.modelyard.dev_ModelImport: &health |
    local status = obj.status or {}
    if status.observedGeneration ~= obj.metadata.generation then
      return {status = "Progressing", message = "The operator has not seen this spec yet."}
    end
    local by_phase = {Ready = "Healthy", Stopped = "Healthy", Failed = "Degraded"}
    local health = {status = by_phase[status.phase] or "Progressing"}
    for _, condition in ipairs(status.conditions or {}) do
      if condition.type == "Ready" then
        health.message = condition.message
      end
    end
    return health
  resource.customizations.health.modelyard.dev_ModelDeployment: *health
  resource.customizations.health.modelyard.dev_ModelRoute: *health
  resource.customizations.health.modelyard.dev_ModelCaller: *health
