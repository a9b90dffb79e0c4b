"""The interface between the routes and an engine. Only token ids cross it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

from modelyard.resources.schema import Json
from modelyard.wire.complete import FinishReason
from modelyard.wire.sampling import Sampling
from modelyard_serving.errors import QueueFullError

MOST_WAITING = 256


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
    most_running: int
    vocabulary_size: int
    end_tokens: frozenset[int]

    def submit(self, generation: Generation, listener: Listener) -> Cancel:
        """Raises QueueFullError when too many wait."""

    def load(self) -> tuple[int, int]:
        """How many generations run, and how many wait."""

    def describe(self) -> Json: ...

    def problem(self) -> str | None: ...


def check_queue(engine: Engine) -> None:
    """Counts both kinds, since in a burst every request waits for a moment."""
    if (count := sum(engine.load())) >= engine.most_running + MOST_WAITING:
        raise QueueFullError(f"{count} requests are running or waiting. Try again shortly, or add replicas.")


def end_tokens(*configs: object) -> frozenset[int]:
    """Each of transformers' configs may name none, one or a list."""
    named = (getattr(config, "eos_token_id", None) for config in configs)
    listed = (ends if isinstance(ends, list) else [ends] for ends in named)
    return frozenset(token for ends in listed for token in ends if token is not None)
