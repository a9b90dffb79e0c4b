"""The ConfigMap that holds a deployment's rate limits, so that changing them restarts no pod."""

from modelyard import ModelDeployment
from modelyard_common.labels import MANAGED_BY, MANAGER
from modelyard_common.launch import ReplicaLimits
from modelyard_operator.manifests.envelope import Manifest
from modelyard_operator.manifests.names import derived_name, digest
from modelyard_operator.manifests.pods import Mount
from modelyard_operator.observed.kinds import Kind

FOLDER, ENTRY = "/etc/modelyard-limits", "limits.json"
LIMITS_FILE = f"{FOLDER}/{ENTRY}"


def limits_name(deployment: ModelDeployment) -> str:
    return derived_name(deployment.metadata.name, f"limits-{digest(deployment.metadata.name)}")


def limits_mount(deployment: ModelDeployment) -> Mount:
    return Mount(FOLDER, {"configMap": {"name": limits_name(deployment)}})


def limits_config_map(deployment: ModelDeployment, limits: ReplicaLimits) -> Manifest:
    content = {"data": {ENTRY: limits.model_dump_json(exclude_none=True)}}
    return Manifest(Kind.LIMITS, limits_name(deployment), [deployment], {MANAGED_BY: MANAGER}, content)
