"""What the steps of planning return."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from datetime import datetime
from typing import Self, TypeVar

from modelyard import ModelImport
from modelyard.resources.envelope import Status
from modelyard.resources.manifest import AnyKind
from modelyard.resources.reasons import Reason
from modelyard_operator.manifests.envelope import Manifest
from modelyard_operator.observed.identity import Identity


@dataclass(frozen=True)
class ReadyCondition:
    """The reason and the message of a Ready condition."""

    reason: Reason
    message: str
    # The bytes downloaded so far, during a download.
    done_bytes: int | None = None

    @classmethod
    def with_fix(cls, reason: Reason, cause: str = "") -> Self:
        return cls(reason, f"{cause} {reason.meaning}".strip())


@dataclass(frozen=True)
class Plan:
    """The writes that a reconcile should make. Each step returns a partial Plan, and these are added up."""

    objects: Sequence[Manifest] = ()
    # Children that stay as they are. Any other that is not among `objects` is deleted.
    kept: Sequence[Identity] = ()
    # The kept workloads that get a new replica count, by name.
    resizes: Sequence[tuple[str, int]] = ()
    # The pods whose settings have changed, with the hash of those.
    refreshes: Sequence[tuple[Identity, str]] = ()
    # The ModelImports whose finalizers must change, with the new list.
    finalizers: Sequence[tuple[ModelImport, list[str]]] = ()
    # Written just before the statuses, so that no spec is Ready without being in its history.
    revisions: Sequence[Manifest] = ()
    statuses: Sequence[tuple[AnyKind, Status]] = ()
    deletions: Sequence[Identity] = ()
    # The times at which to plan again, even if nothing in the cluster changes.
    deadlines: Sequence[datetime] = ()

    @classmethod
    def of(cls, parts: Iterable["Plan"]) -> "Plan":
        every = list(parts)
        return cls(*([item for part in every for item in getattr(part, one.name)] for one in fields(cls)))

    def __add__(self, other: "Plan") -> "Plan":
        return Plan.of((self, other))


Value = TypeVar("Value")
# A step's result for the later steps, and its part of the plan.
StepResult = tuple[Value, Plan]
