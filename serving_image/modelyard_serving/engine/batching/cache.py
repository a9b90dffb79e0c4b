"""The memory for keys and values."""

import mmap

import torch
from torch import Tensor

from modelyard_serving.engine.batching.attention import Heads, PagedLayer
from modelyard_serving.engine.batching.blocks import BLOCK_TOKENS


class Cache:
    def __init__(
        self, layers: list[tuple[Heads, Tensor | None]], blocks: int, dtype: torch.dtype, device: torch.device
    ) -> None:
        sizes = [(blocks + 1) * BLOCK_TOKENS * heads.values_per_token for heads, _ in layers]
        self.blocks, self.bytes = blocks, sum(sizes) * dtype.itemsize
        # Zeros, since a masked NaN would still spoil a sum. Mapped ones take no memory until they are used.
        self._mapping = mmap.mmap(-1, self.bytes, mmap.MAP_PRIVATE) if device.type == "cpu" else None
        self._memory = (
            torch.zeros(sum(sizes), dtype=dtype, device=device)
            if self._mapping is None
            else torch.frombuffer(self._mapping, dtype=dtype)
        )
        parts = self._memory.split(sizes)
        self.layers = [
            PagedLayer(heads, sinks, part) for (heads, sinks), part in zip(layers, parts, strict=True)
        ]

    def wipe(self) -> None:
        self._memory.zero_()
