"""The structures that decoder.h reads."""

import ctypes

from modelyard_serving.kernels.cpu.linear import Matrix
from modelyard_serving.kernels.cpu.paged_attention import PagedLayer


class DecoderLayer(ctypes.Structure):
    _fields_ = (
        *((name, ctypes.POINTER(Matrix)) for name in ("qkv", "output", "gate_up", "down")),
        ("cache", ctypes.POINTER(PagedLayer)),
        *((name, ctypes.c_void_p) for name in ("attention_norm", "mlp_norm", "query_norm", "key_norm")),
        ("uses_window_tables", ctypes.c_int64),
    )


class Decoder(ctypes.Structure):
    _fields_ = (
        ("layers", ctypes.POINTER(DecoderLayer)),
        ("count", ctypes.c_int64),
        ("epsilon", ctypes.c_float),
    )
