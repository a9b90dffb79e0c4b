"""What all kinds of speculation share: how many draft tokens a step gets, and the counts."""

from abc import ABC, abstractmethod
from typing import ClassVar

from modelyard.resources.schema import Json
from modelyard_serving.engines.builtin.scheduler import Chunk, Scheduler
from modelyard_serving.engines.sequence import Sequence


class Proposer(ABC):
    method: ClassVar[str]

    def __init__(self, tokens: int, memory_bound_rows: int) -> None:
        self._tokens, self._rows = tokens, max(memory_bound_rows, tokens + 1)
        self._drafted = self._accepted = 0

    @abstractmethod
    def _propose(self, sequence: Sequence, most: int) -> list[int]: ...

    def before_scheduling(self, scheduler: Scheduler) -> None:
        """Proposes drafts, but only for the spare rows of a step that is memory-bound anyway."""
        running, has_queue = scheduler.running, any(not one.paused for one in scheduler.waiting)
        if has_queue or any(one.num_computed_tokens + 1 < len(one.tokens) for one in running):
            return
        spare = self._rows - len(running)
        for sequence in running:
            # No drafts for a sequence with images, since a draft could be an image placeholder token.
            if spare > 0 and not (sequence.draft_tokens or sequence.request.images):
                sequence.draft_tokens = self._propose(sequence, min(spare, self._tokens))
            spare -= len(sequence.draft_tokens)

    def before_running(self, chunks: list[Chunk]) -> list[Chunk]:
        """Lets a subclass replace the placeholder draft tokens, now that they are scheduled."""
        return chunks

    def after_sampling(self, chunks: list[Chunk]) -> None:
        for chunk in chunks:
            if drafted := len(chunk.draft_tokens):
                new_tokens = len(chunk.sequence.tokens) - (chunk.end - drafted)
                self._count(chunk.sequence, drafted, max(0, new_tokens - 1))

    def _count(self, sequence: Sequence, drafted: int, accepted: int) -> None:
        self._drafted += drafted
        self._accepted += accepted

    def wipe(self) -> None:  # noqa: B027
        """Called after the main KV cache is cleared, so that a subclass can clear its own."""

    def describe(self) -> Json:
        return {"method": self.method, "drafted_tokens": self._drafted, "accepted_tokens": self._accepted}
