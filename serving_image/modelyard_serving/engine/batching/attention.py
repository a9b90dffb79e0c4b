"""Attention over the paged cache."""

from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn.functional import scaled_dot_product_attention

from modelyard_serving.engine.batching.batch import Batch, Group
from modelyard_serving.engine.batching.blocks import BLOCK_TOKENS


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
    sinks: Tensor | None = None
    # Where the layer runs, if not on the model's first card.
    card: torch.device | None = None

    @property
    def values_per_token(self) -> int:
        return self.key_heads * (self.key_size + self.value_size)


class _Plane:
    """A layer's keys, or its values: heads by tokens by size."""

    def __init__(self, memory: Tensor, heads: int, size: int) -> None:
        self.tokens, self._blocks = memory.view(-1, size), memory.view(-1, BLOCK_TOKENS * size)
        self._heads, self._size = heads, size
        self.blocks_per_head = len(self._blocks) // heads
        # torch scatters element by element, so wider elements make it several times faster.
        self._unit = torch.int64 if size * memory.itemsize % 8 == 0 else memory.dtype
        self._slots = memory.view(heads, -1, size).view(self._unit).transpose(0, 1)

    def store(self, slots: Tensor, fresh: Tensor) -> None:
        self._slots.index_copy_(0, slots, fresh.contiguous().view(self._unit))

    def copy(self, sources: Tensor, slots: Tensor) -> None:
        self._slots.index_copy_(0, slots, self._slots[sources])

    def gather(self, group: Group) -> Tensor:
        blocks = group.head_blocks(self._heads, self.blocks_per_head)
        return self._blocks.index_select(0, blocks).view(-1, group.length, self._size)


class PagedLayer:
    has_kernel = False

    def __init__(self, heads: Heads, memory: Tensor) -> None:
        self.heads, self.memory = heads, memory
        self._repeats = heads.query_heads // heads.key_heads
        split = len(memory) // (heads.key_size + heads.value_size) * heads.key_size
        self.keys = _Plane(memory[:split], heads.key_heads, heads.key_size)
        self.values = _Plane(memory[split:], heads.key_heads, heads.value_size)
        # On a CPU, the fused kernel is slow for single queries, and in bfloat16 without AMX.
        plain = heads.softcap is None and heads.sinks is None
        quick = memory.dtype != torch.bfloat16 or torch.cpu.get_capabilities().get("amx_bf16", False)
        self.fuses_single_queries = plain and memory.is_cuda
        self.fuses_runs = plain and (memory.is_cuda or quick)

    def attend(self, batch: Batch, queries: Tensor, keys: Tensor, values: Tensor) -> Tensor:
        """Stores the step's keys and values, then attends. Every tensor is tokens by heads by size."""
        self.store(batch.slots, keys, values)
        if batch.copies is not None:
            self.keys.copy(*batch.copies)
            self.values.copy(*batch.copies)
        total = queries.shape[0]
        if batch.groups[0].size == total:
            return self.attend_group(batch.groups[0], queries)
        result = queries.new_zeros(total, self.heads.query_heads, self.heads.value_size)
        start = 0
        for group in batch.groups:
            result[start : start + group.size] = self.attend_group(group, queries[start : start + group.size])
            start += group.size
        return result

    def store(self, slots: Tensor, keys: Tensor, values: Tensor) -> None:
        self.keys.store(slots, keys)
        self.values.store(slots, values)

    def attend_group(self, group: Group, queries: Tensor) -> Tensor:
        if group.rows == group.size:
            attend = self._fused_single_queries if self.fuses_single_queries else self._single_queries
        else:
            attend = self._fused_run if self.fuses_runs else self._run
        return attend(group, queries).reshape(group.size, self.heads.query_heads, self.heads.value_size)

    def _weights(self, group: Group, queries: Tensor) -> Tensor:
        """`queries` has a matrix for each row and key head, with all the query heads that read it."""
        heads = self.heads
        scores = torch.bmm(queries, self.keys.gather(group).mT)
        scores = scores.view(group.rows, heads.key_heads, -1, self._repeats, group.length)
        mask, scale = group.mask(heads.window, scores.dtype), heads.scale
        if heads.softcap:
            scores, scale = scores.mul_(scale / heads.softcap).tanh_(), heads.softcap
        torch.add(mask, scores, alpha=scale, out=scores)
        if heads.sinks is None:
            return scores.softmax(-1)
        sinks = heads.sinks.to(scores.dtype).view(heads.key_heads, 1, -1, 1).expand(*scores.shape[:-1], 1)
        return torch.cat((scores, sinks), -1).softmax(-1)[..., :-1].contiguous()

    def _single_queries(self, group: Group, queries: Tensor) -> Tensor:
        heads = self.heads
        weights = self._weights(group, queries.reshape(-1, self._repeats, heads.key_size))
        # A weighted sum of scattered rows is what an embedding bag computes, with no copy of the values.
        slots = group.head_slots(heads.key_heads, self.values.blocks_per_head, self._repeats)
        starts = group.run_starts(heads.query_heads)
        return torch.embedding_bag(self.values.tokens, slots, starts, per_sample_weights=weights.view(-1))[0]

    def _run(self, group: Group, queries: Tensor) -> Tensor:
        count = self.heads.key_heads
        by_head = queries.unflatten(1, (count, -1)).transpose(0, 1).flatten(1, 2)
        result = torch.bmm(
            self._weights(group, by_head).view(count, -1, group.length), self.values.gather(group)
        )
        return torch.unflatten(result, 1, (group.size, -1)).transpose(0, 1)

    def _fused_single_queries(self, group: Group, queries: Tensor) -> Tensor:
        heads = self.heads
        keys, values = (
            plane.gather(group).unflatten(0, (group.rows, -1)) for plane in (self.keys, self.values)
        )
        mask = group.mask(heads.window, queries.dtype)[:, 0]
        # The query heads that share a key head stand in for a run of queries.
        return scaled_dot_product_attention(
            queries.unflatten(1, (heads.key_heads, -1)), keys, values, mask, scale=heads.scale
        )

    def _fused_run(self, group: Group, queries: Tensor) -> Tensor:
        heads = self.heads
        keys, values = (
            plane.gather(group)[:, None].expand(-1, self._repeats, -1, -1)
            for plane in (self.keys, self.values)
        )
        by_head = queries.unflatten(1, (heads.key_heads, -1)).permute(1, 2, 0, 3)
        mask = group.mask(heads.window, queries.dtype)[:, :, :, 0]
        return scaled_dot_product_attention(by_head, keys, values, mask, scale=heads.scale).permute(
            2, 0, 1, 3
        )
