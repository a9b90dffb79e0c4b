"""The ConfigMap with the settings that a model's pods follow as they run, so that a change restarts none."""

from collections.abc import Mapping, Sequence

from modelyard import ModelDeployment
from modelyard.resources.schema import Schema
from modelyard_common.labels import CONTENT, MANAGED_BY, MANAGER
from modelyard_operator.manifests.envelope import Manifest
from modelyard_operator.manifests.names import derived_name, digest
from modelyard_operator.manifests.pods import Mount
from modelyard_operator.observed.kinds import Kind

FOLDER = "/etc/modelyard-settings"
LIMITS_FILE, TRUST_FILE = f"{FOLDER}/limits.json", f"{FOLDER}/trust.json"


def settings_name(deployment: ModelDeployment) -> str | None:
    """A deployment with settings of its own has its own ConfigMap, and so its own workload."""
    name, spec = deployment.metadata.name, deployment.spec
    if spec.limits:
        return derived_name(name, f"settings-{digest(name)}")
    return derived_name(spec.model_ref, f"trust-{digest(spec.model_ref)}") if spec.require_caller else None


def settings_mounts(deployment: ModelDeployment) -> list[Mount]:
    return [Mount(FOLDER, {"configMap": {"name": name}})] if (name := settings_name(deployment)) else []


def settings_config_map(
    name: str, owners: Sequence[ModelDeployment], files: Mapping[str, Schema]
) -> Manifest:
    data = {path.rpartition("/")[2]: one.model_dump_json(exclude_none=True) for path, one in files.items()}
    return Manifest(Kind.SETTINGS, name, owners, {MANAGED_BY: MANAGER, CONTENT: digest(data)}, {"data": data})
