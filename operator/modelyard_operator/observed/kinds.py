"""The kinds of object that the operator watches."""

from enum import Enum

from modelyard.resources.envelope import API_VERSION
from modelyard_operator.observed.labels import MANAGED_BY, MANAGER


class Kind(Enum):
    IMPORT = API_VERSION, "ModelImport", "modelimports"
    DEPLOYMENT = API_VERSION, "ModelDeployment", "modeldeployments"
    JOB = "batch/v1", "Job", "jobs"
    CLAIM = "v1", "PersistentVolumeClaim", "persistentvolumeclaims"
    WORKLOAD = "apps/v1", "Deployment", "deployments"
    SERVICE = "v1", "Service", "services"
    POD = "v1", "Pod", "pods"
    NODE = "v1", "Node", "nodes"

    def __init__(self, api_version: str, title: str, plural: str) -> None:
        self.api_version, self.title, self.plural = api_version, title, plural

    @property
    def selector(self) -> str | None:
        """Filters on the server, so that other people's pods are never sent to us."""
        return None if self in (Kind.IMPORT, Kind.DEPLOYMENT, Kind.NODE) else f"{MANAGED_BY}={MANAGER}"
