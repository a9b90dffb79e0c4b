"""Packs an encoder's layers for the kernel in encoder.h, and calls that kernel."""

import ctypes
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

import torch
from torch import Tensor, nn

from modelyard_serving.kernels.cpu.build import address, floats
from modelyard_serving.kernels.cpu.linear import Matrix, PackedLinear, exact


class _LayerNorm(ctypes.Structure):
    _fields_ = (("gains", ctypes.c_void_p), ("biases", ctypes.c_void_p), ("epsilon", ctypes.c_float))


class _EncoderLayer(ctypes.Structure):
    _fields_ = (
        *((name, ctypes.POINTER(Matrix)) for name in ("qkv", "output", "up", "down")),
        *((name, _LayerNorm) for name in ("attention_norm", "mlp_norm")),
    )


class _EncoderLayers(ctypes.Structure):
    _fields_ = (
        ("layers", ctypes.POINTER(_EncoderLayer)),
        *((name, ctypes.c_int64) for name in ("count", "heads", "normalizes_first")),
    )


class LayerParts(NamedTuple):
    query: nn.Linear
    key: nn.Linear
    value: nn.Linear
    output: nn.Linear
    up: nn.Linear
    down: nn.Linear
    attention_norm: nn.LayerNorm
    mlp_norm: nn.LayerNorm


class Encoder:
    def __init__(
        self, library: ctypes.CDLL, layers: Sequence[LayerParts], heads: int, *, normalizes_first: bool
    ) -> None:
        # Kept alive here, since the kernel holds only their addresses.
        self._library, self._kept = library, list[PackedLinear | Tensor]()
        packed = (_EncoderLayer * len(layers))(*map(self._layer, layers))
        self._layers = ctypes.pointer(_EncoderLayers(packed, len(layers), heads, normalizes_first))
        self._inner_values = library.modelyard_encoder_rows() * max(one.up.out_features for one in layers)

    def _merged(self, *parts: nn.Linear) -> PackedLinear:
        biases: list[Tensor] = [
            one.weight.new_zeros(one.out_features) if one.bias is None else one.bias for one in parts
        ]
        self._kept.append(
            packed := exact(self._library, torch.cat([one.weight for one in parts]), torch.cat(biases))
        )
        return packed

    def _norm(self, norm: nn.LayerNorm) -> _LayerNorm:
        self._kept += (own := [floats(norm.weight).clone(), floats(norm.bias).clone()])
        return _LayerNorm(*map(address, own), norm.eps)

    def _layer(self, parts: LayerParts) -> _EncoderLayer:
        groups = (parts.query, parts.key, parts.value), (parts.output,), (parts.up,), (parts.down,)
        matrices = (self._merged(*group).matrix for group in groups)
        return _EncoderLayer(*matrices, self._norm(parts.attention_norm), self._norm(parts.mlp_norm))

    def __call__(self, hidden: Tensor, lengths: Sequence[int]) -> None:
        """Changes `hidden` in place. It has float32 rows, for sequences of these lengths."""
        starts = (ctypes.c_int64 * (len(lengths) + 1))(0, *accumulate(lengths))
        scratch = [
            hidden.new_empty(size) for size in (3 * hidden.numel(), hidden.numel(), self._inner_values)
        ]
        self._library.modelyard_encode(self._layers, starts, len(lengths), *map(address, (hidden, *scratch)))
