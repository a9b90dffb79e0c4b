"""The interface between the routes and an engine. Only token ids cross it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

from modelyard.resources.schema import Json
from modelyard.wire.complete import FinishReason
from modelyard.wire.sampling import Sampling


@dataclass(frozen=True)
class Generation:
    prompt: Sequence[int]
    max_new_tokens: int
    sampling: Sampling
    stop_tokens: frozenset[int]


@dataclass(frozen=True, slots=True)
class Step:
    token: int
    finish: FinishReason | None
    cached_tokens: int


# Called on the event loop that submitted the generation, up to a step that finishes or an error.
Listener = Callable[[Step | Exception], None]
Cancel = Callable[[], None]


class Engine(Protocol):
    max_total_tokens: int
    vocabulary_size: int
    end_tokens: frozenset[int]

    def submit(self, generation: Generation, listener: Listener) -> Cancel:
        """Raises QueueFullError when too many wait."""

    def load(self) -> tuple[int, int]:
        """How many generations run, and how many wait."""

    def describe(self) -> Json: ...

    def problem(self) -> str | None: ...
