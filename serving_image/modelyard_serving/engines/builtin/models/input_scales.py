"""Activation-aware scales for int4, as in AWQ: the weights of large inputs are enlarged before rounding.

Which inputs are large hardly depends on the text, so random tokens serve to find them.
"""

import torch
from torch import Tensor
from torch.nn.functional import linear

# The calibration tokens come from the vocabulary's start, where most have their common tokens.
TOKENS, COMMON_TOKENS = 64, 8000
# The exponents of the inputs' and the weights' mean squares, chosen by SmolLM2-135M's perplexity.
INPUT_POWER, WEIGHT_POWER = 0.2, -0.25
# Bounds on a scale, since an input that these tokens leave idle may matter for other tokens.
LIMITS = 0.3, 30


def random_tokens(vocabulary_size: int) -> Tensor:
    largest = min(COMMON_TOKENS, vocabulary_size // 2)
    return torch.randint(largest, (TOKENS,), generator=torch.Generator().manual_seed(0))


def mean_squares(values: Tensor) -> Tensor:
    """The mean square of each input feature of a linear layer."""
    rows = values.flatten(0, -2).float()
    # A sequence's first token has outliers that no other has.
    return rows[min(1, len(rows) - 1) :].square().nanmean(0)


def widened_linear(values: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
    """A linear layer computed in float32, since many CPUs multiply bfloat16 very slowly."""
    return linear(values.float(), weight.float(), None if bias is None else bias.float()).to(values.dtype)


def input_scales(weight: Tensor, squares: Tensor) -> Tensor:
    columns = weight.float().square().mean(0)
    scales = squares.clamp(min=1e-8) ** INPUT_POWER * columns.clamp(min=1e-12) ** WEIGHT_POWER
    return (scales / scales.median()).nan_to_num(1).clamp(*LIMITS)
