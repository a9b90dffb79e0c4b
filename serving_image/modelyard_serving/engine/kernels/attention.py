"""Sends a layer's stores and single queries to attention.cpp."""

import ctypes

import torch
from torch import Tensor

from modelyard_serving.engine.batching.attention import Heads, PagedLayer
from modelyard_serving.engine.batching.batch import Group
from modelyard_serving.engine.batching.blocks import BLOCK_TOKENS
from modelyard_serving.engine.kernels.building import load_kernel


class _Layer(ctypes.Structure):
    _fields_ = (
        ("keys", ctypes.c_void_p),
        ("values", ctypes.c_void_p),
        ("tokens_per_head", ctypes.c_int64),
        ("window", ctypes.c_int64),
        ("scale", ctypes.c_float),
        ("softcap", ctypes.c_float),
    )


class _KernelLayer(PagedLayer):
    has_kernel = True

    def __init__(self, layer: PagedLayer, library: ctypes.CDLL) -> None:
        super().__init__(layer.heads, layer.memory)
        heads, self._library, self._dtype = layer.heads, library, layer.memory.dtype
        tokens = self.keys.blocks_per_head * BLOCK_TOKENS
        planes = self.keys.tokens.data_ptr(), self.values.tokens.data_ptr()
        self._layer = ctypes.pointer(
            _Layer(*planes, tokens, heads.window or 0, heads.scale, heads.softcap or 0)
        )
        library.store.argtypes = (ctypes.c_void_p, ctypes.c_int64, *[ctypes.c_void_p] * 3)
        library.attend.argtypes = (ctypes.c_void_p, *[ctypes.c_int64] * 2, *[ctypes.c_void_p] * 4)

    def store(self, slots: Tensor, keys: Tensor, values: Tensor) -> None:
        keys, values = keys.to(self._dtype).contiguous(), values.to(self._dtype).contiguous()
        self._library.store(self._layer, keys.shape[0], slots.data_ptr(), keys.data_ptr(), values.data_ptr())

    def attend_group(self, group: Group, queries: Tensor) -> Tensor:
        if group.rows != group.size or queries.dtype != self._dtype:
            return super().attend_group(group, queries)
        queries = queries.contiguous()
        result = queries.new_empty((group.size, self.heads.query_heads, self.heads.value_size))
        pointers = map(Tensor.data_ptr, (group.blocks, group.query_positions, queries, result))
        self._library.attend(self._layer, group.rows, group.length // BLOCK_TOKENS, *pointers)
        return result


def attention_kernel(heads: Heads, dtype: torch.dtype) -> ctypes.CDLL | None:
    return load_kernel(
        "attention",
        BFLOAT16=int(dtype == torch.bfloat16),
        BLOCK_TOKENS=BLOCK_TOKENS,
        KEY_HEADS=heads.key_heads,
        REPEATS=heads.query_heads // heads.key_heads,
        KEY_SIZE=heads.key_size,
        VALUE_SIZE=heads.value_size,
    )


def with_kernel(layer: PagedLayer) -> PagedLayer:
    """Returns `layer` itself where the kernel does not apply."""
    heads, memory = layer.heads, layer.memory
    if memory.is_cuda or heads.sinks is not None or memory.dtype not in (torch.bfloat16, torch.float32):
        return layer
    library = attention_kernel(heads, memory.dtype)
    return _KernelLayer(layer, library) if library else layer
