"""Decides which tokens of which sequences the next step reads. It touches no tensor."""

from collections import deque
from collections.abc import Collection
from dataclasses import dataclass

from modelyard_serving.engine.batching.blocks import BLOCK_TOKENS, BlockPool, blocks_for, extend_keys
from modelyard_serving.engine.sequence import Sequence


@dataclass(frozen=True, slots=True)
class Chunk:
    sequence: Sequence
    start: int
    end: int

    @property
    def is_last(self) -> bool:
        """Whether the next token follows from this chunk."""
        return self.end == len(self.sequence.tokens)


class Scheduler:
    """First come, first served. The cache holds the longest sequence, so the oldest always advances."""

    def __init__(self, blocks: int, step_tokens: int, most_running: int) -> None:
        self.pool = BlockPool(blocks)
        self._step_tokens, self.most_running = step_tokens, most_running
        self.running: list[Sequence] = []
        self.waiting: deque[Sequence] = deque()
        self.preemptions = 0

    def add(self, sequence: Sequence) -> None:
        self.waiting.append(sequence)

    def remove(self, sequence: Sequence) -> None:
        (self.running if sequence.blocks else self.waiting).remove(sequence)
        self._release(sequence)

    def schedule(self) -> list[Chunk]:
        """The caller must compute the chunks, or else call `restart`."""
        chunks: list[Chunk] = []
        budget = self._step_tokens
        # Only the youngest can still be in its prompt, so every stream gets its token first.
        while budget and (len(chunks) < len(self.running) or self._admit()):
            sequence = self.running[len(chunks)]
            if not self._grow(sequence):
                break
            chunks.append(self._next_chunk(sequence, budget))
            budget -= chunks[-1].end - chunks[-1].start
        return chunks

    def restart(self, suspects: Collection[Sequence]) -> None:
        """Forgets the whole cache after a failed step. Each suspect takes its next step alone."""
        while self.running:
            self._send_back()
        self.pool = BlockPool(self.pool.size)
        for sequence in suspects:
            sequence.suspect = True
        self.waiting = deque(sorted(self.waiting, key=lambda sequence: not sequence.suspect))

    def _release(self, sequence: Sequence) -> None:
        self.pool.release(sequence.blocks)
        sequence.blocks, sequence.computed = [], 0

    def _send_back(self) -> Sequence:
        sequence = self.running.pop()
        self._release(sequence)
        self.waiting.appendleft(sequence)
        return sequence

    def _admit(self) -> bool:
        if not self.waiting or len(self.running) >= self.most_running:
            return False
        sequence = self.waiting[0]
        if self.running and (sequence.suspect or self.running[0].suspect):
            return False
        extend_keys(sequence.keys, sequence.tokens)
        # The last token is always read, since its output is what the next one is drawn from.
        shared = self.pool.lookup(sequence.keys[: (len(sequence.tokens) - 1) // BLOCK_TOKENS])
        blocks = self.pool.take(shared, blocks_for(len(sequence.tokens)) - len(shared))
        if blocks is None:
            return False
        sequence.blocks, sequence.computed = blocks, len(shared) * BLOCK_TOKENS
        if not sequence.generated:
            sequence.cached_tokens = sequence.computed
        self.running.append(self.waiting.popleft())
        return True

    def _grow(self, sequence: Sequence) -> bool:
        """Makes room for the newest token, at the cost of the youngest sequences, which start again later."""
        while len(sequence.blocks) < blocks_for(len(sequence.tokens)):
            if block := self.pool.take([], 1):
                sequence.blocks += block
            else:
                self.preemptions += 1
                if self._send_back() is sequence:
                    return False
        return True

    def _next_chunk(self, sequence: Sequence, budget: int) -> Chunk:
        chunk = Chunk(sequence, sequence.computed, min(len(sequence.tokens), sequence.computed + budget))
        sequence.computed = chunk.end
        # Published before they are computed: each layer writes a whole step before it reads, so
        # requests that arrive together share them too.
        extend_keys(sequence.keys, sequence.tokens)
        for index in range(chunk.start // BLOCK_TOKENS, chunk.end // BLOCK_TOKENS):
            self.pool.publish(sequence.blocks[index], sequence.keys[index])
        return chunk
