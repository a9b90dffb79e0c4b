"""The attention back end for CPUs. Decode and cache writes go to kernels/paged_attention.cpp."""

import ctypes

import torch
from torch import Tensor

from modelyard_serving.engines.builtin.attention.backend import AttentionSpec
from modelyard_serving.engines.builtin.attention.metadata import AttentionGroup
from modelyard_serving.engines.builtin.attention.torch_ops import TorchAttention
from modelyard_serving.engines.builtin.block_pool import BLOCK_SIZE
from modelyard_serving.kernels.build import load_kernel


class _Layer(ctypes.Structure):
    _fields_ = (
        ("keys", ctypes.c_void_p),
        ("values", ctypes.c_void_p),
        ("tokens_per_head", ctypes.c_int64),
        ("window", ctypes.c_int64),
        ("scale", ctypes.c_float),
        ("softcap", ctypes.c_float),
    )


def attention_kernel(spec: AttentionSpec, dtype: torch.dtype) -> ctypes.CDLL | None:
    """Returns None if the kernel does not cover this layer, or cannot be built."""
    if spec.sinks is not None or dtype not in (torch.bfloat16, torch.float32):
        return None
    return load_kernel(
        "paged_attention",
        BFLOAT16=int(dtype == torch.bfloat16),
        BLOCK_SIZE=BLOCK_SIZE,
        KV_HEADS=spec.kv_heads,
        REPEATS=spec.query_heads // spec.kv_heads,
        KEY_SIZE=spec.key_size,
        VALUE_SIZE=spec.value_size,
    )


class CpuAttention(TorchAttention):
    tile_tokens = 128
    # Small, so that the gathered copy stays in the CPU's caches.
    gather_tokens = 4096

    def __init__(self, spec: AttentionSpec, memory: Tensor) -> None:
        super().__init__(spec, memory)
        self._dtype, self._kernel = memory.dtype, attention_kernel(spec, memory.dtype)
        self.has_kernel = self._kernel is not None
        # Without AMX, torch's fused attention is slow in bfloat16.
        has_amx = torch.cpu.get_capabilities().get("amx_bf16", False)
        self._uses_sdpa = self.fits_sdpa and (memory.dtype != torch.bfloat16 or has_amx)
        tokens = self.keys.blocks_per_head * BLOCK_SIZE
        starts = self.keys.tokens.data_ptr(), self.values.tokens.data_ptr()
        self._layer = ctypes.pointer(_Layer(*starts, tokens, spec.window or 0, spec.scale, spec.softcap or 0))
        if self._kernel:
            self._kernel.store.argtypes = (ctypes.c_void_p, ctypes.c_int64, *[ctypes.c_void_p] * 3)
            self._kernel.attend.argtypes = (ctypes.c_void_p, *[ctypes.c_int64] * 2, *[ctypes.c_void_p] * 4)

    def store(self, slots: Tensor, keys: Tensor, values: Tensor) -> None:
        if self._kernel is None:
            super().store(slots, keys, values)
            return
        keys, values = keys.to(self._dtype).contiguous(), values.to(self._dtype).contiguous()
        self._kernel.store(self._layer, keys.shape[0], slots.data_ptr(), keys.data_ptr(), values.data_ptr())

    def prefill(self, group: AttentionGroup, queries: Tensor) -> Tensor:
        return self.sdpa_prefill(group, queries) if self._uses_sdpa else super().prefill(group, queries)

    def decode(self, group: AttentionGroup, queries: Tensor) -> Tensor:
        if self._kernel is None or queries.dtype != self._dtype:
            return super().decode(group, queries)
        queries = queries.contiguous()
        result = queries.new_empty((group.size, self.spec.query_heads, self.spec.value_size))
        pointers = map(Tensor.data_ptr, (group.block_tables, group.query_positions, queries, result))
        self._kernel.attend(self._layer, group.rows, group.length // BLOCK_SIZE, *pointers)
        return result
