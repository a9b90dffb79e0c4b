"""The KV cache's memory. Each layer's attention back end gets that layer's share."""

from collections.abc import Callable
from itertools import groupby

import torch
from torch import Tensor

from modelyard_serving.engines.builtin.attention.backend import AttentionBackend, AttentionSpec
from modelyard_serving.engines.builtin.kv_cache.block_pool import BLOCK_SIZE
from modelyard_serving.engines.builtin.kv_cache.manager import SlidingWindow

# Allocates this many zeros on a layer's device. They must be zeros, since even a masked NaN spoils a sum.
Allocate = Callable[[int, torch.device | None], Tensor]


class KVCache:
    def __init__(
        self,
        specs: list[AttentionSpec],
        num_blocks: int,
        window: SlidingWindow | None,
        backend: type[AttentionBackend],
        allocate: Allocate,
    ) -> None:
        self.num_blocks, self.window = num_blocks, window
        self.layers: list[AttentionBackend] = []
        for device, run in groupby(specs, lambda spec: spec.device):
            own = list(run)
            # One extra block, for the null block.
            blocks = [1 + (window.num_blocks if window and spec.frees_blocks else num_blocks) for spec in own]
            sizes = [
                count * BLOCK_SIZE * spec.values_per_token for count, spec in zip(blocks, own, strict=True)
            ]
            self.layers += map(backend, own, allocate(sum(sizes), device).split(sizes))
        self.bytes = sum(layer.memory.nbytes for layer in self.layers)

    def wipe(self) -> None:
        for layer in self.layers:
            layer.memory.zero_()
