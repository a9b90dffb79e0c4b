"""Calls gemv.cpp when a prepacked linear layer gets a single row, as in a lone request's decode."""

import ctypes
from collections.abc import Callable

import torch
from torch import Tensor

from modelyard_serving.kernels.build import load_kernel

TILE = 64


class _Weight(ctypes.Structure):
    _fields_ = (
        ("pairs", ctypes.c_void_p),
        ("bias", ctypes.c_void_p),
        ("outputs", ctypes.c_int64),
        ("inputs", ctypes.c_int64),
    )


def with_gemv(
    general: Callable[[Tensor], Tensor], packed: Tensor, bias: Tensor | None
) -> Callable[[Tensor], Tensor]:
    """Wraps `general`, which keeps `packed` and `bias` alive. Returns it unwrapped if GEMV does not apply."""
    outputs, inputs = packed.shape
    padded_bytes = -(-outputs // TILE) * TILE * inputs * 2
    if packed.dtype != torch.bfloat16 or inputs % 2 or torch.ops.mkldnn._nbytes(packed) != padded_bytes:
        return general
    if (library := load_kernel("gemv")) is None:
        return general
    kernel = library.gemv
    kernel.argtypes = (ctypes.c_void_p,) * 3
    weight = ctypes.pointer(
        _Weight(torch.ops.mkldnn.data_ptr(packed), None if bias is None else bias.data_ptr(), outputs, inputs)
    )
    one_row = (1, 1, inputs)

    def gemv(values: Tensor) -> Tensor:
        if values.shape != one_row or values.dtype != torch.bfloat16 or not values.is_contiguous():
            return general(values)
        result = values.new_empty((1, 1, outputs))
        kernel(weight, values.data_ptr(), result.data_ptr())
        return result

    # oneDNN picks its packing by CPU and shape, and does not say which.
    probe = torch.randn(one_row, generator=torch.Generator().manual_seed(0)).bfloat16()
    expected = general(probe).float()
    return gemv if (gemv(probe) - expected).norm() < 0.01 * expected.norm() else general
