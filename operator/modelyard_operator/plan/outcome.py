"""What planning gives."""

from dataclasses import dataclass, field

from modelyard import ModelDeployment, ModelImport
from modelyard.resources.envelope import Status
from modelyard.resources.reasons import Reason
from modelyard_operator.manifests.envelope import Manifest
from modelyard_operator.observed.children import Identity
from modelyard_operator.observed.kinds import Kind


@dataclass(frozen=True)
class Verdict:
    reason: Reason
    message: str


@dataclass
class Plan:
    objects: list[Manifest] = field(default_factory=list)
    # Children that stay as they are. Any other that is not among `objects` is deleted.
    kept: set[tuple[Kind, str]] = field(default_factory=set)
    deletions: list[Identity] = field(default_factory=list)
    statuses: list[tuple[ModelImport | ModelDeployment, Status]] = field(default_factory=list)

    def keep(self, child: Identity) -> None:
        self.kept.add((child.kind, child.name))
