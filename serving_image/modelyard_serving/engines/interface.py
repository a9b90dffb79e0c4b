"""The interface between the routes and an engine. Token ids cross it, and text does not."""

from collections.abc import Callable, Sequence
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass
from typing import Protocol

from modelyard.resources.schema import Json
from modelyard.wire.complete import FinishReason
from modelyard.wire.sampling import Sampling
from modelyard_common.launch import ServedAdapter
from modelyard_serving.media.images import ImageFile

PROBE_TOKENS, PROBE_LOGPROBS = (0, 1, 2), 5


class GrammarMatcher(Protocol):
    """Tracks one reply's position in a grammar, for structured output."""

    grammar: str

    @property
    def is_slow(self) -> bool:
        """Whether the masks take so long that they are computed in the background."""

    def prepare(self) -> bool:
        """Starts computing the next token mask, and returns whether `allowed` has it ready."""

    def allowed(self) -> bytes:
        """The token mask: 0 for each token that cannot come next. Raises BadRequestError at a dead end."""

    def accept(self, token: int) -> None: ...


@dataclass(frozen=True)
class ImageInputs:
    """A prompt's images, as the vision encoder prepared them. Subclasses hold the tensors."""

    # What the prefix cache hashes: the prompt, with image tokens replaced by numbers from the image's hash.
    hash_ids: Sequence[int]

    def matter_at(self, position: int) -> bool:
        """Whether a step from this position on needs image inputs as well as its tokens."""
        return True


@dataclass(frozen=True)
class Prompt:
    tokens: list[int]
    images: ImageInputs | None = None


@dataclass(frozen=True)
class EngineRequest:
    prompt: Sequence[int]
    # With 0, the request only prefills, and its one output has no token.
    max_new_tokens: int
    sampling: Sampling
    stop_tokens: frozenset[int]
    # The key under which the engine has loaded the adapter.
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
    # The caller's name. Callers take turns, and share the engine evenly when it is full.
    caller: str = ""
    # A higher one goes first. With FLEX_PRIORITY, the request runs only while no other does.
    priority: int = 0
    # Requests share the prefix cache only if they have the same salt.
    cache_salt: str | None = None
    # The start of the reply, if another pod has made it. The matcher has accepted these tokens.
    output_tokens: Sequence[int] = ()


@dataclass(frozen=True, slots=True)
class TokenScore:
    token: int
    logprob: float
    top_logprobs: Sequence[tuple[int, float]]


# Not frozen, since one is created for each token and a frozen dataclass takes five times as long.
@dataclass(slots=True)
class EngineOutput:
    token: int | None
    finish: FinishReason | None
    cached_tokens: int
    score: TokenScore | None = None
    # Only the first output has these two fields.
    prompt_logprobs: Sequence[TokenScore] = ()
    hidden_state: Sequence[float] = ()
    # When the request left the queue, by the monotonic clock, if the engine reports that.
    started_at: float | None = None


# Gets each output of a request, up to a finish or an error, on the event loop that submitted it.
Listener = Callable[[EngineOutput | Exception], None]


class RequestHandle(Protocol):
    """A request that an engine has accepted. Call its methods only on the event loop."""

    def cancel(self) -> None:
        """Aborts the request. The listener gets no further output."""

    def pause(self) -> None:
        """Stops generating while nobody reads. A few more outputs, or an error, may come before `resume`."""

    def resume(self) -> None: ...

    def has_started(self) -> bool:
        """Whether the engine has started to prefill the prompt."""

    def cached_tokens(self) -> int:
        """The prompt tokens that came from the prefix cache, as far as the engine has reported them."""


class VisionEncoder(Protocol):
    """Turns a prompt's images into tokens and embeddings."""

    chat_template: str | dict[str, str] | None

    async def expand(self, tokens: list[int], files: Sequence[ImageFile]) -> list[int]:
        """Replaces the chat template's placeholder for each image with that image's tokens."""

    async def encode(self, tokens: list[int], files: Sequence[ImageFile], adapter: str | None) -> Prompt:
        """Does what `expand` does, and also prepares the images for the engine."""

    def paused(self) -> AbstractAsyncContextManager[None]: ...


class Engine(Protocol):
    max_total_tokens: int
    max_num_seqs: int
    vocabulary_size: int
    eos_tokens: frozenset[int]
    vision_encoder: VisionEncoder | None

    def check(self, request: EngineRequest) -> None:
        """Raises UnsupportedError if the request needs a feature that this engine lacks."""

    def can_resume(self, request: EngineRequest) -> bool:
        """Whether the request could also be given `output_tokens`."""

    def submit(self, request: EngineRequest, listener: Listener) -> RequestHandle: ...

    def check_adapter(self, adapter: ServedAdapter) -> int:
        """Raises ModelError unless it fits. Returns its parameters, or 0 if the engine bounds its memory."""

    async def load_adapter(self, key: str, adapter: ServedAdapter) -> None: ...

    async def unload_adapter(self, key: str) -> None:
        """Call it only when every request for the adapter has ended or is cancelled."""

    def paused(self) -> AbstractAsyncContextManager[None]:
        """Stops the requests between two steps. Afterwards they go on."""

    def sleep(self) -> None:
        """Frees the weights and the KV cache. This and the next two block, and need an engine at rest."""

    def wake_up(self) -> None: ...

    def probe(self) -> list[float]:
        """The highest logprobs after each token of PROBE_TOKENS."""

    def request_counts(self) -> tuple[int, int]:
        """How many requests are running, and how many are waiting."""

    def kv_cache_usage(self) -> float:
        """The fraction of the KV cache that is in use, from 0 to 1."""

    def describe(self) -> Json: ...

    def problem(self) -> str | None: ...


def eos_tokens(*configs: object) -> frozenset[int]:
    """Collects the EOS tokens of transformers' configs, each of which may name none, one or a list."""
    named = (getattr(config, "eos_token_id", None) for config in configs)
    listed = (ends if isinstance(ends, list) else [ends] for ends in named)
    return frozenset(token for ends in listed for token in ends if token is not None)
