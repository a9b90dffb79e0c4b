"""Calls sampling.h."""

import ctypes

import torch
from torch import Tensor

from modelyard_serving.kernels.cpu.build import address, floats


def choose(library: ctypes.CDLL, logits: Tensor, settings: Tensor) -> Tensor:
    """As the GPU's kernel of the same name."""
    widened, tokens = floats(logits), torch.empty(len(logits), dtype=torch.int64)
    library.modelyard_choose(address(widened), *widened.shape, address(settings), address(tokens))
    return tokens
