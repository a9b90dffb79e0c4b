"""Paged attention from torch's own operators. It is for a CPU with no kernel for the model."""

import torch
from torch import Tensor
from torch.nn.functional import scaled_dot_product_attention

from modelyard_serving.engines.builtin.attention.backend import AttentionBackend, AttentionSpec
from modelyard_serving.engines.builtin.attention.grouping import prepare_batch
from modelyard_serving.engines.builtin.attention.metadata import AttentionGroup, Batch
from modelyard_serving.engines.builtin.kv_cache.block_pool import BLOCK_SIZE


class _PagedTensor:
    """One layer's keys, or its values, shaped (heads, slots, head size)."""

    def __init__(self, memory: Tensor, heads: int, size: int) -> None:
        self.tokens, self._blocks = memory.view(-1, size), memory.view(-1, BLOCK_SIZE * size)
        self._heads, self._size = heads, size
        self.blocks_per_head = len(self._blocks) // heads
        # torch scatters element by element, so wider elements make it several times faster.
        self._unit = torch.int64 if size * memory.itemsize % 8 == 0 else memory.dtype
        self._slots = memory.view(heads, -1, size).view(self._unit).transpose(0, 1)

    def store(self, slots: Tensor, fresh: Tensor) -> None:
        self._slots.index_copy_(0, slots, fresh.contiguous().view(self._unit))

    def copy(self, sources: Tensor, slots: Tensor) -> None:
        self._slots.index_copy_(0, slots, self._slots[sources])

    def gather(self, group: AttentionGroup) -> Tensor:
        blocks = group.head_blocks(self._heads, self.blocks_per_head)
        return self._blocks.index_select(0, blocks).view(-1, group.length, self._size)


class TorchAttention(AttentionBackend):
    prepare_batch = staticmethod(prepare_batch)

    def __init__(self, spec: AttentionSpec, memory: Tensor) -> None:
        super().__init__(spec, memory)
        self._repeats = spec.query_heads // spec.kv_heads
        split = len(memory) // spec.values_per_token * spec.kv_heads * spec.key_size
        self.keys = _PagedTensor(memory[:split], spec.kv_heads, spec.key_size)
        self.values = _PagedTensor(
            memory if spec.keys_are_values else memory[split:], spec.kv_heads, spec.value_size
        )
        # torch's SDPA has neither soft capping nor attention sinks, and without AMX it is slow in bfloat16.
        is_fast = memory.dtype != torch.bfloat16 or torch.cpu.get_capabilities().get("amx_bf16", False)
        self._uses_sdpa = is_fast and spec.softcap is None and spec.sinks is None

    def store(self, slots: Tensor, keys: Tensor, values: Tensor) -> None:
        self.keys.store(slots, keys)
        self.values.store(slots, values)

    def copy(self, sources: Tensor, slots: Tensor) -> None:
        self.keys.copy(sources, slots)
        self.values.copy(sources, slots)

    def attend(self, batch: Batch, queries: Tensor, keys: Tensor, values: Tensor) -> Tensor:
        batch = (self.spec.frees_blocks and batch.in_window) or batch
        self.store(batch.slot_mapping, keys, values)
        if batch.copies is not None:
            self.copy(*batch.copies)
        total = queries.shape[0]
        if batch.groups[0].size == total:
            return self._attend_group(batch.groups[0], queries)
        result = queries.new_zeros(total, self.spec.query_heads, self.spec.value_size)
        start = 0
        for group in batch.groups:
            rows = slice(start, start := start + group.size)
            result[rows] = self._attend_group(group, queries[rows])
        return result

    def _attend_group(self, group: AttentionGroup, queries: Tensor) -> Tensor:
        prefill = self.sdpa_prefill if self._uses_sdpa else self.prefill
        attend = self.decode if group.rows == group.size else prefill
        return attend(group, queries).reshape(group.size, self.spec.query_heads, self.spec.value_size)

    def _weights(self, group: AttentionGroup, queries: Tensor) -> Tensor:
        """The attention weights. `queries` has a matrix for each row and KV head, with its query heads."""
        spec = self.spec
        scores = torch.bmm(queries, self.keys.gather(group).mT)
        scores = scores.view(group.rows, spec.kv_heads, -1, self._repeats, group.length)
        mask, scale = group.mask(spec.window, scores.dtype), spec.scale
        if spec.softcap:
            scores, scale = scores.mul_(scale / spec.softcap).tanh_(), spec.softcap
        torch.add(mask, scores, alpha=scale, out=scores)
        if spec.sinks is None:
            return scores.softmax(-1)
        sinks = spec.sinks.to(scores.dtype).view(spec.kv_heads, 1, -1, 1).expand(*scores.shape[:-1], 1)
        return torch.cat((scores, sinks), -1).softmax(-1)[..., :-1].contiguous()

    def decode(self, group: AttentionGroup, queries: Tensor) -> Tensor:
        """Attention for queries that each have their own block table."""
        spec = self.spec
        weights = self._weights(group, queries.reshape(-1, self._repeats, spec.key_size))
        # A weighted sum of scattered rows is what an embedding bag computes, with no copy of the values.
        slots = group.head_slots(spec.kv_heads, self.values.blocks_per_head, self._repeats)
        starts = group.run_starts(spec.query_heads)
        return torch.embedding_bag(self.values.tokens, slots, starts, per_sample_weights=weights.view(-1))[0]

    def prefill(self, group: AttentionGroup, queries: Tensor) -> Tensor:
        """Attention for many queries that read one block table."""
        count = self.spec.kv_heads
        by_head = queries.unflatten(1, (count, -1)).transpose(0, 1).flatten(1, 2)
        result = torch.bmm(
            self._weights(group, by_head).view(count, -1, group.length), self.values.gather(group)
        )
        return torch.unflatten(result, 1, (group.size, -1)).transpose(0, 1)

    def sdpa_prefill(self, group: AttentionGroup, queries: Tensor) -> Tensor:
        spec = self.spec
        keys, values = (
            plane.gather(group)[:, None].expand(-1, self._repeats, -1, -1)
            for plane in (self.keys, self.values)
        )
        by_head = queries.unflatten(1, (spec.kv_heads, -1)).permute(1, 2, 0, 3)
        mask = group.mask(spec.window, queries.dtype)[:, :, :, 0]
        return scaled_dot_product_attention(by_head, keys, values, mask, scale=spec.scale).permute(2, 0, 1, 3)
