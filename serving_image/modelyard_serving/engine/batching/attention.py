"""Attention over the paged cache."""

from collections.abc import Callable
from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn.functional import scaled_dot_product_attention

from modelyard_serving.engine.batching.blocks import BLOCK_TOKENS
from modelyard_serving.engine.batching.layout import Batch, Group


@dataclass(frozen=True)
class Heads:
    """The sizes and settings of one layer's attention."""

    query_heads: int
    key_heads: int
    key_size: int
    value_size: int
    scale: float
    window: int | None = None
    softcap: float | None = None

    @property
    def values_per_token(self) -> int:
        return self.key_heads * (self.key_size + self.value_size)


# From queries, the cache, each query's blocks and the mask, to the result.
RowKernel = Callable[[list[Tensor]], list[Tensor]]


class PagedLayer:
    def __init__(self, heads: Heads, sinks: Tensor | None, cache: Tensor) -> None:
        self.heads, self.sinks = heads, sinks
        # Blocks of tokens, each with every head's key and then its value.
        self.blocks = cache.view(-1, BLOCK_TOKENS, heads.key_heads, heads.key_size + heads.value_size)
        self._slots = self.blocks.flatten(0, 1)
        self.row_kernel: RowKernel | None = None

    def attend(self, batch: Batch, queries: Tensor, keys_and_values: Tensor) -> Tensor:
        """Stores the step's keys and values, then attends. All three are tokens by heads by size."""
        self._slots.index_copy_(0, batch.slots, keys_and_values)
        total, first = queries.shape[0], batch.groups[0]
        if first.query_positions.shape[0] == total:
            return self._attend_group(first, queries)
        result = queries.new_zeros(total, self.heads.query_heads, self.heads.value_size)
        start = 0
        for group in batch.groups:
            end = start + group.query_positions.shape[0]
            result[start:end] = self._attend_group(group, queries[start:end])
            start = end
        return result

    def _attend_group(self, group: Group, queries: Tensor) -> Tensor:
        heads, count = self.heads, queries.shape[0]
        mask = group.mask(heads.window, queries.dtype)
        rows, length = group.blocks.shape[0], mask.shape[1]
        if rows == count and self.row_kernel:
            return self.row_kernel([queries.contiguous(), self.blocks, group.blocks, mask])[0]
        cached = self.blocks.index_select(0, group.blocks.view(-1)).view(rows, length, heads.key_heads, -1)
        queries = queries.unflatten(1, (heads.key_heads, -1))
        if rows == count:
            # The query heads that share a key head stand in for a run of queries.
            sinks = None if self.sinks is None else self.sinks.view(1, heads.key_heads, -1, 1)
            result = self._weigh(queries, cached.transpose(1, 2), mask.view(rows, 1, 1, length), sinks)
        else:
            sinks = None if self.sinks is None else self.sinks.view(heads.key_heads, -1, 1, 1)
            cached = cached.permute(2, 0, 1, 3).expand(-1, queries.shape[2], -1, -1)
            result = self._weigh(queries.permute(1, 2, 0, 3), cached, mask[None, None], sinks).permute(
                2, 0, 1, 3
            )
        return result.reshape(count, heads.query_heads, heads.value_size)

    def _weigh(self, queries: Tensor, cached: Tensor, mask: Tensor, sinks: Tensor | None) -> Tensor:
        heads = self.heads
        keys, values = cached.split_with_sizes((heads.key_size, heads.value_size), -1)
        if heads.softcap is None and sinks is None:
            return scaled_dot_product_attention(queries, keys, values, mask, scale=heads.scale)
        scores = capped((queries @ keys.mT).float() * heads.scale, heads.softcap) + mask
        if sinks is not None:
            scores = torch.cat((scores, sinks.float().expand(*scores.shape[:-1], 1)), -1)
        return scores.softmax(-1)[..., : keys.shape[-2]].to(values.dtype) @ values


def capped(scores: Tensor, softcap: float | None) -> Tensor:
    return scores if softcap is None else torch.tanh(scores / softcap) * softcap
