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
        """Drafts take only the rows that a step computes while it waits for the weights anyway."""
        running, has_queue = scheduler.running, any(not one.paused for one in scheduler.waiting)
        if has_queue or any(one.num_computed_tokens + 1 < len(one.tokens) for one in running):
            return
        spare = self._rows - len(running)
        for sequence in running:
            # An image's placeholder is no token that the model could be given alone.
            if spare > 0 and not (sequence.draft_tokens or sequence.request.images):
                sequence.draft_tokens = self._propose(sequence, min(spare, self._tokens))
            spare -= len(sequence.draft_tokens)

    def before_running(self, chunks: list[Chunk]) -> list[Chunk]:
        """May put other draft tokens into the places that the scheduler has found."""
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
        """The KV cache has been cleared."""

    def describe(self) -> Json:
        return {"method": self.method, "drafted_tokens": self._drafted, "accepted_tokens": self._accepted}
