"""The labels and annotations in which the operator keeps its state."""

MANAGED_BY = "app.kubernetes.io/managed-by"
MANAGER = "modelyard"
# Label selectors: for the operator's child objects, and for the chart's two Deployments and their pods.
OURS = f"{MANAGED_BY}={MANAGER}"
OPERATOR = "app.kubernetes.io/name=modelyard-operator"
GATEWAY = "app.kubernetes.io/name=modelyard-gateway"
# Kubernetes copies a Service's labels to its EndpointSlices, so only this label tells ours apart.
SLICE_MANAGER = "endpointslice.kubernetes.io/managed-by"

MODEL = "modelyard.dev/model"
# On a Deployment and its pods: the workload's name. On a Service: the workload that it selects.
WORKLOAD = "modelyard.dev/workload"
# On a pod: the number of pods in its replica, if more than one.
NODES = "modelyard.dev/nodes"
# On a worker Job and its pods: the workload whose replica they belong to.
WORKER_OF = "modelyard.dev/worker-of"
# On a Job: which inspection or download it is. On a PVC: which files it is for. On a NetworkPolicy or a
# ConfigMap: a hash of its content.
CONTENT = "modelyard.dev/content"
# On a pod: the PVC that it mounts.
CLAIM = "modelyard.dev/claim"
# A workload's pods that copy their files have a Deployment of their own. Its name has this suffix, and it and
# its pods have this label.
COPYING_SUFFIX, COPYING = "-copy", "modelyard.dev/copying"
# On a ControllerRevision: the ModelDeployment or ModelRoute that it belongs to.
DEPLOYMENT_UID = "modelyard.dev/deployment-uid"

# On a ConfigMap with a gateway's usage record: the Helm release.
USAGE_OF = "modelyard.dev/usage-of"

# On a pod: a hash of its settings. The edit makes the kubelet update the pod's copy at once.
SETTINGS = "modelyard.dev/settings"
# Holds the PVC's own uid, so that a restored or recreated PVC does not count as downloaded.
FILLED = "modelyard.dev/filled"
CONFIG = "modelyard.dev/config"
# On a workload: the comma-separated names of the ModelImports that it runs.
IMPORTS = "modelyard.dev/imports"
HANDOVER = "modelyard.dev/handover"
# On a workload whose quota has capacity again. The edit makes its ReplicaSet retry at once.
RETRY = "modelyard.dev/retry"
# On a workload: the template of its pods that copy, as JSON. The spec that it came from may have changed.
COPYING_TEMPLATE = "modelyard.dev/copying-template"
# On a pod: the comma-separated PVCs whose files it copies to its node, in place of mounting them.
COPIES = "modelyard.dev/copies"
# On a Job: a hash of its placement. On an EndpointSlice: a hash of its endpoints.
PLACEMENT = "modelyard.dev/site"

# On a ModelImport, for as long as a workload runs it.
FINALIZER = "modelyard.dev/in-use"
# The name of the port at which an importer serves its progress.
PROGRESS_PORT = "progress"
# The name of the port at which a Job serves a volume's files.
FILES_PORT_NAME = "files"
# The name of the port at which a server reports on its callers, adapters and checks. No Service exposes it.
METRICS_PORT_NAME = "metrics"
