"""Allocates the KV cache's blocks, and keeps the prefix cache. It touches no tensor."""

import hashlib
from array import array
from collections import OrderedDict
from collections.abc import Iterable, Sequence

BLOCK_SIZE = 16
# Padding writes here, and reads it under a mask. No sequence gets it.
NULL_BLOCK = 0


def blocks_for(tokens: int) -> int:
    return -(-tokens // BLOCK_SIZE)


def block_hash(parent: bytes, tokens: Sequence[int]) -> bytes:
    """Hashes a block's tokens together with the hash of the block before it."""
    return hashlib.blake2b(parent + array("q", tokens).tobytes(), digest_size=16).digest()


class BlockPool:
    def __init__(self, size: int) -> None:
        self.size = size
        self._ref_counts = [0] * (size + 1)
        self._free = list(range(size, NULL_BLOCK, -1))
        # Blocks that no sequence uses but that the prefix cache still has, least recently used first.
        self._evictable: OrderedDict[int, None] = OrderedDict()
        self._block_of: dict[bytes, int] = {}
        self._hashes_of: dict[int, list[bytes]] = {}

    @property
    def available(self) -> int:
        return len(self._free) + len(self._evictable)

    def lookup(self, hashes: Iterable[bytes]) -> list[int]:
        """The blocks of the longest prefix that is cached."""
        blocks = []
        for key in hashes:
            if key not in self._block_of:
                break
            blocks.append(self._block_of[key])
        return blocks

    def has_capacity(self, shared: Sequence[int], fresh: int) -> bool:
        return fresh + sum(block in self._evictable for block in shared) <= self.available

    def take(self, shared: Sequence[int], fresh: int) -> list[int] | None:
        """References the `shared` blocks and allocates `fresh` more. Returns None if too few are free."""
        if not self.has_capacity(shared, fresh):
            return None
        for block in shared:
            self._evictable.pop(block, None)
        blocks = [*shared, *(self._free.pop() if self._free else self._evict() for _ in range(fresh))]
        for block in blocks:
            self._ref_counts[block] += 1
        return blocks

    def _evict(self) -> int:
        return self._unpublish(next(iter(self._evictable)))

    def _unpublish(self, block: int) -> int:
        del self._evictable[block]
        for key in self._hashes_of.pop(block):
            del self._block_of[key]
        return block

    def forget(self, key: bytes) -> None:
        """Frees a cached block ahead of its turn, unless a sequence uses it."""
        if self._block_of.get(key) in self._evictable:
            self._free.append(self._unpublish(self._block_of[key]))

    def publish(self, block: int, key: bytes) -> None:
        """Adds a block to the prefix cache."""
        if key not in self._block_of:
            self._block_of[key] = block
            self._hashes_of.setdefault(block, []).append(key)

    def release(self, blocks: Sequence[int]) -> None:
        # Released last block first:
        # the end of a prefix is useless without its start, so it is evicted sooner.
        for block in reversed(blocks):
            self._ref_counts[block] -= 1
            if self._ref_counts[block] == 0:
                if block in self._hashes_of:
                    self._evictable[block] = None
                else:
                    self._free.append(block)
