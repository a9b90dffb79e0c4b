"""The interface between the routes and an engine. Token ids cross it, and text does not."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

from modelyard.resources.schema import Json
from modelyard.wire.complete import FinishReason
from modelyard.wire.sampling import Sampling
from modelyard_serving.media.images import ImageFile


class GrammarMatcher(Protocol):
    """Tracks one reply's position in a grammar, for structured output."""

    grammar: str

    @property
    def is_slow(self) -> bool:
        """Its masks take so long that they are computed beside the steps."""

    def prepare(self) -> bool:
        """Begins the next mask, and tells whether `allowed` has it."""

    def allowed(self) -> bytes:
        """The token mask: 0 for each token that cannot come next. Raises BadRequestError at a dead end."""

    def accept(self, token: int) -> None: ...


@dataclass(frozen=True)
class ImageInputs:
    """A prompt's images, as the vision encoder prepared them. Subclasses hold the tensors."""

    # What the prefix cache hashes: the prompt, with image tokens replaced by numbers from the image's hash.
    hash_ids: Sequence[int]

    def matter_at(self, position: int) -> bool:
        """Whether a step from that position on needs more than its tokens."""
        return True


@dataclass(frozen=True)
class Prompt:
    tokens: list[int]
    images: ImageInputs | None = None


@dataclass(frozen=True)
class EngineRequest:
    prompt: Sequence[int]
    # With 0, the request is a prefill only, and its one output has no token.
    max_new_tokens: int
    sampling: Sampling
    stop_tokens: frozenset[int]
    adapter: str | None = None
    images: ImageInputs | None = None
    matcher: GrammarMatcher | None = None
    # When set, each new token has its logprob, and those of this many top tokens.
    top_logprobs: int | None = None
    # Asks for the logprobs of the prompt's tokens from this position on. The first token has none.
    prompt_logprobs_from: int | None = None
    # Asks for the last hidden state of the prompt's last token.
    wants_hidden_state: bool = False
    # Other requests start with this many of the same tokens, so a partial block is worth sharing too.
    shared_prefix_tokens: int = 0
    # Callers take turns, and share the engine evenly when it is full.
    caller: str = ""
    # Requests share the prefix cache only with those that have the same.
    cache_salt: str | None = None


@dataclass(frozen=True, slots=True)
class TokenScore:
    token: int
    logprob: float
    top_logprobs: Sequence[tuple[int, float]]


# Not frozen, since one is made for each token and a frozen one takes five times as long.
@dataclass(slots=True)
class EngineOutput:
    token: int | None
    finish: FinishReason | None
    cached_tokens: int
    score: TokenScore | None = None
    # These two come with the first output.
    prompt_logprobs: Sequence[TokenScore] = ()
    hidden_state: Sequence[float] = ()
    # When the request left the queue, by the monotonic clock, if the engine tells.
    started_at: float | None = None


# Gets each output of a request, up to a finish or an error, on the event loop that submitted it.
Listener = Callable[[EngineOutput | Exception], None]


class RequestHandle(Protocol):
    """A request that an engine has taken. Use it on the event loop."""

    def cancel(self) -> None:
        """The listener gets nothing more."""

    def pause(self) -> None:
        """Nobody reads its outputs. A few more may come, and then none, or an error, until `resume`."""

    def resume(self) -> None: ...

    def has_started(self) -> bool:
        """Whether the engine has begun on its prompt."""

    def cached_tokens(self) -> int:
        """As far as the engine has told. Outputs have the same number."""


class VisionEncoder(Protocol):
    """Turns a prompt's images into tokens and embeddings."""

    chat_template: str | dict[str, str] | None

    async def expand(self, tokens: list[int], files: Sequence[ImageFile]) -> list[int]:
        """Replaces the chat template's placeholder for each image with that image's tokens."""

    async def encode(self, tokens: list[int], files: Sequence[ImageFile], adapter: str | None) -> Prompt:
        """Does what `expand` does, and also prepares the images for the engine."""


class Engine(Protocol):
    max_total_tokens: int
    max_num_seqs: int
    vocabulary_size: int
    eos_tokens: frozenset[int]
    vision_encoder: VisionEncoder | None

    def check(self, request: EngineRequest) -> None:
        """Raises UnsupportedError if it asks for something that this engine lacks."""

    def submit(self, request: EngineRequest, listener: Listener) -> RequestHandle: ...

    def request_counts(self) -> tuple[int, int]:
        """How many requests are running, and how many are waiting."""

    def kv_cache_usage(self) -> float:
        """From 0 to 1."""

    def describe(self) -> Json: ...

    def problem(self) -> str | None: ...


def eos_tokens(*configs: object) -> frozenset[int]:
    """Collects the EOS tokens of transformers' configs, each of which may name none, one or a list."""
    named = (getattr(config, "eos_token_id", None) for config in configs)
    listed = (ends if isinstance(ends, list) else [ends] for ends in named)
    return frozenset(token for ends in listed for token in ends if token is not None)
