"""Picks the tokens of the next step: decodes, and chunks of prefills. It touches no tensor."""

import math
import time
from collections import deque
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import islice

from modelyard_serving.engines.builtin.block_pool import BLOCK_SIZE
from modelyard_serving.engines.builtin.kv_cache_manager import KVCacheManager, SlidingWindow
from modelyard_serving.engines.sequence import Sequence, enqueue

# Bounds the logits for prompt logprobs and draft tokens, since each row is as wide as the vocabulary.
MAX_LOGITS_ROWS = 256


@dataclass(frozen=True, slots=True)
class Chunk:
    """The positions of one sequence that a step computes: one for a decode, more for a prefill."""

    sequence: Sequence
    start: int
    end: int
    # The last of the chunk's tokens. They lie beyond the sequence's own, and may be rejected.
    draft_tokens: tuple[int, ...] = ()

    @property
    def tokens(self) -> list[int]:
        return [*self.sequence.tokens[self.start : self.end - len(self.draft_tokens)], *self.draft_tokens]

    @property
    def is_last(self) -> bool:
        """Whether the chunk reaches the sequence's end, so that a new token is sampled."""
        return self.end >= len(self.sequence.tokens)

    @property
    def copies(self) -> list[tuple[int, int]]:
        """Pairs of source and destination slots, to copy the partial block that ends a shared prefix."""
        sequence = self.sequence
        if not sequence.copy_source or self.start != sequence.request.shared_prefix_tokens:
            return []
        source, own = sequence.copy_source[0], sequence.block_table[self.start // BLOCK_SIZE]
        return [(source * BLOCK_SIZE + at, own * BLOCK_SIZE + at) for at in range(self.start % BLOCK_SIZE)]

    @property
    def logits_positions(self) -> range:
        """The positions whose logits are needed."""
        return range(max(self.start, self.sequence.first_logits_position), self.end)


class Scheduler:
    """By priority, then arrival. The KV cache holds the longest sequence, so the oldest always advances."""

    def __init__(
        self,
        num_blocks: int,
        max_num_batched_tokens: int,
        max_num_seqs: int,
        window: SlidingWindow | None = None,
        *,
        has_state: bool = False,
    ) -> None:
        """A model that `has_state` cannot go back to an earlier token, so it gets no prefix or drafts."""
        self.kv_cache = KVCacheManager(num_blocks, window, prefix_caching=not has_state)
        self._max_num_batched_tokens, self.max_num_seqs = max_num_batched_tokens, max_num_seqs
        self._has_state = has_state
        self.running: list[Sequence] = []
        self.waiting: deque[Sequence] = deque()
        self.preemptions = 0

    def add(self, sequence: Sequence) -> None:
        enqueue(self.waiting, sequence)

    def remove(self, sequence: Sequence) -> None:
        (self.running if sequence.block_table else self.waiting).remove(sequence)
        self.kv_cache.free(sequence)

    def schedule(self) -> list[Chunk]:
        """The chunks count as computed from here on, so if they fail the caller must call `restart`."""
        chunks: list[Chunk] = []
        budget, logits_rows = self._max_num_batched_tokens, MAX_LOGITS_ROWS
        for sequence in self.running:
            self.kv_cache.free_outside_window(sequence)
        # Once a prefill is cut short, only prompts with fewer tokens than `short` are admitted.
        index, short = 0, math.inf
        while budget and logits_rows and (index < len(self.running) or self._admit(short)):
            sequence, index = self.running[index], index + 1
            start, total = sequence.num_computed_tokens, len(sequence.tokens)
            # Each sequence behind it keeps a token.
            most = max(1, budget - (len(self.running) - index))
            end = min(total, start + most, sequence.first_logits_position + logits_rows)
            if end < total:
                short = min(short, (total - start) / 2)
                if kept := self._kept_for_later(index, budget, short):
                    rows = (logits_rows + 1) // 2
                    end = min(end, start + budget - kept, sequence.first_logits_position + rows)
            elif sequence.request.matcher and not sequence.request.matcher.prepare():
                # Its last token waits for the grammar's mask, and other sequences do not.
                end -= 1
            if end == start:
                continue
            if not self._allocate_or_preempt(sequence, end):
                break
            # Before the model runs: each layer writes a whole step before it reads, so requests that
            # arrive together share their prefix too.
            self.kv_cache.mark_computed(sequence, end)
            chunks.append(chunk := Chunk(sequence, start, end))
            budget -= end - start
            logits_rows -= len(chunk.logits_positions) if sequence.unscored else 0
        has_drafts = not self._has_state and any(one.draft_tokens for one in self.running)
        return self._with_drafts(chunks, budget) if has_drafts else chunks

    def roll_back_rejected(self, chunks: list[Chunk]) -> None:
        """After sampling: keeps the accepted draft tokens in the KV cache, and frees the others' blocks."""
        for sequence in (chunk.sequence for chunk in chunks if chunk.draft_tokens):
            # The newest token was sampled in this step, so it has no keys and values yet.
            self.kv_cache.mark_computed(sequence, max(sequence.num_computed_tokens, len(sequence.tokens) - 1))
            self.kv_cache.trim(sequence)

    def restart(self, suspects: Collection[Sequence]) -> None:
        """Preempts all sequences and resets the prefix cache. Each suspect takes its next step alone."""
        while self.running:
            self._preempt_youngest()
        self.kv_cache.reset()
        for sequence in suspects:
            sequence.retry_alone = True
        self.waiting = deque(sorted(self.waiting, key=lambda sequence: not sequence.retry_alone))

    def _preempt_youngest(self) -> Sequence:
        sequence = self.running.pop()
        self.kv_cache.free(sequence)
        self.waiting.appendleft(sequence)
        return sequence

    def _admissible(self, short: float) -> Iterator[Sequence]:
        found = (one for one in self.waiting if len(one.tokens) < short)
        return islice(found, max(0, self.max_num_seqs - len(self.running)))

    def _kept_for_later(self, index: int, budget: int, short: float) -> int:
        """What a long prefill leaves to the sequences behind it: up to half of the step."""
        later = [*self.running[index:], *self._admissible(short)]
        wanted = sum(len(one.tokens) - one.num_computed_tokens for one in later)
        return min(wanted, budget // 2)

    def _admit(self, short: float) -> bool:
        """Moves the oldest waiting sequence that is short enough to running, if there are blocks for it."""
        if (sequence := next(self._admissible(short), None)) is None:
            return False
        if self.running and (sequence.retry_alone or self.running[0].retry_alone):
            return False
        if not self.kv_cache.admit(sequence, self._max_num_batched_tokens):
            return False
        if not sequence.num_output_tokens:
            sequence.cached_tokens, sequence.started_at = sequence.num_computed_tokens, time.monotonic()
        sequence.state_slot = min(set(range(self.max_num_seqs)) - {one.state_slot for one in self.running})
        self.waiting.remove(sequence)
        self.running.append(sequence)
        return True

    def _allocate_or_preempt(self, sequence: Sequence, end: int) -> bool:
        """Preempts the youngest sequences until there are blocks. Returns False if it preempted this one."""
        while not self.kv_cache.allocate(sequence, end):
            self.preemptions += 1
            if self._preempt_youngest() is sequence:
                return False
        return True

    def _with_drafts(self, chunks: list[Chunk], budget: int) -> list[Chunk]:
        """Spends what is left of the step on draft tokens, so that they delay and preempt nobody."""
        budget = min(budget, MAX_LOGITS_ROWS - sum(len(chunk.logits_positions) for chunk in chunks))
        extended = []
        for chunk in chunks:
            sequence = chunk.sequence
            free_slots = self.kv_cache.reachable_tokens(sequence) - chunk.end
            # The step samples one token more than it has drafts.
            useful = sequence.request.max_new_tokens - sequence.num_output_tokens - 1
            goes_singly = sequence.retry_alone or (
                sequence.request.matcher and sequence.request.matcher.is_slow
            )
            count = min(budget, free_slots, useful) if chunk.is_last and not goes_singly else 0
            if drafts := tuple(sequence.draft_tokens[: max(0, count)]):
                chunk = Chunk(sequence, chunk.start, chunk.end + len(drafts), drafts)
                self.kv_cache.allocate(sequence, chunk.end)
                budget -= len(drafts)
            extended.append(chunk)
        return extended
