"""Decides which tokens of which sequences the next step reads. It touches no tensor."""

from collections import deque
from collections.abc import Collection
from dataclasses import dataclass

from modelyard_serving.engine.batching.blocks import BLOCK_TOKENS, BlockPool, block_key, blocks_for
from modelyard_serving.engine.sequence import Sequence

# The most tokens that a step scores, since each has a whole vocabulary of logits.
MOST_SCORED = 256


def _key(sequence: Sequence, index: int, end: int) -> bytes:
    """Of the block `index`, as far as the token `end`."""
    # Another adapter makes other keys and values of the same tokens.
    earlier = (
        sequence.keys[index - 1] if index else block_key((sequence.generation.adapter or "").encode(), ())
    )
    return block_key(earlier, sequence.identity(index * BLOCK_TOKENS, end))


def _extend_keys(sequence: Sequence) -> None:
    for index in range(len(sequence.keys), len(sequence.tokens) // BLOCK_TOKENS):
        sequence.keys.append(_key(sequence, index, (index + 1) * BLOCK_TOKENS))


@dataclass(frozen=True, slots=True)
class Chunk:
    sequence: Sequence
    start: int
    end: int

    @property
    def is_last(self) -> bool:
        """Whether the next token follows from this chunk."""
        return self.end == len(self.sequence.tokens)

    @property
    def copies(self) -> list[tuple[int, int]]:
        """From which slot of the cache to which, before it is read."""
        sequence = self.sequence
        if not sequence.borrowed or self.start != sequence.generation.shared_tokens:
            return []
        source, own = sequence.borrowed[0], sequence.blocks[self.start // BLOCK_TOKENS]
        return [
            (source * BLOCK_TOKENS + at, own * BLOCK_TOKENS + at) for at in range(self.start % BLOCK_TOKENS)
        ]

    @property
    def wanted(self) -> range:
        """The tokens whose output is needed."""
        return range(max(self.start, self.sequence.first_wanted), self.end)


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
        budget, scorable = self._step_tokens, MOST_SCORED
        # Only the youngest can still be in its prompt, so every stream gets its token first.
        while budget and scorable and (len(chunks) < len(self.running) or self._admit()):
            sequence = self.running[len(chunks)]
            if not self._grow(sequence):
                break
            unwanted = sequence.first_wanted - sequence.computed
            chunks.append(chunk := self._next_chunk(sequence, min(budget, unwanted + scorable)))
            budget -= chunk.end - chunk.start
            scorable -= len(chunk.wanted) if sequence.unscored else 0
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
        self.pool.release(sequence.blocks + sequence.borrowed)
        sequence.blocks, sequence.borrowed, sequence.computed = [], [], 0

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
        _extend_keys(sequence)
        shared = self.pool.lookup(sequence.keys[: sequence.first_wanted // BLOCK_TOKENS])
        fresh, fork = blocks_for(len(sequence.tokens)) - len(shared), sequence.generation.shared_tokens
        # Shared tokens that fill only a part of a block are copied from it.
        is_next = fork % BLOCK_TOKENS and fork // BLOCK_TOKENS == len(shared)
        borrowed = self.pool.lookup([_key(sequence, len(shared), fork)] if is_next else [])
        if borrowed and (blocks := self.pool.take(borrowed + shared, fresh)):
            sequence.borrowed, sequence.blocks, sequence.computed = borrowed, blocks[1:], fork
        elif blocks := self.pool.take(shared, fresh):
            sequence.blocks, sequence.computed = blocks, len(shared) * BLOCK_TOKENS
        else:
            return False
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
        _extend_keys(sequence)
        for index in range(chunk.start // BLOCK_TOKENS, chunk.end // BLOCK_TOKENS):
            self.pool.publish(sequence.blocks[index], sequence.keys[index])
        if chunk.start < (fork := sequence.generation.shared_tokens) <= chunk.end and fork % BLOCK_TOKENS:
            self.pool.publish(sequence.blocks[index := fork // BLOCK_TOKENS], _key(sequence, index, fork))
        return chunk
