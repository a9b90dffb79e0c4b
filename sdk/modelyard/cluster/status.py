"""A summary of a resource's status: phase, reason, message and URL."""

from dataclasses import dataclass, field
from typing import Self

from modelyard import ModelImport
from modelyard.resources.manifest import AnyKind
from modelyard.resources.reasons import Phase, Reason

UNSEEN = "The operator has not seen this spec yet. If that lasts, run: modelyard doctor"


@dataclass(frozen=True)
class ResourceStatus:
    kind: str
    name: str
    phase: Phase
    # The reason and message of the Ready condition. The reason is empty until the operator sees the spec.
    reason: str
    message: str
    url: str | None
    task: str | None
    # A download's progress, such as 42%.
    progress: str | None
    resource: AnyKind = field(repr=False, compare=False)

    @classmethod
    def of(cls, resource: AnyKind, model: ModelImport | None = None) -> Self:
        """`model` is the ModelDeployment's import, and must have been read before the deployment."""
        status, model = resource.status, resource if isinstance(resource, ModelImport) else model
        ready = status.condition("Ready") if status else None
        # The operator writes an import's status after its deployments', so those are current once it is.
        is_current = all(
            one.status and one.status.observed_generation == one.metadata.generation
            for one in (resource, model)
            if one
        )
        seen = (
            (status.phase, ready.reason, ready.message)
            if is_current and status and status.phase and ready
            else None
        )
        found = model.status if model else None
        # The deployment may have been read just after its import finished, so the progress may be stale.
        is_importing = seen is not None and seen[0] in (Phase.PENDING, Phase.IMPORTING)
        return cls(
            resource.kind,
            resource.metadata.name,
            *(seen or (Phase.PENDING, "", UNSEEN)),
            url=getattr(status, "url", None),
            task=found.task if found else getattr(status, "task", None),
            progress=found.progress if found and is_importing and found.phase is not Phase.READY else None,
            resource=resource,
        )

    @property
    def ready(self) -> bool:
        return self.phase is Phase.READY

    @property
    def is_final(self) -> bool:
        """Whether further waiting is useless. Pending is not final, since a node or a volume may appear."""
        return self.phase in (Phase.READY, Phase.FAILED, Phase.STOPPED, Phase.TERMINATING)

    def __str__(self) -> str:
        stage, message = self.reason or self.phase, self.message
        if stage == Reason.WAITING_FOR_IMPORT:
            stage, message = Phase.IMPORTING, message.partition(": ")[2]
        return f"{stage}: {message}" + (f" {self.progress}" if self.progress else "")
