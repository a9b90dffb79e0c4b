"""The one place where a Triton kernel is launched."""

from typing import Any

import torch
import triton

# The interpreter computes with numpy, which has no bfloat16. So there, a dot product widens its inputs.
IS_INTERPRETED: bool = triton.knobs.runtime.interpret


def launch(kernel: Any, grid: tuple[int, ...], *arguments: Any, **constants: object) -> None:
    """Triton launches on the current GPU, and a layer split may have put the tensors on another."""
    first = arguments[0]
    if first.is_cuda and first.device.index != torch.cuda.current_device():
        with torch.cuda.device(first.device):
            kernel[grid](*arguments, **constants)
    else:
        kernel[grid](*arguments, **constants)


def padded(size: int) -> int:
    """A tile's sides are powers of two, and a dot product needs at least 16."""
    return max(16, 1 << (size - 1).bit_length())


def tiles(size: int, tile: int) -> int:
    return -(-size // tile)
