"""The memory for keys and values."""

import contextlib
import mmap
from itertools import groupby

import torch
from torch import Tensor

from modelyard_serving.engine.batching.attention import Heads, PagedLayer
from modelyard_serving.engine.batching.blocks import BLOCK_TOKENS
from modelyard_serving.engine.kernels.attention import with_kernel


def _zeros(count: int, dtype: torch.dtype, device: torch.device) -> Tensor:
    if device.type != "cpu":
        return torch.zeros(count, dtype=dtype, device=device)
    # Mapped zeros cost no time at the start, and huge pages make scattered reads faster.
    mapping = mmap.mmap(-1, count * dtype.itemsize, mmap.MAP_PRIVATE)
    with contextlib.suppress(AttributeError, OSError):
        mapping.madvise(mmap.MADV_HUGEPAGE)
    return torch.frombuffer(mapping, dtype=dtype)


class Cache:
    def __init__(self, layers: list[Heads], blocks: int, dtype: torch.dtype, device: torch.device) -> None:
        sizes = [(blocks + 1) * BLOCK_TOKENS * heads.values_per_token for heads in layers]
        self.blocks, self.bytes = blocks, sum(sizes) * dtype.itemsize
        # Zeros, since even a masked NaN would spoil a sum.
        self.layers: list[PagedLayer] = []
        for card, run in groupby(zip(layers, sizes, strict=True), lambda layer: layer[0].card):
            heads, own_sizes = zip(*run, strict=True)
            memory = _zeros(sum(own_sizes), dtype, card or device).split(list(own_sizes))
            self.layers += map(with_kernel, map(PagedLayer, heads, memory))

    def wipe(self) -> None:
        for layer in self.layers:
            layer.memory.zero_()
