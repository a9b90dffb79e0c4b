"""What planning gives."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Self

from modelyard import ModelDeployment, ModelImport
from modelyard.resources.envelope import Status
from modelyard.resources.reasons import Reason
from modelyard_operator.manifests.envelope import Manifest
from modelyard_operator.observed.identity import Identity
from modelyard_operator.observed.kinds import Kind


@dataclass(frozen=True)
class Verdict:
    reason: Reason
    message: str
    # Of a download.
    done_bytes: int | None = None

    @classmethod
    def with_fix(cls, reason: Reason, cause: str = "") -> Self:
        return cls(reason, f"{cause} {reason.meaning}".strip())


@dataclass
class Plan:
    objects: list[Manifest] = field(default_factory=list)
    # Children that stay as they are. Any other that is not among `objects` is deleted.
    kept: set[tuple[Kind, str]] = field(default_factory=set)
    # New replica counts for kept workloads.
    resizes: dict[str, int] = field(default_factory=dict)
    # The ModelImports whose finalizers must change, with the new list.
    finalizers: list[tuple[ModelImport, list[str]]] = field(default_factory=list)
    deletions: list[Identity] = field(default_factory=list)
    statuses: list[tuple[ModelImport | ModelDeployment, Status]] = field(default_factory=list)
    # When the plan will be another, though nothing else changes.
    expires: datetime | None = None

    def keep(self, child: Identity) -> None:
        self.kept.add((child.kind, child.name))

    def has_passed(self, deadline: datetime, now: datetime) -> bool:
        if now < deadline:
            self.expires = min(deadline, self.expires or deadline)
        return now >= deadline
