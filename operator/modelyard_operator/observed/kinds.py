"""The kinds of object that the operator watches."""

from enum import Enum

from modelyard.resources.envelope import API_VERSION, GROUP
from modelyard_common.labels import GATEWAY, OURS, SLICE_MANAGER, USAGE_OF


class Kind(Enum):
    IMPORT = API_VERSION, "ModelImport", "modelimports"
    DEPLOYMENT = API_VERSION, "ModelDeployment", "modeldeployments"
    ROUTE = API_VERSION, "ModelRoute", "modelroutes"
    CALLER = API_VERSION, "ModelCaller", "modelcallers"
    JOB = "batch/v1", "Job", "jobs", OURS
    # Users' PVCs are watched too, since their access modes decide where a pod can run.
    CLAIM = "v1", "PersistentVolumeClaim", "persistentvolumeclaims"
    WORKLOAD = "apps/v1", "Deployment", "deployments", OURS
    SERVICE = "v1", "Service", "services", OURS
    POD = "v1", "Pod", "pods", OURS
    SLICE = "discovery.k8s.io/v1", "EndpointSlice", "endpointslices", f"{OURS},{SLICE_MANAGER}={GROUP}"
    BUDGET = "policy/v1", "PodDisruptionBudget", "poddisruptionbudgets", OURS
    # Users' policies are watched too, so that ours never open what theirs have closed.
    POLICY = "networking.k8s.io/v1", "NetworkPolicy", "networkpolicies"
    SETTINGS = "v1", "ConfigMap", "configmaps", OURS
    REVISION = "apps/v1", "ControllerRevision", "controllerrevisions", OURS
    CLAIM_TEMPLATE = "resource.k8s.io/v1", "ResourceClaimTemplate", "resourceclaimtemplates", OURS
    DEVICE_SLICE = "resource.k8s.io/v1", "ResourceSlice", "resourceslices"
    GATEWAY = "v1", "Pod", "pods", GATEWAY
    USAGE = "v1", "ConfigMap", "configmaps", USAGE_OF
    NAMESPACE = "v1", "Namespace", "namespaces"
    NODE = "v1", "Node", "nodes"
    WARNING = "v1", "Event", "events", None, "type=Warning"

    def __init__(
        self, api_version: str, title: str, plural: str, labels: str | None = None, fields: str | None = None
    ) -> None:
        self.api_version, self.title, self.plural = api_version, title, plural
        # The API server applies these selectors, so that the operator never receives other people's pods.
        self.label_selector, self.field_selector = labels, fields

    @property
    def selector(self) -> tuple[str, str, str]:
        """The kind's group, version and plural, as kopf takes them."""
        group, _, version = self.api_version.rpartition("/")
        return group, version, self.plural


RESOURCES = (Kind.IMPORT, Kind.DEPLOYMENT, Kind.ROUTE, Kind.CALLER)
# These are watched in the gateway's namespace.
OF_GATEWAY = (Kind.GATEWAY, Kind.USAGE)
CLUSTER_WIDE = (Kind.NODE, Kind.NAMESPACE, Kind.DEVICE_SLICE)
# These kinds exist only in Kubernetes 1.34 and later.
OPTIONAL = (Kind.CLAIM_TEMPLATE, Kind.DEVICE_SLICE)
