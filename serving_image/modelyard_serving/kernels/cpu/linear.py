"""Packs a linear layer's weight for the kernel in linear.h, and calls that kernel."""

import ctypes
from enum import IntEnum

import torch
from torch import Tensor
from torch.nn.functional import pad

from modelyard_serving.kernels import linear
from modelyard_serving.kernels.cpu.build import address, floats
from modelyard_serving.kernels.linear import LinearKernel

# Beyond this many rows, oneDNN is faster, since it uses AMX.
FEW_ROWS = 32
ONEDNN_TILE = 64


class Format(IntEnum):
    FLOAT32 = 0
    BFLOAT16 = 1
    INT8 = 2
    INT4 = 3


class Matrix(ctypes.Structure):
    _fields_ = (
        *((name, ctypes.c_void_p) for name in ("words", "scales", "bias", "input_scales")),
        *((name, ctypes.c_int64) for name in ("outputs", "inputs", "format", "narrows")),
    )


class PackedLinear:
    """A linear kernel that sums in float32. With bfloat16 weights, a CPU may round the inputs too."""

    # The kernel to use instead for more than FEW_ROWS rows.
    for_many_rows: LinearKernel | None = None

    def __init__(
        self,
        library: ctypes.CDLL,
        weight: Tensor,
        kind: Format,
        words: Tensor,
        bias: Tensor | None,
        scales: Tensor | None = None,
    ) -> None:
        self._run, (self.outputs, self.inputs) = library.modelyard_linear, weight.shape
        self._tensors = words, *(None if one is None else floats(one) for one in (scales, bias))
        start = torch.ops.mkldnn.data_ptr(words) if words.is_mkldnn else address(words)
        addresses, narrows = map(address, self._tensors[1:]), weight.dtype == torch.bfloat16
        self.matrix = ctypes.pointer(Matrix(start, *addresses, None, *weight.shape, kind, narrows))

    def scale_inputs(self, factors: Tensor) -> None:
        self._input_scales = floats(factors)
        self.matrix.contents.input_scales = address(self._input_scales)

    def __call__(self, values: Tensor) -> Tensor:
        if values.shape[-1] != self.inputs:
            raise ValueError(f"A layer of {self.inputs} inputs was given {values.shape[-1]}.")
        rows = values.numel() // self.inputs
        if self.for_many_rows and rows > FEW_ROWS:
            return self.for_many_rows(values)
        widened = floats(values)
        results = widened.new_empty((*values.shape[:-1], self.outputs))
        if rows:
            self._run(self.matrix, widened.data_ptr(), rows, results.data_ptr())
        return results.to(values.dtype)


def _tiled(library: ctypes.CDLL, rows: Tensor) -> Tensor:
    words, tile = rows.contiguous().view(torch.int32), library.modelyard_tile()
    if missing := -len(words) % tile:
        words = pad(words, (0, 0, 0, missing))
    return words.view(-1, tile, words.shape[1]).mT.contiguous()


def exact(library: ctypes.CDLL, weight: Tensor, bias: Tensor | None) -> PackedLinear:
    """Keeps 16 bits of each weight if that loses nothing, as for a bfloat16 checkpoint in float32."""
    narrow = weight.bfloat16()
    if weight.shape[1] % 2 == 0 and (narrow is weight or torch.equal(narrow.float(), weight)):
        return PackedLinear(library, weight, Format.BFLOAT16, _tiled(library, narrow), bias)
    return PackedLinear(library, weight, Format.FLOAT32, _tiled(library, weight.float()), bias)


def beside_onednn(library: ctypes.CDLL, weight: Tensor, bias: Tensor | None) -> LinearKernel:
    """Uses oneDNN, for its bfloat16 instructions, and our kernel for few rows if it can share the packing."""
    packed, (outputs, inputs) = linear.prepack(weight), weight.shape
    general = linear.with_prepacked(packed, bias)
    padded_bytes = -(-outputs // ONEDNN_TILE) * ONEDNN_TILE * inputs * 2
    if (
        library.modelyard_tile() != ONEDNN_TILE
        or inputs % 2
        or torch.ops.mkldnn._nbytes(packed) != padded_bytes
    ):
        return general
    own = PackedLinear(library, weight, Format.BFLOAT16, packed, bias)
    own.for_many_rows = general
    # oneDNN picks its packing by CPU and shape without saying which, so test that our kernel reads it.
    probe = torch.randn(1, inputs, generator=torch.Generator().manual_seed(0)).bfloat16()
    expected = general(probe).float()
    return own if (own(probe) - expected).norm() < 0.01 * expected.norm() else general


def int8(library: ctypes.CDLL, weight: Tensor, bias: Tensor | None) -> PackedLinear:
    codes, scales = linear.int8_codes(weight)
    return PackedLinear(library, weight, Format.INT8, _tiled(library, codes), bias, scales)


def int4(library: ctypes.CDLL, weight: Tensor, bias: Tensor | None) -> PackedLinear:
    codes, scales, middles = linear.int4_codes(weight.bfloat16())
    nibbles = (codes ^ 8).to(torch.uint8).view(len(weight), -1, linear.INT4_GROUP)
    parts = scales.view(torch.uint8), middles.view(torch.uint8), nibbles[..., ::2] | nibbles[..., 1::2] << 4
    words = _tiled(library, torch.cat(parts, -1).flatten(1))
    return PackedLinear(library, weight, Format.INT4, words, bias)


def scale_inputs(kernel: LinearKernel, factors: Tensor) -> LinearKernel:
    if not isinstance(kernel, PackedLinear):
        return lambda values: kernel((values * factors).to(values.dtype))
    kernel.scale_inputs(factors)
    return kernel
