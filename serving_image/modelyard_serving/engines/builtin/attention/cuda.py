"""The attention back end for NVIDIA GPUs."""

from torch import Tensor

from modelyard_serving.engines.builtin.attention.backend import AttentionBackend, AttentionSpec
from modelyard_serving.engines.builtin.attention.metadata import Batch
from modelyard_serving.engines.builtin.block_pool import BLOCK_SIZE
from modelyard_serving.kernels.gpu.paged_attention import PagedLayer


class CudaAttention(AttentionBackend):
    def __init__(self, spec: AttentionSpec, memory: Tensor) -> None:
        super().__init__(spec, memory)
        split = len(memory) // spec.values_per_token * spec.kv_heads * spec.key_size
        keys = memory[:split].view(-1, spec.kv_heads, spec.key_size)
        values = keys if spec.keys_are_values else memory[split:].view(-1, spec.kv_heads, spec.value_size)
        self._layer = PagedLayer(keys, values, BLOCK_SIZE, spec.scale, spec.window, spec.softcap, spec.sinks)

    def _own(self, batch: Batch) -> Batch:
        return (self.spec.frees_blocks and batch.in_window) or batch

    def store(self, slots: Tensor, keys: Tensor, values: Tensor) -> None:
        self._layer.store(slots, keys, values)

    def read(self, batch: Batch, queries: Tensor, results: Tensor) -> None:
        """Computes attention from the KV cache. Rows beyond the batch's tokens are left as they are."""
        tables = self._own(batch).tables
        assert tables is not None
        inputs = queries, results, tables.block_tables, tables.query_starts, batch.positions
        if tables.decodes:
            self._layer.attend(*inputs, range(tables.decodes), 1)
        if tables.longest > 1:
            self._layer.attend(*inputs, range(tables.decodes, len(tables.block_tables)), tables.longest)

    def attend(self, batch: Batch, queries: Tensor, keys: Tensor, values: Tensor) -> Tensor:
        own = self._own(batch)
        self.store(own.slot_mapping, keys, values)
        if own.copies is not None:
            for plane in (self._layer.keys, self._layer.values):
                plane[own.copies[1]] = plane[own.copies[0]]
        results = queries.new_empty(len(queries), self.spec.query_heads, self.spec.value_size)
        self.read(batch, queries, results)
        return results
