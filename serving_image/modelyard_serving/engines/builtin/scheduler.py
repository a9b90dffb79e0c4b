"""Picks the tokens of the next step: decodes first, then chunks of prefills. It touches no tensor."""

from collections import deque
from collections.abc import Collection
from dataclasses import dataclass

from modelyard_serving.engines.builtin.block_pool import BLOCK_SIZE, BlockPool, block_hash, blocks_for
from modelyard_serving.engines.sequence import Sequence

# Bounds the logits for prompt logprobs and draft tokens, since each row is as wide as the vocabulary.
MAX_LOGITS_ROWS = 256


def _hash_up_to(sequence: Sequence, index: int, end: int) -> bytes:
    """The prefix-cache hash of the block `index`, filled up to the position `end`."""
    # Each LoRA adapter gives other keys and values for the same tokens.
    parent = (
        sequence.block_hashes[index - 1]
        if index
        else block_hash((sequence.request.adapter or "").encode(), ())
    )
    return block_hash(parent, sequence.hash_ids(index * BLOCK_SIZE, end))


def _hash_full_blocks(sequence: Sequence) -> None:
    for index in range(len(sequence.block_hashes), len(sequence.tokens) // BLOCK_SIZE):
        sequence.block_hashes.append(_hash_up_to(sequence, index, (index + 1) * BLOCK_SIZE))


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
    """First come, first served. The KV cache holds the longest sequence, so the oldest always advances."""

    def __init__(self, num_blocks: int, max_num_batched_tokens: int, max_num_seqs: int) -> None:
        self.pool = BlockPool(num_blocks)
        self._max_num_batched_tokens, self.max_num_seqs = max_num_batched_tokens, max_num_seqs
        self.running: list[Sequence] = []
        self.waiting: deque[Sequence] = deque()
        self.preemptions = 0

    def add(self, sequence: Sequence) -> None:
        self.waiting.append(sequence)

    def remove(self, sequence: Sequence) -> None:
        (self.running if sequence.block_table else self.waiting).remove(sequence)
        self._release(sequence)

    def schedule(self) -> list[Chunk]:
        """The chunks count as computed from here on, so if they fail the caller must call `restart`."""
        chunks: list[Chunk] = []
        budget, logits_rows = self._max_num_batched_tokens, MAX_LOGITS_ROWS
        # Only the youngest sequence can still be in its prefill, so every decode is scheduled first.
        while budget and logits_rows and (len(chunks) < len(self.running) or self._admit()):
            sequence = self.running[len(chunks)]
            if not self._allocate_slots(sequence):
                break
            without_logits = sequence.first_logits_position - sequence.num_computed_tokens
            chunks.append(chunk := self._next_chunk(sequence, min(budget, without_logits + logits_rows)))
            budget -= chunk.end - chunk.start
            logits_rows -= len(chunk.logits_positions) if sequence.unscored else 0
        return self._with_drafts(chunks, budget) if any(one.draft_tokens for one in self.running) else chunks

    def roll_back_rejected(self, chunks: list[Chunk]) -> None:
        """After sampling: keeps the accepted draft tokens in the KV cache, and frees the others' blocks."""
        for chunk in chunks:
            if chunk.draft_tokens:
                sequence = chunk.sequence
                # The newest token was sampled in this step, so it has no keys and values yet.
                self._mark_computed(sequence, max(sequence.num_computed_tokens, len(sequence.tokens) - 1))
                needed = blocks_for(len(sequence.tokens))
                self.pool.release(sequence.block_table[needed:])
                del sequence.block_table[needed:]

    def restart(self, suspects: Collection[Sequence]) -> None:
        """Preempts all sequences and resets the prefix cache. Each suspect takes its next step alone."""
        while self.running:
            self._preempt_youngest()
        self.pool = BlockPool(self.pool.size)
        for sequence in suspects:
            sequence.retry_alone = True
        self.waiting = deque(sorted(self.waiting, key=lambda sequence: not sequence.retry_alone))

    def _release(self, sequence: Sequence) -> None:
        self.pool.release(sequence.block_table + sequence.copy_source)
        sequence.block_table, sequence.copy_source, sequence.num_computed_tokens = [], [], 0

    def _preempt_youngest(self) -> Sequence:
        sequence = self.running.pop()
        self._release(sequence)
        self.waiting.appendleft(sequence)
        return sequence

    def _admit(self) -> bool:
        """Moves the oldest waiting sequence to running, if there are blocks for its whole prompt."""
        if not self.waiting or len(self.running) >= self.max_num_seqs:
            return False
        sequence = self.waiting[0]
        if self.running and (sequence.retry_alone or self.running[0].retry_alone):
            return False
        _hash_full_blocks(sequence)
        shared = self.pool.lookup(sequence.block_hashes[: sequence.first_logits_position // BLOCK_SIZE])
        fresh, fork = blocks_for(len(sequence.tokens)) - len(shared), sequence.request.shared_prefix_tokens
        # If the shared prefix ends inside a block, that part of the block is copied.
        is_next = fork % BLOCK_SIZE and fork // BLOCK_SIZE == len(shared)
        copy_source = self.pool.lookup([_hash_up_to(sequence, len(shared), fork)] if is_next else [])
        if copy_source and (blocks := self.pool.take(copy_source + shared, fresh)):
            sequence.copy_source, sequence.block_table, sequence.num_computed_tokens = (
                copy_source,
                blocks[1:],
                fork,
            )
        elif blocks := self.pool.take(shared, fresh):
            sequence.block_table, sequence.num_computed_tokens = blocks, len(shared) * BLOCK_SIZE
        else:
            return False
        if not sequence.num_output_tokens:
            sequence.cached_tokens = sequence.num_computed_tokens
        self.running.append(self.waiting.popleft())
        return True

    def _allocate_slots(self, sequence: Sequence) -> bool:
        """Allocates a block for the newest token, preempting the youngest sequences if none is free."""
        while len(sequence.block_table) < blocks_for(len(sequence.tokens)):
            if block := self.pool.take([], 1):
                sequence.block_table += block
            else:
                self.preemptions += 1
                if self._preempt_youngest() is sequence:
                    return False
        return True

    def _next_chunk(self, sequence: Sequence, budget: int) -> Chunk:
        start = sequence.num_computed_tokens
        chunk = Chunk(sequence, start, min(len(sequence.tokens), start + budget))
        # Before the model runs: each layer writes a whole step before it reads, so requests that
        # arrive together share their prefix too.
        self._mark_computed(sequence, chunk.end)
        return chunk

    def _mark_computed(self, sequence: Sequence, end: int) -> None:
        """Advances the sequence to `end`, and adds the blocks that it filled to the prefix cache."""
        start, sequence.num_computed_tokens = sequence.num_computed_tokens, end
        _hash_full_blocks(sequence)
        for index in range(start // BLOCK_SIZE, end // BLOCK_SIZE):
            self.pool.publish(sequence.block_table[index], sequence.block_hashes[index])
        if start < (fork := sequence.request.shared_prefix_tokens) <= end and fork % BLOCK_SIZE:
            index = fork // BLOCK_SIZE
            self.pool.publish(sequence.block_table[index], _hash_up_to(sequence, index, fork))

    def _with_drafts(self, chunks: list[Chunk], budget: int) -> list[Chunk]:
        """Spends what is left of the step on draft tokens, so that they delay and preempt nobody."""
        budget = min(budget, MAX_LOGITS_ROWS - sum(len(chunk.logits_positions) for chunk in chunks))
        extended = []
        for chunk in chunks:
            sequence, table = chunk.sequence, chunk.sequence.block_table
            free_slots = (len(table) + self.pool.available) * BLOCK_SIZE - chunk.end
            # The step samples one token more than it has drafts.
            useful = sequence.request.max_new_tokens - sequence.num_output_tokens - 1
            count = min(budget, free_slots, useful) if chunk.is_last and not sequence.retry_alone else 0
            if drafts := tuple(sequence.draft_tokens[: max(0, count)]):
                chunk = Chunk(sequence, chunk.start, chunk.end + len(drafts), drafts)
                table += self.pool.take([], blocks_for(chunk.end) - len(table)) or []
                budget -= len(drafts)
            extended.append(chunk)
        return extended
