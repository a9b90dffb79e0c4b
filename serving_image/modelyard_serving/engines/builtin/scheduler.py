"""Picks the tokens of the next step: decodes, and chunks of prefills. It touches no tensor."""

import math
import time
from bisect import insort
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import islice
from operator import attrgetter

from modelyard_serving.admission.turns import Turns
from modelyard_serving.engines.builtin.kv_cache.block_pool import BLOCK_SIZE
from modelyard_serving.engines.builtin.kv_cache.manager import KVCacheManager, SlidingWindow
from modelyard_serving.engines.builtin.kv_cache.states import StatePlan, StateSlots
from modelyard_serving.engines.sequence import Sequence

# Bounds the logits for prompt logprobs and draft tokens, since each row is as wide as the vocabulary.
MAX_LOGITS_ROWS = 256
# The engine counts as shared for this many steps after it admits sequences of two different callers in a row.
SHARED_STEPS = 200
# A prefill saves its state where it parts from one of the next so many waiting prompts.
NEXT_WAITING = 8


@dataclass(frozen=True, slots=True)
class Chunk:
    """The positions of one sequence that a step computes: one for a decode, more for a prefill."""

    sequence: Sequence
    start: int
    end: int
    # The draft tokens at the end of the chunk. They follow the sequence's own, and may be rejected.
    draft_tokens: tuple[int, ...] = ()
    states: StatePlan | None = None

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


def _place_in_queue(sequence: Sequence) -> tuple[bool, int]:
    """The waiting queue's sort key: retries first, then by arrival, so a preempted one keeps its place."""
    return not sequence.retry_alone, sequence.arrival


def _is_paused(sequence: Sequence) -> bool:
    """A sequence that is retried alone is never paused, since it blocks all others."""
    return sequence.paused and not sequence.retry_alone


