"""The apiVersion, kind and metadata that wrap the spec of every child object."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from modelyard.resources.envelope import Resource
from modelyard.resources.schema import Json
from modelyard_common.labels import MANAGED_BY, MANAGER, MODEL
from modelyard_operator.manifests.names import label_value
from modelyard_operator.observed.identity import Identity
from modelyard_operator.observed.kinds import Kind

# Several deployments may share an object of these kinds, and Kubernetes allows only one controller.
SHARED = (Kind.WORKLOAD, Kind.BUDGET, Kind.POLICY, Kind.CLAIM_TEMPLATE, Kind.SETTINGS)


def model_labels(model: str) -> dict[str, str]:
    return {MANAGED_BY: MANAGER, MODEL: label_value(model)}


def reference(owner: Resource | Identity) -> Json:
    if isinstance(owner, Identity):
        return {
            "apiVersion": owner.kind.api_version,
            "kind": owner.kind.title,
            "name": owner.name,
            "uid": owner.uid,
        }
    return {
        "apiVersion": owner.api_version,
        "kind": owner.kind,
        "name": owner.metadata.name,
        "uid": owner.metadata.uid,
    }


@dataclass(frozen=True)
class Manifest:
    kind: Kind
    name: str
    owners: Iterable[Resource | Identity]
    labels: Mapping[str, str]
    spec: Json
    annotations: Mapping[str, str] = field(default_factory=dict)

    def to_json(self) -> Json:
        first, *others = map(reference, self.owners)
        role = {} if self.kind in SHARED else {"controller": True}
        metadata = {
            "name": self.name,
            "labels": dict(self.labels),
            "ownerReferences": [first | role, *others],
            **({"annotations": dict(self.annotations)} if self.annotations else {}),
        }
        return {
            "apiVersion": self.kind.api_version,
            "kind": self.kind.title,
            "metadata": metadata,
            **(self.spec if self.kind in (Kind.SLICE, Kind.REVISION, Kind.SETTINGS) else {"spec": self.spec}),
        }
