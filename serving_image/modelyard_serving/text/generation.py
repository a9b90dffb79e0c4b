"""The interface between the routes and an engine. No text crosses it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

from modelyard.resources.schema import Json
from modelyard.wire.complete import FinishReason
from modelyard.wire.sampling import Sampling
from modelyard_serving.errors import QueueFullError
from modelyard_serving.pictures.decoding import PictureFile

MOST_WAITING = 256


class Guide(Protocol):
    """Follows one reply through a grammar."""

    grammar: str

    def allowed(self) -> bytes:
        """A byte for each token, which is 0 if it cannot come next. Raises BadRequestError when stuck."""

    def accept(self, token: int) -> None: ...


@dataclass(frozen=True)
class Pictures:
    """What a Sight made of a prompt's pictures. The engine's own subclasses hold the tensors."""

    # The prompt's tokens, with a picture's replaced by negative numbers from its hash.
    identity: Sequence[int]


@dataclass(frozen=True)
class Prompt:
    tokens: list[int]
    pictures: Pictures | None = None


@dataclass(frozen=True)
class Generation:
    prompt: Sequence[int]
    # With 0, the only step has no token.
    max_new_tokens: int
    sampling: Sampling
    stop_tokens: frozenset[int]
    adapter: str | None = None
    pictures: Pictures | None = None
    guide: Guide | None = None
    # When set, each new token is scored, and so are this many of the likeliest in its place.
    alternatives: int | None = None
    # The prompt's tokens from this one on are scored too. The very first cannot be.
    scored_from: int | None = None
    # Asks for the last hidden state of the prompt's last token.
    wants_state: bool = False
    # Other generations begin with this many of the same tokens, and none of their outputs is needed.
    shared_tokens: int = 0


@dataclass(frozen=True, slots=True)
class Score:
    token: int
    logprob: float
    alternatives: Sequence[tuple[int, float]]


@dataclass(frozen=True, slots=True)
class Step:
    token: int | None
    finish: FinishReason | None
    cached_tokens: int
    score: Score | None = None
    # These two come with the first step.
    prompt_scores: Sequence[Score] = ()
    state: Sequence[float] = ()


# Called on the event loop that submitted the generation, up to a step that finishes or an error.
Listener = Callable[[Step | Exception], None]
Cancel = Callable[[], None]


class Sight(Protocol):
    """The part of a model that reads pictures."""

    chat_template: str | dict[str, str] | None

    async def expand(self, tokens: list[int], files: Sequence[PictureFile]) -> list[int]:
        """Replaces the chat template's mark for each picture with the tokens that stand for it."""

    async def look(self, tokens: list[int], files: Sequence[PictureFile], adapter: str | None) -> Prompt:
        """Expands, and makes the pictures ready for a generation."""


class Engine(Protocol):
    max_total_tokens: int
    most_running: int
    vocabulary_size: int
    end_tokens: frozenset[int]
    sight: Sight | None

    def check(self, generation: Generation) -> None:
        """Raises UnsupportedError if it asks for something that this engine lacks."""

    def submit(self, generation: Generation, listener: Listener) -> Cancel: ...

    def load(self) -> tuple[int, int]:
        """How many generations run, and how many wait."""

    def describe(self) -> Json: ...

    def problem(self) -> str | None: ...


def check_queue(engine: Engine, arriving: int) -> None:
    """Counts both kinds, since in a burst every request waits for a moment."""
    if (count := sum(engine.load())) + arriving > engine.most_running + MOST_WAITING:
        raise QueueFullError(f"{count} requests are running or waiting. Try again shortly, or add replicas.")


def end_tokens(*configs: object) -> frozenset[int]:
    """Each of transformers' configs may name none, one or a list."""
    named = (getattr(config, "eos_token_id", None) for config in configs)
    listed = (ends if isinstance(ends, list) else [ends] for ends in named)
    return frozenset(token for ends in listed for token in ends if token is not None)
