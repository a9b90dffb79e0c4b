"""Runs all the layers of our own decoder in one call of kernels/cpu/decoder.h."""

import ctypes

from torch import Tensor

from modelyard_serving.engines.builtin.attention.backend import AttentionBackend
from modelyard_serving.engines.builtin.attention.cpu import CpuAttention, step_of
from modelyard_serving.engines.builtin.attention.metadata import Batch
from modelyard_serving.engines.builtin.models.decoder.model import Decoder, Inputs, Layer
from modelyard_serving.kernels.cpu import decoder
from modelyard_serving.kernels.cpu.build import address, floats, library
from modelyard_serving.kernels.cpu.linear import FEW_ROWS, PackedLinear
from modelyard_serving.kernels.linear import LinearKernel


def _kernels(layer: Layer) -> dict[str, LinearKernel]:
    return {name: own.kernel for name in decoder.LINEARS if (own := getattr(layer, name))}


class FusedDecoder:
    def __init__(self, model: Decoder, caches: list[CpuAttention], linears: list[PackedLinear]) -> None:
        kernels = library()
        assert kernels is not None
        # Kept alive here, since the kernel holds only their addresses.
        self._caches, self._gains = caches, list[Tensor]()
        layers = (decoder.DecoderLayer * len(model.layers))(*map(self._layer, model.layers))
        self._layers = decoder.DecoderLayers(layers, len(layers), model.uses_gelu, model.config.rms_norm_eps)
        heads = max((one.query_heads + 2 * one.kv_heads) * one.key_size for one in model.attention_specs)
        self._widths = max(one.inputs for one in linears), max(one.outputs for one in linears), heads
        self._decode, self._is_for_few_rows = (
            kernels.modelyard_decode,
            any(one.for_many_rows for one in linears),
        )

    def _layer(self, layer: Layer) -> decoder.DecoderLayer:
        gains = {name: floats(own) for name in decoder.NORMS if (own := getattr(layer, name)) is not None}
        self._gains += gains.values()
        return decoder.DecoderLayer(
            **{name: one.matrix for name, one in _kernels(layer).items() if isinstance(one, PackedLinear)},
            **{name: address(one) for name, one in gains.items()},
            **{name: getattr(layer, name) for name in (*decoder.SWITCHES, "scale")},
            cache=layer.attention and self._caches[layer.cache].paged_layer,
            delta=layer.delta and layer.delta.layer,
            uses_window_tables=bool(layer.attention and layer.attention.frees_blocks),
        )

    def __call__(self, batch: Batch, inputs: Inputs) -> Tensor | None:
        if self._is_for_few_rows and len(inputs.hidden) > FEW_ROWS:
            return None
        hidden = floats(inputs.hidden)
        layer_inputs = None if inputs.layer_inputs is None else floats(inputs.layer_inputs)
        scratch = [hidden.new_empty(len(hidden) * width) for width in self._widths]
        angles = [decoder.Angles(*map(address, pair), pair[0].shape[1]) for pair in inputs.angles]
        step = decoder.DecoderStep(
            *(ctypes.pointer(step_of(one)) for one in (batch, batch.in_window or batch)),
            (decoder.Angles * len(angles))(*angles),
            inputs.segments,
            *map(address, (layer_inputs, hidden, *scratch)),
        )
        self._decode(ctypes.byref(self._layers), ctypes.byref(step))
        return hidden


def fuse_decoder(model: Decoder, attention: list[AttentionBackend]) -> FusedDecoder | None:
    """The fused decoder, or None unless all weights are packed and the KV cache uses the C++ kernel."""
    caches = [one for one in attention if isinstance(one, CpuAttention)]
    every = [one for layer in model.layers for one in _kernels(layer).values()]
    packed = [one for one in every if isinstance(one, PackedLinear)]
    return FusedDecoder(model, caches, packed) if caches and len(packed) == len(every) else None
