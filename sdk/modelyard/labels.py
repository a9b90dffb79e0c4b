"""The labels and annotations in which the operator keeps its state."""

MANAGED_BY = "app.kubernetes.io/managed-by"
MANAGER = "modelyard"
# Selectors: for what the operator makes, and for the chart's two Deployments and their pods.
OURS = f"{MANAGED_BY}={MANAGER}"
OPERATOR = "app.kubernetes.io/name=modelyard-operator"
GATEWAY = "app.kubernetes.io/name=modelyard-gateway"
# Kubernetes copies a Service's labels to its own EndpointSlices, so only this one tells ours apart.
SLICE_MANAGER = "endpointslice.kubernetes.io/managed-by"

MODEL = "modelyard.dev/model"
# On a workload and its pods: its name. On a Service: the workload that it leads to.
WORKLOAD = "modelyard.dev/workload"
# On a Job: which inspection or download it is. On a claim: which files it is for. On a ControllerRevision: a
# hash of its spec.
CONTENT = "modelyard.dev/content"
# On a pod: the claim that it mounts.
CLAIM = "modelyard.dev/claim"
# On a ControllerRevision: whose it is.
DEPLOYMENT_UID = "modelyard.dev/deployment-uid"

# Holds the claim's own uid, so that a restored or recreated claim does not count as filled.
FILLED = "modelyard.dev/filled"
CONFIG = "modelyard.dev/config"
# On a workload: the names of the ModelImports that it runs, with commas between.
IMPORTS = "modelyard.dev/imports"
HANDOVER = "modelyard.dev/handover"
MOVE = "modelyard.dev/move"
# On a Job: a hash of where its pod may go. On an EndpointSlice: of where it leads.
SITE = "modelyard.dev/site"

# On a ModelImport, for as long as a workload runs it.
FINALIZER = "modelyard.dev/in-use"
# The name of the port at which an importer tells how far it is.
PROGRESS_PORT = "progress"
