"""Proposes the likeliest tokens of a smaller model.

The draft model runs every chunk too, with the same block tables, so its KV cache mirrors the main model's.
"""

from dataclasses import dataclass, replace
from weakref import WeakKeyDictionary

from modelyard_serving.engines.builtin.runner.base import ModelRunner
from modelyard_serving.engines.builtin.scheduler import Chunk
from modelyard_serving.engines.builtin.speculation.proposer import Proposer
from modelyard_serving.engines.sequence import Sequence

# A token is drafted only if its chance of being accepted is at least this.
WORTHWHILE = 0.3
FIRST_RATE, WEIGHT_OF_A_TOKEN = 0.7, 0.1
# Added to a low acceptance rate at each step with no draft, so that drafting is tried again.
RECOVERY = 0.01


@dataclass(frozen=True, slots=True)
class _DraftChunk(Chunk):
    # Token ids are clamped to this, since two models of one family may pad their vocabularies differently.
    largest_token: int = 0

    @property
    def tokens(self) -> list[int]:
        return [min(token, self.largest_token) for token in super(_DraftChunk, self).tokens]

    @property
    def logits_positions(self) -> range:
        return range(self.end - 1, self.end)


class DraftModelProposer(Proposer):
    method = "draft"

    def __init__(self, tokens: int, main: ModelRunner, draft: ModelRunner) -> None:
        super().__init__(tokens, main.memory_bound_rows)
        self._draft = draft
        self._vocabulary = min(one.model.config.vocab_size for one in (main, draft))
        self._acceptance: WeakKeyDictionary[Sequence, float] = WeakKeyDictionary()

    def _propose(self, sequence: Sequence, most: int) -> list[int]:
        """Returns placeholders, since the draft model needs their blocks allocated before it can run."""
        if (rate := self._acceptance.setdefault(sequence, FIRST_RATE)) < WORTHWHILE:
            self._acceptance[sequence] += RECOVERY
        return [0 for count in range(1, most + 1) if rate**count >= WORTHWHILE]

    def _count(self, sequence: Sequence, drafted: int, accepted: int) -> None:
        super()._count(sequence, drafted, accepted)
        rate = self._acceptance.get(sequence, FIRST_RATE)
        for was_accepted in [True] * accepted + [False] * (accepted < drafted):
            rate += WEIGHT_OF_A_TOKEN * (was_accepted - rate)
        self._acceptance[sequence] = rate

    def _chunk(self, sequence: Sequence, start: int, end: int, *drafts: int) -> Chunk:
        return _DraftChunk(sequence, start, end, drafts, largest_token=self._vocabulary - 1)

    def before_running(self, chunks: list[Chunk]) -> list[Chunk]:
        wanted = {chunk.sequence: len(chunk.draft_tokens) for chunk in chunks}
        drafts: dict[Sequence, list[int]] = {sequence: [] for sequence in wanted}
        pending = [
            self._chunk(chunk.sequence, chunk.start, chunk.end - len(chunk.draft_tokens))
            for chunk in chunks
            if not chunk.sequence.request.images
        ]
        # The last draft token is run too, in case it is accepted.
        while pending:
            output, pending = self._draft.run(pending), []
            likeliest = output.logits[: len(output.chunks), : self._vocabulary].argmax(-1).tolist()
            for chunk, token in zip(output.chunks, likeliest, strict=True):
                if len(own := drafts[chunk.sequence]) < wanted[chunk.sequence]:
                    own.append(token)
                    pending.append(self._chunk(chunk.sequence, chunk.end, chunk.end + 1, token))
        return [replace(chunk, draft_tokens=tuple(drafts[chunk.sequence])) for chunk in chunks]

    def wipe(self) -> None:
        self._draft.kv_cache.wipe()
