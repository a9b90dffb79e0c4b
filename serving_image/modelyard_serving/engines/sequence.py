"""The state of one request inside an engine."""

import itertools
from dataclasses import dataclass, field

from modelyard.wire.complete import FinishReason
from modelyard_serving.admission.callers import FLEX_PRIORITY
from modelyard_serving.engines.interface import EngineOutput, EngineRequest, TokenScore

_ARRIVALS = itertools.count()


@dataclass(eq=False)
class Sequence:
    """A prompt and the tokens generated so far."""

    request: EngineRequest
    tokens: list[int] = field(init=False)
    num_output_tokens: int = 0
    # How many of the tokens have their keys and values in the KV cache.
    num_computed_tokens: int = 0
    cached_tokens: int = 0
    prompt_logprobs: list[TokenScore] = field(default_factory=list)
    # The sequence's blocks in the KV cache, and the prefix-cache hash of each full block.
    block_table: list[int] = field(default_factory=list)
    block_hashes: list[bytes] = field(default_factory=list)
    # The block table for sliding-window layers. Blocks that have left the window become the null block.
    window_block_table: list[int] = field(default_factory=list)
    # The sequence's row in the state of convolution, state-space and linear-attention layers.
    state_slot: int = 0
    # The slot of the cached state that its first chunk starts from, and the key of its reply's latest.
    state_source: int = 0
    reply_state: bytes = b""
    # How many of its blocks the prefix cache had when it was admitted, with a state or not.
    shared_blocks: int = 0
    # Another sequence's block, from which the end of a shared prefix is copied.
    copy_source: list[int] = field(default_factory=list)
    # Guesses at the next tokens, for speculative decoding. The next step verifies them.
    draft_tokens: list[int] = field(default_factory=list)
    # Set after a failed step, so that the sequence's next step runs with no other sequence.
    retry_alone: bool = False
    started_at: float | None = None
    arrival: int = field(default_factory=_ARRIVALS.__next__)
    # How many of the same caller's sequences run ahead of this one.
    rank: int = 0
    # The event loop's thread writes these two flags.
    cancelled: bool = False
    is_unread: bool = False
    # Set on a flex sequence while any other has work.
    yields: bool = False

    def __post_init__(self) -> None:
        request = self.request
        self.tokens = [*request.prompt, *request.output_tokens]
        self.num_output_tokens = len(request.output_tokens)
        # A token's logprob comes from the logits of the token before it, so the last need not run.
        if not (request.max_new_tokens or request.wants_hidden_state) and len(self.tokens) > 1:
            self.tokens.pop()

    @property
    def caller(self) -> str:
        return self.request.caller

    @property
    def priority(self) -> int:
        return self.request.priority

    @property
    def is_flex(self) -> bool:
        return self.request.priority == FLEX_PRIORITY

    @property
    def paused(self) -> bool:
        return self.is_unread or self.yields

    @property
    def order(self) -> tuple[int, int]:
        """Its place among the running sequences."""
        return -self.request.priority, self.rank

    @property
    def unscored(self) -> range:
        """The prompt positions that still need a logprob."""
        first, count = self.request.prompt_logprobs_from, len(self.request.prompt)
        return range(count if first is None else first + len(self.prompt_logprobs), count)

    @property
    def first_logits_position(self) -> int:
        """The first position whose logits are needed. The prefix cache can supply only what is before it."""
        return unscored.start - 1 if (unscored := self.unscored) else len(self.tokens) - 1

    def hash_ids(self, start: int, end: int) -> list[int]:
        """The tokens to hash for the prefix cache, in which different images have different ids."""
        known = list(self.request.images.hash_ids[start:end]) if self.request.images else []
        return known + self.tokens[start + len(known) : end]

    def append(self, token: int, score: TokenScore | None = None) -> EngineOutput:
        self.tokens.append(token)
        self.draft_tokens = []
        self.num_output_tokens += 1
        finish: FinishReason | None = None
        if token in self.request.stop_tokens:
            finish = "stop"
        elif self.num_output_tokens >= self.request.max_new_tokens:
            finish = "length"
        return EngineOutput(
            token,
            finish,
            self.cached_tokens,
            score,
            self.prompt_logprobs if self.num_output_tokens == 1 else (),
            started_at=self.started_at,
        )
