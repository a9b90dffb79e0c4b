"""The claim that a download goes into."""

from modelyard import ModelImport
from modelyard.resources.model_import import Storage
from modelyard_operator.manifests.envelope import Manifest, model_labels
from modelyard_operator.observed.kinds import Kind
from modelyard_operator.observed.labels import CONTENT, FILLED


def claim(model: ModelImport, name: str, content: str, size: str, filled_uid: str | None) -> Manifest:
    storage = model.spec.storage or Storage()
    spec = {
        "accessModes": storage.access_modes,
        "resources": {"requests": {"storage": size}},
        **({"storageClassName": storage.storage_class_name} if storage.storage_class_name else {}),
    }
    labels = {**model_labels(model.metadata.name), CONTENT: content}
    return Manifest(Kind.CLAIM, name, [model], labels, spec, {FILLED: filled_uid} if filled_uid else {})
