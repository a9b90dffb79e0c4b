"""The attention back end for CPUs, which calls kernels/cpu/paged_attention.h."""

import ctypes

import torch
from torch import Tensor

from modelyard_serving.engines.builtin.attention.backend import AttentionBackend, AttentionSpec
from modelyard_serving.engines.builtin.attention.metadata import Batch
from modelyard_serving.engines.builtin.attention.tables import prepare_batch
from modelyard_serving.kernels.cpu.build import address, floats, library
from modelyard_serving.kernels.cpu.paged_attention import PagedLayer, Step


def has_kernel_for(specs: list[AttentionSpec], dtype: torch.dtype) -> bool:
    # The kernel keeps keys and values in different orders, so one vector cannot be both.
    is_latent = any(spec.keys_are_values for spec in specs)
    return dtype in (torch.bfloat16, torch.float32) and not is_latent and library() is not None


def step_of(batch: Batch) -> Step:
    """The batch as the kernel's Step struct. It holds raw pointers, so the caller must keep the batch."""
    tables, copies = batch.tables, batch.copies
    assert tables is not None
    tensors = batch.slot_mapping, batch.positions, tables.query_starts, tables.block_tables, copies
    copy_count = 0 if copies is None else copies.shape[1]
    return Step(*map(address, tensors), batch.tokens.shape[1], *tables.block_tables.shape, copy_count)


class CpuAttention(AttentionBackend):
    has_kernel = True
    prepare_batch = staticmethod(prepare_batch)

    def __init__(self, spec: AttentionSpec, memory: Tensor) -> None:
        super().__init__(spec, memory)
        kernels, slots = library(), len(memory) // spec.values_per_token
        assert kernels is not None
        self._attend = kernels.modelyard_attend
        self._sinks = None if spec.sinks is None else floats(spec.sinks)
        layer = PagedLayer(
            *map(address, (memory, memory[slots * spec.kv_heads * spec.key_size :], self._sinks)),
            *(
                memory.dtype == torch.bfloat16,
                spec.kv_heads,
                spec.query_heads // spec.kv_heads,
            ),
            *(spec.key_size, spec.value_size, spec.window or 0, spec.scale, spec.softcap or 0),
        )
        self.paged_layer = ctypes.pointer(layer)

    def attend(self, batch: Batch, queries: Tensor, keys: Tensor, values: Tensor) -> Tensor:
        step = step_of((self.spec.frees_blocks and batch.in_window) or batch)
        inputs = floats(queries), floats(keys), floats(values)
        if any(len(one) != step.tokens for one in inputs):
            raise ValueError("The model's attention has other tokens than the step.")
        results = inputs[0].new_empty(step.tokens, self.spec.query_heads, self.spec.value_size)
        self._attend(self.paged_layer, ctypes.byref(step), *map(address, (*inputs, results)))
        return results.to(queries.dtype)
