"""The structures that decoder.h reads."""

import ctypes

from modelyard_serving.kernels.cpu.delta_rule import DeltaLayer, Segments
from modelyard_serving.kernels.cpu.linear import Matrix
from modelyard_serving.kernels.cpu.paged_attention import PagedLayer, Step

LINEARS = "qkv", "output", "gate_up", "down", "input_gate", "input_projection"
NORMS = (
    *("attention_norm", "mlp_norm", "query_norm", "key_norm"),
    *("attention_output_norm", "mlp_output_norm", "input_norm"),
)
SWITCHES = "rope", "has_output_gate", "normalizes_values", "has_keys", "has_values"


class DecoderLayer(ctypes.Structure):
    _fields_ = (
        *((name, ctypes.POINTER(Matrix)) for name in LINEARS),
        ("cache", ctypes.POINTER(PagedLayer)),
        ("delta", ctypes.POINTER(DeltaLayer)),
        *((name, ctypes.c_void_p) for name in NORMS),
        *((name, ctypes.c_int64) for name in ("uses_window_tables", *SWITCHES)),
        ("scale", ctypes.c_float),
    )


class DecoderLayers(ctypes.Structure):
    _fields_ = (
        ("layers", ctypes.POINTER(DecoderLayer)),
        *((name, ctypes.c_int64) for name in ("count", "uses_gelu")),
        ("epsilon", ctypes.c_float),
    )


class Angles(ctypes.Structure):
    _fields_ = (("cosines", ctypes.c_void_p), ("sines", ctypes.c_void_p), ("size", ctypes.c_int64))


class DecoderStep(ctypes.Structure):
    _fields_ = (
        *((name, ctypes.POINTER(Step)) for name in ("step", "in_window")),
        ("angles", ctypes.POINTER(Angles)),
        ("segments", Segments),
        *((name, ctypes.c_void_p) for name in ("layer_inputs", "hidden", "inputs", "outputs", "heads")),
    )
