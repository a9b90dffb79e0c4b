"""The ConfigMaps with the settings that a model's pods follow as they run, so that a change restarts none."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from modelyard import ModelDeployment
from modelyard.resources.schema import Schema
from modelyard_common.labels import CONTENT, MANAGED_BY, MANAGER, WORKLOAD
from modelyard_common.served import Served
from modelyard_operator.manifests.envelope import Manifest
from modelyard_operator.manifests.names import derived_name, digest
from modelyard_operator.manifests.pods import Mount
from modelyard_operator.observed.children import SERVED_ENTRY, SETTINGS_VOLUME
from modelyard_operator.observed.kinds import Kind

FOLDER, SERVED_FOLDER = f"/etc/{SETTINGS_VOLUME}", "/etc/modelyard-served"
LIMITS_FILE, TRUST_FILE = f"{FOLDER}/limits.json", f"{FOLDER}/trust.json"
SERVED_FILE = f"{SERVED_FOLDER}/{SERVED_ENTRY}"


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


def served_mount(workload: str) -> Mount:
    """Every pod has this, so that a first check restarts none. Most workloads have no such ConfigMap."""
    return Mount(SERVED_FOLDER, {"configMap": {"name": workload, "optional": True}})


def served_config_map(workload: str, owners: Sequence[ModelDeployment], served: Served) -> Manifest:
    own = served.model_copy(update={"id": digest(served.to_json())})
    manifest = settings_config_map(workload, owners, {SERVED_FILE: own})
    return replace(manifest, labels={**manifest.labels, WORKLOAD: workload})
