"""The cache's bookkeeping: which blocks are in use, and which prefixes they hold. It touches no tensor."""

import hashlib
from array import array
from collections import OrderedDict
from collections.abc import Iterable, Sequence

BLOCK_TOKENS = 16
# Padding writes here, and reads it under a mask. No sequence gets it.
SCRATCH_BLOCK = 0


def blocks_for(tokens: int) -> int:
    return -(-tokens // BLOCK_TOKENS)


def block_key(earlier: bytes, tokens: Sequence[int]) -> bytes:
    """Stands for a block's tokens and all that came before them."""
    return hashlib.blake2b(earlier + array("q", tokens).tobytes(), digest_size=16).digest()


class BlockPool:
    def __init__(self, size: int) -> None:
        self.size = size
        self._users = [0] * (size + 1)
        self._empty = list(range(size, SCRATCH_BLOCK, -1))
        # Blocks that nobody uses but that still hold a prefix, least recently used first.
        self._idle: OrderedDict[int, None] = OrderedDict()
        self._block_of: dict[bytes, int] = {}
        self._keys_of: dict[int, list[bytes]] = {}

    @property
    def available(self) -> int:
        return len(self._empty) + len(self._idle)

    def lookup(self, keys: Iterable[bytes]) -> list[int]:
        """The blocks of the longest prefix that is cached."""
        blocks = []
        for key in keys:
            if key not in self._block_of:
                break
            blocks.append(self._block_of[key])
        return blocks

    def take(self, shared: Sequence[int], fresh: int) -> list[int] | None:
        """Takes the `shared` blocks and `fresh` more, or nothing if there are too few."""
        if fresh + sum(block in self._idle for block in shared) > self.available:
            return None
        for block in shared:
            self._idle.pop(block, None)
        blocks = [*shared, *(self._empty.pop() if self._empty else self._evict() for _ in range(fresh))]
        for block in blocks:
            self._users[block] += 1
        return blocks

    def _evict(self) -> int:
        block, _ = self._idle.popitem(last=False)
        for key in self._keys_of.pop(block):
            del self._block_of[key]
        return block

    def publish(self, block: int, key: bytes) -> None:
        if key not in self._block_of:
            self._block_of[key] = block
            self._keys_of.setdefault(block, []).append(key)

    def release(self, blocks: Sequence[int]) -> None:
        # Last first: the end of a prefix is no use without its start, so it is evicted sooner.
        for block in reversed(blocks):
            self._users[block] -= 1
            if self._users[block] == 0:
                if block in self._keys_of:
                    self._idle[block] = None
                else:
                    self._empty.append(block)
