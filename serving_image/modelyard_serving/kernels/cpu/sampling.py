"""Calls sampling.h."""

import ctypes

import torch
from torch import Tensor

from modelyard_serving.kernels.cpu.build import address, floats


def choose(library: ctypes.CDLL, logits: Tensor, settings: Tensor) -> Tensor:
    """Picks a token from each row, with the same `settings` as `kernels.gpu.sampling.choose`."""
    widened, tokens = floats(logits), torch.empty(len(logits), dtype=torch.int64)
    library.modelyard_choose(address(widened), *widened.shape, address(settings), address(tokens))
    return tokens
