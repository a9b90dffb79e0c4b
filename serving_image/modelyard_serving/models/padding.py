"""Finds out whether texts of different lengths may share a batch."""

import logging
from collections.abc import Callable

import torch
from torch import Tensor

logger = logging.getLogger(__name__)

SHORT, LONG = "Hello", "Good morning to you, and to all of yours"
# The relative difference that rounding may cause. In 16 bits, a logit is precise to only about 0.1.
ROUNDING, NARROW_ROUNDING = 2e-4, 0.25


def can_pad(run: Callable[[list[str]], Tensor], dtype: torch.dtype) -> bool:
    """Tests whether padding is harmless. Some models have no padding token, or do not mask it."""
    [alone] = run([SHORT])
    try:
        padded, _ = run([SHORT, LONG])
    except (IndexError, ValueError) as error:
        logger.info("Each text runs alone, since the model takes no batch: %s", error)
        return False
    rounding = ROUNDING if dtype == torch.float32 else NARROW_ROUNDING
    if (padded - alone).norm() > rounding * max(1.0, float(alone.norm())):
        logger.info("Each text runs alone, since padding changes the model's answer.")
        return False
    return True
