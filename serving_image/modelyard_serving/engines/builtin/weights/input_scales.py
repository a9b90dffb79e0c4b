"""Activation-aware scales for int4, as in AWQ: the weights of large inputs are enlarged before rounding.

Which inputs are large hardly depends on the text, so random tokens serve to find them.
"""

from functools import partial

import torch
from torch import Tensor, nn
from torch.nn.functional import linear
from transformers import PreTrainedModel

from modelyard_serving.engines.builtin.weights.linear_groups import LINEAR_TYPES
from modelyard_serving.models.pretrained import weight_of

# Most vocabularies have their common tokens first.
TOKENS, COMMON_TOKENS = 64, 8000
# Of the inputs' and the weights' mean squares. Chosen by SmolLM2-135M's perplexity.
INPUT_POWER, WEIGHT_POWER = 0.2, -0.25
# An input that these tokens leave idle may matter for others.
LIMITS = 0.3, 30


def mean_squares(model: PreTrainedModel) -> dict[nn.Module, Tensor]:
    """Of each input of each linear layer."""
    found: dict[nn.Module, Tensor] = {}

    def record(layer: nn.Module, values: Tensor) -> Tensor:
        rows, bias = values.flatten(0, -2).float(), getattr(layer, "bias", None)
        # A sequence's first token has outliers that no other has.
        found[layer] = rows[min(1, len(rows) - 1) :].square().nanmean(0)
        # In float32, since many CPUs multiply bfloat16 very slowly.
        result = linear(values.float(), weight_of(layer).float(), None if bias is None else bias.float())
        return result.to(values.dtype)

    layers = [layer for layer in model.modules() if type(layer) in LINEAR_TYPES]
    largest = min(COMMON_TOKENS, model.config.get_text_config().vocab_size // 2)
    for layer in layers:
        vars(layer)["forward"] = partial(record, layer)
    try:
        model(
            torch.randint(largest, (1, TOKENS), generator=torch.Generator().manual_seed(0)), use_cache=False
        )
    finally:
        for layer in layers:
            del vars(layer)["forward"]
    return found


def input_scales(weight: Tensor, squares: Tensor) -> Tensor:
    columns = weight.float().square().mean(0)
    scales = squares.clamp(min=1e-8) ** INPUT_POWER * columns.clamp(min=1e-12) ** WEIGHT_POWER
    return (scales / scales.median()).nan_to_num(1).clamp(*LIMITS)
