"""Runs all the decoder layers of a Llama-like model in one call of kernels/cpu/decoder.h.

transformers still loads the model, and computes its embeddings, rotary angles, last norm and logits.
"""

import ctypes
from typing import Any

from torch import Tensor

from modelyard_serving.engines.builtin.attention.backend import AttentionBackend
from modelyard_serving.engines.builtin.attention.cpu import CpuAttention, step_of
from modelyard_serving.engines.builtin.attention.metadata import Batch
from modelyard_serving.engines.builtin.weights.loading import Weights
from modelyard_serving.kernels.cpu.build import address, floats, library
from modelyard_serving.kernels.cpu.decoder import Decoder, DecoderLayer
from modelyard_serving.kernels.cpu.linear import FEW_ROWS, PackedLinear

# By name, since families that look the same differ in ways that show only in long contexts.
ARCHITECTURES = {"LlamaForCausalLM", "MistralForCausalLM", "Qwen2ForCausalLM", "Qwen3ForCausalLM"}
LINEARS = (
    ("self_attn.q_proj", "self_attn.k_proj", "self_attn.v_proj"),
    ("self_attn.o_proj",),
    ("mlp.gate_proj", "mlp.up_proj"),
    ("mlp.down_proj",),
)


def _gains(layer: Any) -> list[Tensor | None]:
    of_heads = (getattr(layer.self_attn, name, None) for name in ("q_norm", "k_norm"))
    norms = layer.input_layernorm, layer.post_attention_layernorm, *of_heads
    return [None if norm is None else floats(norm.weight) for norm in norms]


class FusedDecoder:
    def __init__(self, model: Any, linears: list[list[PackedLinear]], caches: list[CpuAttention]) -> None:
        kernels = library()
        assert kernels is not None
        self._model, self._decode, self._caches = model, kernels.modelyard_decode, caches
        self._gains = [_gains(layer) for layer in model.model.layers]
        layers = [
            DecoderLayer(
                *(one.matrix for one in own), cache.paged_layer, *map(address, gains), cache.spec.frees_blocks
            )
            for own, cache, gains in zip(linears, caches, self._gains, strict=True)
        ]
        decoder = Decoder((DecoderLayer * len(layers))(*layers), len(layers), model.config.rms_norm_eps)
        self._decoder, every = ctypes.pointer(decoder), [one for own in linears for one in own]
        self._widths = max(one.inputs for one in every), max(one.outputs for one in every)
        # The most tokens of a step that it is the fastest way for. None is any number.
        self.most_tokens = FEW_ROWS if any(one.for_many_rows for one in every) else None

    def __call__(self, batch: Batch) -> Tensor:
        parts = self._model.model
        hidden = floats(parts.embed_tokens(batch.tokens[0]))
        angles = [floats(one) for one in parts.rotary_emb(hidden, batch.positions)]
        scratch = [hidden.new_empty(len(hidden) * width) for width in self._widths]
        steps = (ctypes.byref(step_of(one)) for one in (batch, batch.in_window or batch))
        self._decode(self._decoder, *steps, *map(address, (*angles, hidden, *scratch)))
        logits: Tensor = self._model.lm_head(parts.norm(hidden[batch.logits_indices]).to(self._model.dtype))
        return logits


def fuse_decoder(weights: Weights, attention: list[AttentionBackend]) -> FusedDecoder | None:
    """None if the kernel does not compute this model."""
    model, kind = weights.model, type(weights.model)
    if not (kind.__name__ in ARCHITECTURES and kind.__module__.startswith("transformers.models.")):
        return None
    caches = [one for one in attention if isinstance(one, CpuAttention)]
    linears = []
    for number in range(len(caches)):
        found = (
            weights.linears.get(tuple(f"model.layers.{number}.{one}" for one in names)) for names in LINEARS
        )
        linears.append([one for one in found if isinstance(one, PackedLinear)])
    is_whole = caches and all(len(own) == len(LINEARS) for own in linears)
    return FusedDecoder(model, linears, caches) if is_whole and model.config.hidden_act == "silu" else None
