"""The attention back end for NVIDIA GPUs."""

from torch import Tensor

from modelyard_serving.engines.builtin.attention.backend import AttentionBackend, AttentionSpec
from modelyard_serving.engines.builtin.attention.metadata import Batch
from modelyard_serving.engines.builtin.attention.tables import prepare_batch
from modelyard_serving.engines.builtin.kv_cache.block_pool import BLOCK_SIZE
from modelyard_serving.kernels.gpu.paged_attention import PagedLayer


class CudaAttention(AttentionBackend):
    prepare_batch = staticmethod(prepare_batch)

    def __init__(self, spec: AttentionSpec, memory: Tensor) -> None:
        super().__init__(spec, memory)
        split = len(memory) // spec.values_per_token * spec.kv_heads * spec.key_size
        keys = memory[:split].view(-1, spec.kv_heads, spec.key_size)
        values = keys if spec.keys_are_values else memory[split:].view(-1, spec.kv_heads, spec.value_size)
        self._layer = PagedLayer(keys, values, BLOCK_SIZE, spec.scale, spec.window, spec.softcap, spec.sinks)

    def attend(self, batch: Batch, queries: Tensor, keys: Tensor, values: Tensor) -> Tensor:
        batch = (self.spec.frees_blocks and batch.in_window) or batch
        self._layer.store(batch.slot_mapping, keys, values)
        if batch.copies is not None:
            for plane in (self._layer.keys, self._layer.values):
                plane[batch.copies[1]] = plane[batch.copies[0]]
        tables, results = (
            batch.tables,
            queries.new_empty(len(queries), self.spec.query_heads, self.spec.value_size),
        )
        assert tables is not None
        inputs = queries, results, tables.block_tables, tables.query_starts, batch.positions
        if tables.decodes:
            self._layer.attend(*inputs, range(tables.decodes), 1)
        if tables.longest > 1:
            self._layer.attend(*inputs, range(tables.decodes, len(tables.block_tables)), tables.longest)
        return results
