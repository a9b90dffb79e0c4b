"""Gives sequences their blocks, and finds their cached prefixes. It touches no tensor.

Sliding-window layers have a pool and a block table of their own, in which a sequence keeps only its window.
"""

from dataclasses import dataclass

from modelyard_serving.engines.builtin.kv_cache.block_pool import (
    BLOCK_SIZE,
    NULL_BLOCK,
    BlockPool,
    block_hash,
    blocks_for,
)
from modelyard_serving.engines.builtin.kv_cache.states import StatePlan, StateSlots
from modelyard_serving.engines.sequence import Sequence


@dataclass(frozen=True)
class SlidingWindow:
    tokens: int
    num_blocks: int

    def first_block(self, position: int) -> int:
        """The first block that the query at this position attends to."""
        return max(0, position - self.tokens + 1) // BLOCK_SIZE


def _hash_up_to(sequence: Sequence, index: int, end: int) -> bytes:
    """The prefix-cache hash of the block `index`, filled up to the position `end`."""
    request = sequence.request
    # The adapter is hashed too, since each LoRA adapter gives different keys and values for the same tokens.
    parent = (
        sequence.block_hashes[index - 1]
        if index
        else block_hash(f"{request.adapter or ''} {request.cache_salt}".encode(), ())
    )
    return block_hash(parent, sequence.hash_ids(index * BLOCK_SIZE, end))


