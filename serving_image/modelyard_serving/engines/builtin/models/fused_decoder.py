"""Runs all the layers of our own decoder in one call of kernels/cpu/decoder.h."""

import ctypes

from torch import Tensor

from modelyard_serving.engines.builtin.attention.backend import AttentionBackend
from modelyard_serving.engines.builtin.attention.cpu import CpuAttention, step_of
from modelyard_serving.engines.builtin.attention.metadata import Batch
from modelyard_serving.engines.builtin.models.llama import Layer, Llama
from modelyard_serving.kernels.cpu.build import address, floats, library
from modelyard_serving.kernels.cpu.decoder import Decoder, DecoderLayer
from modelyard_serving.kernels.cpu.linear import FEW_ROWS, PackedLinear


def _gains(layer: Layer) -> list[Tensor | None]:
    norms = layer.attention_norm, layer.mlp_norm, layer.query_norm, layer.key_norm
    return [None if norm is None else floats(norm) for norm in norms]


class FusedDecoder:
    def __init__(self, model: Llama, linears: list[list[PackedLinear]], caches: list[CpuAttention]) -> None:
        kernels = library()
        assert kernels is not None
        # Kept alive here, since the kernel holds only their addresses.
        self._caches, self._gains = caches, list(map(_gains, model.layers))
        layers = [
            DecoderLayer(
                *(one.matrix for one in own), cache.paged_layer, *map(address, gains), cache.spec.frees_blocks
            )
            for own, cache, gains in zip(linears, caches, self._gains, strict=True)
        ]
        decoder = Decoder((DecoderLayer * len(layers))(*layers), len(layers), model.config.rms_norm_eps)
        self._decode, self._decoder = kernels.modelyard_decode, ctypes.pointer(decoder)
        every = [one for own in linears for one in own]
        self._widths = max(one.inputs for one in every), max(one.outputs for one in every)
        self._is_for_few_rows = any(one.for_many_rows for one in every)

    def __call__(self, batch: Batch, hidden: Tensor, cosines: Tensor, sines: Tensor) -> Tensor | None:
        if self._is_for_few_rows and len(hidden) > FEW_ROWS:
            return None
        hidden = floats(hidden)
        scratch = [hidden.new_empty(len(hidden) * width) for width in self._widths]
        steps = (ctypes.byref(step_of(one)) for one in (batch, batch.in_window or batch))
        self._decode(self._decoder, *steps, *map(address, (cosines, sines, hidden, *scratch)))
        return hidden


def fuse_decoder(model: Llama, attention: list[AttentionBackend]) -> FusedDecoder | None:
    """The fused decoder, or None unless all weights are packed and the KV cache uses the C++ kernel."""
    caches = [one for one in attention if isinstance(one, CpuAttention)]
    every = [(layer.qkv, layer.output, layer.gate_up, layer.down) for layer in model.layers]
    packed = [[one.kernel for one in own if isinstance(one.kernel, PackedLinear)] for own in every]
    is_whole = caches and list(map(len, packed)) == list(map(len, every))
    return FusedDecoder(model, packed, caches) if is_whole else None
