"""Finds when each token is spoken from the decoder's attention. Whisper's timestamps can be seconds off."""

from contextlib import ExitStack
from functools import partial
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn.functional import avg_pool1d

from modelyard_serving.models.whisper_generation import EncodedWindows

# Attention is summed over this many of the encoder's frames, of 20 ms each.
SUMMED_FRAMES = 15

# For each layer of the decoder, some of its cross-attention heads.
Heads = dict[int, list[int]]


def declared_heads(model: Any) -> Heads:
    """The config's alignment heads. Empty if there are none, or a distilled model lists its teacher's."""
    layers, heads = model.config.decoder_layers, model.config.decoder_attention_heads
    declared = getattr(model.generation_config, "alignment_heads", None) or []
    if any(layer >= layers or head >= heads for layer, head in declared):
        return {}
    return {layer: [head for its, head in declared if its == layer] for layer, _ in declared}


def upper_heads(model: Any) -> Heads:
    layers, heads = model.config.decoder_layers, model.config.decoder_attention_heads
    return {layer: list(range(heads)) for layer in range(layers // 2, layers)}


def cross_attention(model: Any, heads: Heads, encoded: EncodedWindows, tokens: Tensor) -> Tensor:
    """The heads' mean attention, shaped (tokens, frames). `output_attentions` would keep every layer's."""
    decoder, weights = model.get_decoder(), list[Tensor]()

    def add_weights(number: int, _module: object, _inputs: object, queries: Tensor) -> None:
        attention = decoder.layers[number].encoder_attn
        queries = queries[0].unflatten(1, (attention.num_heads, -1))[:, heads[number]].float()
        keys = encoded.layers[number][0][0, heads[number]].float()
        scores = torch.einsum("thd,hfd->htf", queries, keys) * attention.scaling
        weights.append(scores.softmax(-1).sum(0))

    with ExitStack() as hooks:
        for number in heads:
            projection = decoder.layers[number].encoder_attn.q_proj
            hooks.enter_context(projection.register_forward_hook(partial(add_weights, number)))
        model.base_model(decoder_input_ids=tokens, use_cache=True, **encoded.inputs())
    return torch.stack(weights).sum(0) / sum(map(len, heads.values()))


def best_path(attention: Tensor) -> tuple[NDArray[np.intp], NDArray[np.float32]]:
    """A frame for each token, in non-decreasing order, and the share of attention around each frame."""
    summed = avg_pool1d(attention, SUMMED_FRAMES, 1, SUMMED_FRAMES // 2).cpu().numpy() * SUMMED_FRAMES
    totals = summed.copy()
    for row in range(1, len(totals)):
        totals[row] += np.maximum.accumulate(totals[row - 1])
    frames, end = np.zeros(len(totals), np.intp), totals.shape[1]
    for row in reversed(range(len(totals))):
        frames[row] = totals[row, :end].argmax()
        end = frames[row] + 1
    return frames, summed[np.arange(len(frames)), frames]
