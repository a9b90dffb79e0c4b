"""The PersistentVolumeClaims for a model's downloaded files and for a workload's compile cache."""

from collections.abc import Sequence
from dataclasses import dataclass

from modelyard import ModelDeployment, ModelImport
from modelyard.resources.model_import import Storage
from modelyard_common.labels import CONTENT, FILLED
from modelyard_operator.manifests.envelope import Manifest, model_labels
from modelyard_operator.observed.kinds import Kind
from modelyard_operator.settings import CompileCache


@dataclass(frozen=True)
class ClaimSpec:
    model: ModelImport
    # The deployments that use the PVC. They own it too, so it is not garbage collected while they exist.
    users: Sequence[ModelDeployment]
    content: str


def claim(wanted: ClaimSpec, name: str, size: str, filled_uid: str | None = None) -> Manifest:
    storage = wanted.model.spec.storage or Storage()
    spec = {
        "accessModes": storage.access_modes,
        "resources": {"requests": {"storage": size}},
        **({"storageClassName": storage.storage_class_name} if storage.storage_class_name else {}),
    }
    labels = {**model_labels(wanted.model.metadata.name), CONTENT: wanted.content}
    annotations = {FILLED: filled_uid} if filled_uid else {}
    return Manifest(Kind.CLAIM, name, [wanted.model, *wanted.users], labels, spec, annotations)


def cache_claim(name: str, model: str, owners: Sequence[ModelDeployment], cache: CompileCache) -> Manifest:
    spec = {
        "accessModes": ["ReadWriteMany"],
        "resources": {"requests": {"storage": cache.size}},
        "storageClassName": cache.storage_class_name,
    }
    return Manifest(Kind.CLAIM, name, owners, {**model_labels(model), CONTENT: "compile-cache"}, spec)