def _hash_full_blocks(sequence: Sequence) -> None:
    for index in range(len(sequence.block_hashes), len(sequence.tokens) // BLOCK_SIZE):
        sequence.block_hashes.append(_hash_up_to(sequence, index, (index + 1) * BLOCK_SIZE))


def _in_use(table: list[int]) -> list[int]:
    return [block for block in table if block != NULL_BLOCK]


class KVCacheManager:
    def __init__(
        self, num_blocks: int, window: SlidingWindow | None, states: StateSlots | None = None
    ) -> None:
        self.pool, self.window_pool = BlockPool(num_blocks), BlockPool(window.num_blocks if window else 0)
        self._window, self.states = window, states

    def reset(self) -> None:
        self.pool, self.window_pool = BlockPool(self.pool.size), BlockPool(self.window_pool.size)
        if self.states:
            self.states.reset()

    def _cached_prefix(self, sequence: Sequence) -> tuple[list[int], list[int]]:
        """The blocks of the longest prefix that every layer has. A window layer needs only its end."""
        _hash_full_blocks(sequence)
        hashes = sequence.block_hashes[: sequence.first_logits_position // BLOCK_SIZE]
        shared = self.pool.lookup(hashes)
        sequence.shared_blocks = count = len(shared)
        while count:
            first = self._window.first_block(count * BLOCK_SIZE) if self._window else count
            if self.states and not self.states.has(hashes[count - 1]):
                count -= 1
            elif len(found := self.window_pool.lookup(hashes[first:count])) == count - first:
                return shared[:count], found
            else:
                count = first + len(found)
        return [], []

    def admit(self, sequence: Sequence, first_chunk: int) -> bool:
        """Takes the cached prefix, blocks for the whole prompt, and window blocks for the first chunk."""
        shared, in_window = self._cached_prefix(sequence)
        computed, fresh = len(shared) * BLOCK_SIZE, blocks_for(len(sequence.tokens)) - len(shared)
        if self._window:
            end = min(len(sequence.tokens), computed + first_chunk)
            if not self.pool.has_capacity(shared, fresh):
                return False
            if (blocks := self.window_pool.take(in_window, blocks_for(end) - len(shared))) is None:
                return False
            sequence.window_block_table = [NULL_BLOCK] * (len(shared) - len(in_window)) + blocks
        # If the shared prefix ends inside a block, that part of the block is copied.
        fork = sequence.request.shared_prefix_tokens
        is_next = (
            fork % BLOCK_SIZE and fork // BLOCK_SIZE == len(shared) and not (self._window or self.states)
        )
        source = self.pool.lookup([_hash_up_to(sequence, len(shared), fork)] if is_next else [])
        if source and (blocks := self.pool.take(source + shared, fresh)):
            sequence.copy_source, sequence.block_table, sequence.num_computed_tokens = (
                source,
                blocks[1:],
                fork,
            )
        elif blocks := self.pool.take(shared, fresh):
            sequence.block_table, sequence.num_computed_tokens = blocks, computed
        if blocks and self.states:
            self.states.admit(sequence)
        return bool(blocks)

    def must_wait(self, sequence: Sequence) -> bool:
        _hash_full_blocks(sequence)
        return self.states is not None and self.states.must_wait(sequence)

    def plan_states(
        self, sequence: Sequence, start: int, end: int, waiting: list[Sequence]
    ) -> StatePlan | None:
        """`waiting` are the sequences that may share a prefix with it."""
        if not self.states:
            return None
        for other in waiting:
            _hash_full_blocks(other)
        return self.states.plan(sequence, start, end, waiting)

    def has_capacity(self, sequences: list[Sequence], first_chunk: int) -> bool:
        """Whether `admit` would succeed for all of these sequences, even with nothing cached."""
        needed = [blocks_for(len(one.tokens)) for one in sequences]
        in_window = blocks_for(self._window.tokens + first_chunk) + 1 if self._window else 0
        return (
            sum(needed) <= self.pool.available
            and sum(min(count, in_window) for count in needed) <= self.window_pool.available
        )

    def fits_beside(self, sequence: Sequence, kept: list[Sequence]) -> bool:
        """Whether the sequence's prompt would fit if only the `kept` sequences held blocks."""
        shared, _ = self._cached_prefix(sequence)
        taken = set(shared).union(*(one.block_table + one.copy_source for one in kept))
        return len(taken) + blocks_for(len(sequence.tokens)) - len(shared) <= self.pool.size

    def _tables(self, sequence: Sequence) -> list[tuple[BlockPool, list[int]]]:
        own = [(self.pool, sequence.block_table)]
        return [*own, (self.window_pool, sequence.window_block_table)] if self._window else own

    def reachable_tokens(self, sequence: Sequence) -> int:
        """The length up to which `allocate` would succeed."""
        return min(len(table) + pool.available for pool, table in self._tables(sequence)) * BLOCK_SIZE

    def free_outside_window(self, sequence: Sequence) -> None:
        if self._window:
            table = sequence.window_block_table
            # Frees from the newest block outside the window backwards, until one is already freed.
            for index in range(self._window.first_block(sequence.num_computed_tokens) - 1, -1, -1):
                if table[index] == NULL_BLOCK:
                    break
                self.window_pool.release([table[index]])
                table[index] = NULL_BLOCK

    def allocate(self, sequence: Sequence, end: int) -> bool:
        """Adds blocks up to the position `end`."""
        for pool, table in self._tables(sequence):
            if (missing := blocks_for(end) - len(table)) > 0:
                if (blocks := pool.take([], missing)) is None:
                    return False
                table += blocks
        return True

    def mark_computed(self, sequence: Sequence, end: int) -> None:
        """Advances the sequence to `end`, and adds the blocks that it filled to the prefix cache."""
        start, sequence.num_computed_tokens = sequence.num_computed_tokens, end
        _hash_full_blocks(sequence)
        for index in range(start // BLOCK_SIZE, end // BLOCK_SIZE):
            for pool, table in self._tables(sequence):
                pool.publish(table[index], sequence.block_hashes[index])
        if start < (fork := sequence.request.shared_prefix_tokens) <= end and fork % BLOCK_SIZE:
            index = fork // BLOCK_SIZE
            self.pool.publish(sequence.block_table[index], _hash_up_to(sequence, index, fork))

    def trim(self, sequence: Sequence) -> None:
        """Frees the blocks beyond the sequence's end."""
        needed = blocks_for(len(sequence.tokens))
        for pool, table in self._tables(sequence):
            pool.release(table[needed:])
            del table[needed:]

    def free(self, sequence: Sequence) -> None:
        self.pool.release(sequence.block_table + sequence.copy_source)
        self.window_pool.release(_in_use(sequence.window_block_table))
        sequence.block_table, sequence.window_block_table, sequence.copy_source = [], [], []
        sequence.num_computed_tokens = 0
        if self.states:
            self.states.free(sequence)
