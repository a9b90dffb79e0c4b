"""What kopf passes to every handler as `memo`. kopf makes a shallow copy for each object."""

from dataclasses import dataclass, field

from modelyard_operator.runtime.controller import Controller
from modelyard_operator.runtime.events import Announcement
from modelyard_operator.runtime.kopf_session import Sessions
from modelyard_operator.runtime.kopf_storage import GenerationDiffBase, MemoryProgress


@dataclass(slots=True)
class Memo:
    controller: Controller
    sessions: Sessions
    diffbase: GenerationDiffBase = field(default_factory=GenerationDiffBase)
    progress: MemoryProgress = field(default_factory=MemoryProgress)
    # The reason of this object's Ready condition. Empty if it has none, and None until the object is seen.
    ready_reason: str | None = None
    announced: frozenset[Announcement] | None = None
