"""RMSNorm, RoPE and SwiGLU by torch's operators. `gpu.elementwise` has each as one kernel."""

import torch
from torch import Tensor
from torch.nn import functional


def rms_norm(values: Tensor, weight: Tensor, epsilon: float) -> Tensor:
    return functional.rms_norm(values, weight.shape, weight, epsilon)


def rope(queries: Tensor, keys: Tensor, cosines: Tensor, sines: Tensor) -> tuple[Tensor, Tensor]:
    """Queries and keys are shaped (tokens, heads, size), and the angles (tokens, size)."""

    def rotate(heads: Tensor) -> Tensor:
        first, second = heads.chunk(2, -1)
        return heads * cosines[:, None] + torch.cat((-second, first), -1) * sines[:, None]

    return rotate(queries), rotate(keys)


def swiglu(gates: Tensor, values: Tensor) -> Tensor:
    return functional.silu(gates) * values