class Scheduler:
    """Schedules by priority, and then by rank: each caller's first sequence, then each second, and so on.

    A waiting sequence joins that order when it is its caller's turn. A sequence that lacks a slot or blocks
    preempts sequences from the end of the order. The KV cache can hold the longest sequence, so the first one
    always advances.
    """

    def __init__(
        self,
        num_blocks: int,
        max_num_batched_tokens: int,
        max_num_seqs: int,
        window: SlidingWindow | None = None,
        *,
        cached_states: int = 0,
    ) -> None:
        """A model with a state has `cached_states`. It gets no drafts: a state cannot be rolled back."""
        states = StateSlots(max_num_seqs, cached_states) if cached_states else None
        self.kv_cache = KVCacheManager(num_blocks, window, states)
        self._max_num_batched_tokens, self.max_num_seqs = max_num_batched_tokens, max_num_seqs
        self._has_state = states is not None
        self.running: list[Sequence] = []
        # Paused sequences keep their slots and blocks until another sequence needs them.
        self.paused: list[Sequence] = []
        self.waiting: list[Sequence] = []
        self._turns = Turns[Sequence]()
        # A cap on each caller's running sequences, for models with a state, whose preempted sequences start
        # over. It is set when a caller's sequence is preempted, and lifted when one of that caller's
        # sequences ends.
        self._most_running: dict[str, int] = {}
        self._last_caller: str | None = None
        self._shared_steps = 0
        self.preemptions = 0

    def add(self, sequence: Sequence) -> None:
        insort(self.waiting, sequence, key=_place_in_queue)

    def remove(self, sequence: Sequence) -> None:
        if sequence.block_table:
            (self.paused if sequence in self.paused else self.running).remove(sequence)
            self._most_running.pop(sequence.caller, None)
        else:
            self.waiting.remove(sequence)
        self.kv_cache.free(sequence)

    def schedule(self) -> list[Chunk]:
        """Picks the next step's chunks. They count as computed at once, so call `restart` if they fail."""
        chunks: list[Chunk] = []
        budget, logits_rows = self._max_num_batched_tokens, MAX_LOGITS_ROWS
        if self.kv_cache.states:
            self.kv_cache.states.begin_step()
        for sequence in self.running:
            self.kv_cache.free_outside_window(sequence)
        self._sort_running()
        self._shared_steps = max(0, self._shared_steps - 1)
        # Once a prefill is cut short, only prompts with fewer tokens than `short` are admitted.
        index, short = 0, math.inf
        arriving = self._next_waiting(short)
        while budget and logits_rows:
            if arriving and self._may_start(arriving, index, budget, short):
                is_admitted = self._admit(arriving, index, takes_turn=short == math.inf)
                arriving = self._next_waiting(short) if is_admitted else None
            if index == len(self.running):
                break
            sequence, index, preemptions = self.running[index], index + 1, self.preemptions
            start, total = sequence.num_computed_tokens, len(sequence.tokens)
            # Leaves one token of the budget for each sequence behind this one.
            most = max(1, budget - (len(self.running) - index))
            end = min(total, start + most, sequence.first_logits_position + logits_rows)
            if end < total:
                short = min(short, (total - start) / 2)
                arriving = self._next_waiting(short)
                if kept := min(self._wanted_later(index, short, arriving), budget // 2):
                    rows = (logits_rows + 1) // 2
                    end = min(end, start + budget - kept, sequence.first_logits_position + rows)
            elif sequence.request.matcher and not sequence.request.matcher.prepare():
                # The last token waits for the grammar's mask, so that the other sequences need not wait.
                end -= 1
            if end == start:
                continue
            if not self._allocate_or_preempt(sequence, end):
                break
            if self.preemptions > preemptions:
                arriving = self._next_waiting(short)
            # Marked before the model runs, so that requests that arrive together share their prefix too.
            # This is safe, since each layer writes the whole step's keys and values before it reads any.
            self.kv_cache.mark_computed(sequence, end)
            states = self.kv_cache.plan_states(sequence, start, end, self.waiting[:NEXT_WAITING])
            chunks.append(chunk := Chunk(sequence, start, end, states=states))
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
        """Preempts all sequences and resets the prefix cache. Each suspect then runs its next step alone."""
        while self.running or self.paused:
            self._requeue_last()
        self.kv_cache.reset()
        for sequence in suspects:
            sequence.retry_alone = True
        self.waiting.sort(key=_place_in_queue)

    def _sort_running(self) -> None:
        started, self.running, self.paused = self.running + self.paused, [], []
        counts: dict[str, int] = {}
        for sequence in started:
            if _is_paused(sequence):
                self.paused.append(sequence)
            else:
                sequence.rank = counts.get(caller := sequence.caller, 0)
                counts[caller] = sequence.rank + 1
                self.running.append(sequence)
        self.running.sort(key=attrgetter("order"))

    @property
    def _free_slots(self) -> int:
        return self.max_num_seqs - len(self.running) - len(self.paused)

    def _admissible(self, short: float) -> Iterator[Sequence]:
        return (one for one in self.waiting if len(one.tokens) < short and not _is_paused(one))

    def _next_waiting(self, short: float) -> Sequence | None:
        """The next sequence to admit: the one whose turn it is, unless that crowds out a lower rank."""
        if not self.waiting:
            return None
        heads = self._turns.heads(self._admissible(short))
        counts = Counter(one.caller for one in self.running)
        for sequence in heads:
            sequence.rank = counts[sequence.caller]
        if self.waiting[0].retry_alone:
            return self.waiting[0]
        heads = [one for one in heads if one.rank < self._most_running.get(one.caller, math.inf)]
        if not heads:
            return None
        in_turn, lowest = heads[0], min(heads, key=attrgetter("rank"))
        # Overtaking a long prefill uses no turn, so rank decides among the sequences that overtake.
        if in_turn is lowest or short < math.inf or self._free_slots < 2:
            return lowest
        return (
            in_turn if self.kv_cache.has_capacity([in_turn, lowest], self._max_num_batched_tokens) else lowest
        )

    def _may_start(self, arriving: Sequence, index: int, budget: int, short: float) -> bool:
        """Whether `arriving` belongs at `index` in the order, and the step has tokens left for it."""
        behind = len(self.running) - index
        if (behind and arriving.order >= self.running[index].order) or budget <= behind:
            return False
        if self._shared_steps and arriving.rank and short == math.inf:
            # Spreads one caller's burst over several steps, since a new request waits for the running step.
            prefilled = self._max_num_batched_tokens - budget - index
            return prefilled < self._max_num_batched_tokens // 5
        return True

    def _wanted_later(self, index: int, short: float, arriving: Sequence | None) -> int:
        """The tokens that the sequences behind a long prefill could compute in this step."""
        later = {*self.running[index:], *islice(self._admissible(short), self._free_slots)}
        if arriving and (self.paused or any(arriving.order < one.order for one in self.running[index:])):
            later.add(arriving)
        return sum(len(one.tokens) - one.num_computed_tokens for one in later)

    def _admit(self, sequence: Sequence, index: int, *, takes_turn: bool) -> bool:
        """Inserts the sequence at `index`, if it fits or if preempting the sequences behind makes it fit."""
        if self.running and (sequence.retry_alone or self.running[0].retry_alone):
            return False
        if self.kv_cache.must_wait(sequence):
            return False
        # A retry must run alone, so no paused sequence may be left to resume beside it.
        while sequence.retry_alone and self.paused:
            self._requeue_last()
        if not (self._allocate_blocks(sequence) or self._preempt_for(sequence, index)):
            return False
        if sequence.started_at is None:
            sequence.cached_tokens, sequence.started_at = sequence.num_computed_tokens, time.monotonic()
        self.waiting.remove(sequence)
        self.running.insert(index, sequence)
        if takes_turn:
            self._turns.take(sequence)
        if self._last_caller not in (None, sequence.caller):
            self._shared_steps = SHARED_STEPS
        self._last_caller = sequence.caller
        return True

    def _allocate_blocks(self, sequence: Sequence) -> bool:
        return self._free_slots > 0 and self.kv_cache.admit(sequence, self._max_num_batched_tokens)

    def _preempt_for(self, sequence: Sequence, index: int) -> bool:
        """Preempts sequences from the end of the order back to `index` until this one fits, if it can."""
        if not (self.paused or self.running[index:]):
            return False
        if not self.kv_cache.fits_beside(sequence, self.running[:index]):
            return False
        if self._has_state and not self.paused:
            self._most_running[self.running[-1].caller] = self.running[-1].rank
        while self.paused or self.running[index:]:
            self.preemptions += 1
            self._requeue_last()
            if self._allocate_blocks(sequence):
                return True
        return False

    def _requeue_last(self) -> Sequence:
        sequence = (self.paused or self.running).pop()
        self.kv_cache.free(sequence)
        self.add(sequence)
        return sequence

    def _allocate_or_preempt(self, sequence: Sequence, end: int) -> bool:
        """Preempts from the end of the order until blocks are free. False if it preempted this sequence."""
        while not self.kv_cache.allocate(sequence, end):
            self.preemptions += 1
            if self._requeue_last() is sequence:
                return False
        return True

    def _with_drafts(self, chunks: list[Chunk], budget: int) -> list[Chunk]:
        """Spends the step's leftover budget on draft tokens, so that they delay or preempt no sequence."""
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
