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
# On a Deployment and its pods: the workload's name. On a Service: the workload that it selects.
WORKLOAD = "modelyard.dev/workload"
# On a pod: how many its replica has, if more than one.
NODES = "modelyard.dev/nodes"
# On a Job and its pods: the workload of whose replica they are the ranks after the first.
WORKER_OF = "modelyard.dev/worker-of"
# On a Job: which inspection or download it is. On a PVC: which files it is for. On a NetworkPolicy: a
# hash of its spec.
CONTENT = "modelyard.dev/content"
# On a pod: the PVC that it mounts.
CLAIM = "modelyard.dev/claim"
# On a ControllerRevision: the ModelDeployment that it belongs to.
DEPLOYMENT_UID = "modelyard.dev/deployment-uid"

# Holds the PVC's own uid, so that a restored or recreated PVC does not count as downloaded.
FILLED = "modelyard.dev/filled"
CONFIG = "modelyard.dev/config"
# On a workload: the names of the ModelImports that it runs, with commas between.
IMPORTS = "modelyard.dev/imports"
HANDOVER = "modelyard.dev/handover"
# On a workload whose quota has room again. The change makes its ReplicaSet try at once.
RETRY = "modelyard.dev/retry"
RELOCATION = "modelyard.dev/move"
# On a Job: a hash of its placement. On an EndpointSlice: a hash of its endpoints.
PLACEMENT = "modelyard.dev/site"

# On a ModelImport, for as long as a workload runs it.
FINALIZER = "modelyard.dev/in-use"
# The name of the port at which an importer serves its progress.
PROGRESS_PORT = "progress"
# And of that at which a server tells of its callers. No Service leads to it.
METRICS_PORT_NAME = "metrics"
