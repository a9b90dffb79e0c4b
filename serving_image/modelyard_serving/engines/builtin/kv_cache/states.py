"""Gives sequences their slots in the layers that keep a state, and caches states. It touches no tensor.

A state cannot be rolled back, so a prefix is reused only up to a point at which its state was saved:
near the end of a prompt, where a prompt parts from another, and at the last full block of a reply.
"""

from collections.abc import Iterable
from itertools import takewhile
from typing import NamedTuple, Protocol

from modelyard_serving.engines.builtin.kv_cache.block_pool import BLOCK_SIZE, NULL_BLOCK, BlockPool
from modelyard_serving.engines.sequence import Sequence

# The next turn's prompt may lack this many of the last tokens, such as those that open the reasoning.
OPENING_TOKENS = 8
# Sharing fewer blocks than this is not worth a slot.
LEAST_SHARED_BLOCKS = 4


class Segment(NamedTuple):
    """Rows of the batch, which lead from the state in one slot to that in another. It may have none."""

    row: int
    rows: int
    source: int
    destination: int


class StatePlan(NamedTuple):
    """The slot that a chunk starts from, and the positions and slots at which it saves its state."""

    source: int
    saves: tuple[tuple[int, int], ...] = ()


class StateChunk(Protocol):
    @property
    def sequence(self) -> Sequence: ...

    @property
    def start(self) -> int: ...

    @property
    def end(self) -> int: ...

    @property
    def states(self) -> StatePlan | None: ...


def segments_of(chunks: Iterable[StateChunk]) -> list[Segment]:
    """A chunk's segments must run in their order. Those of different chunks are independent."""
    segments, row = [], 0
    for chunk in chunks:
        own, start = chunk.sequence.state_slot, chunk.start
        source, saves = chunk.states or StatePlan(own if start else NULL_BLOCK)
        for end, slot in (*saves, (chunk.end, own)):
            segments.append(Segment(row, end - start, source, slot))
            row, start, source = row + end - start, end, slot
    return segments


def _common_blocks(one: Sequence, other: Sequence) -> int:
    pairs = zip(one.block_hashes, other.block_hashes, strict=False)
    return sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], pairs))


class StateSlots:
    """Slot 0 has zeros. At most `cached` slots are ever held beside the running sequences' own."""

    def __init__(self, sequences: int, cached: int) -> None:
        self._size, self._cached = sequences + cached, cached
        self.reset()

    def reset(self) -> None:
        self._pool, self._sources = BlockPool(self._size), 0
        # The cached states that this step reads, and the slots that it saves to, by their key.
        self._read, self._saved = list[int](), dict[bytes, int]()

    @property
    def _is_full(self) -> bool:
        return self._sources + len(self._read) + len(self._saved) >= self._cached

    def begin_step(self) -> None:
        for key, slot in self._saved.items():
            self._pool.publish(slot, key)
        self._pool.release([*self._saved.values(), *self._read])
        self._read, self._saved = [], {}

    def has(self, key: bytes) -> bool:
        return bool(self._pool.lookup([key]))

    def must_wait(self, sequence: Sequence) -> bool:
        """Whether the next step would give the sequence a cached state that this one cannot."""
        hashes = sequence.block_hashes
        return not self._saved.keys().isdisjoint(hashes) or (self._is_full and any(map(self.has, hashes)))

    def admit(self, sequence: Sequence) -> None:
        blocks = sequence.num_computed_tokens // BLOCK_SIZE
        source = self._pool.lookup(sequence.block_hashes[:blocks][-1:])
        slots = self._pool.take(source, 1)
        assert slots
        sequence.state_source, sequence.state_slot = source[0] if source else NULL_BLOCK, slots[-1]
        self._sources += len(source)

    def _let_go_of_source(self, sequence: Sequence) -> int:
        if source := sequence.state_source:
            self._read.append(source)
            sequence.state_source, self._sources = NULL_BLOCK, self._sources - 1
        return source

    def _points(self, sequence: Sequence, start: int, end: int, waiting: Iterable[Sequence]) -> set[int]:
        """The numbers of blocks after which its state is worth saving."""
        prompt = len(sequence.request.prompt)
        if start >= prompt:
            return {end // BLOCK_SIZE}
        forks = {sequence.shared_blocks, max((_common_blocks(sequence, one) for one in waiting), default=0)}
        last = (prompt - OPENING_TOKENS) // BLOCK_SIZE
        return {last, *(one for one in forks if LEAST_SHARED_BLOCKS <= one < last)}

    def plan(self, sequence: Sequence, start: int, end: int, waiting: Iterable[Sequence]) -> StatePlan:
        source, saves = self._let_go_of_source(sequence) or (sequence.state_slot if start else NULL_BLOCK), []
        for blocks in sorted(self._points(sequence, start, end, waiting)):
            if not start < blocks * BLOCK_SIZE <= end or self._is_full:
                continue
            if self.has(key := sequence.block_hashes[blocks - 1]) or key in self._saved:
                continue
            if start >= len(sequence.request.prompt):
                self._pool.forget(sequence.reply_state)
                sequence.reply_state = key
            slots = self._pool.take([], 1)
            assert slots
            self._saved[key] = slots[0]
            saves.append((blocks * BLOCK_SIZE, slots[0]))
        return StatePlan(source, tuple(saves))

    def free(self, sequence: Sequence) -> None:
        self._let_go_of_source(sequence)
        if sequence.state_slot:
            self._pool.release([sequence.state_slot])
        sequence.state_slot = NULL_BLOCK
