"""The one place where a Triton kernel is launched."""

from functools import cache
from typing import Any

import torch
import triton

# The interpreter computes with numpy, which has no bfloat16. So there, a dot product widens its inputs.
IS_INTERPRETED: bool = triton.knobs.runtime.interpret


def launch(kernel: Any, grid: tuple[int, ...], *arguments: Any, **constants: object) -> None:
    """Launches on the first tensor's GPU, which a layer split may make other than the current one."""
    first = arguments[0]
    if first.is_cuda and first.device.index != torch.cuda.current_device():
        with torch.cuda.device(first.device):
            kernel[grid](*arguments, **constants)
    else:
        kernel[grid](*arguments, **constants)


@cache
def is_before_ampere() -> bool:
    return not IS_INTERPRETED and bool(triton.runtime.driver.active.get_current_target().arch < 80)


def padded(size: int) -> int:
    """Rounds a tile's side up to a power of two, and to the 16 that a dot product needs."""
    return max(16, 1 << (size - 1).bit_length())


def tiles(size: int, tile: int) -> int:
    return -(-size // tile)
