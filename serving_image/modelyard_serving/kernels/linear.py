"""Linear kernels from torch: plain, prepacked for oneDNN, int8 and int4. Weights are shaped (out, in)."""

from collections.abc import Callable

import torch
from torch import Tensor
from torch.nn.functional import linear

LinearKernel = Callable[[Tensor], Tensor]

INT4_GROUP = 32
# Above this many rows, widening the weight and using the ordinary kernel is faster than the int8 one.
INT8_KERNEL_ROWS = 24


def can_prepack(dtype: torch.dtype) -> bool:
    if not torch.backends.mkldnn.is_available():
        return False
    return dtype == torch.float32 or (
        dtype == torch.bfloat16 and torch.ops.mkldnn._is_mkldnn_bf16_supported()
    )


def plain(weight: Tensor, bias: Tensor | None) -> LinearKernel:
    weight = weight.contiguous()
    return lambda values: linear(values, weight, bias)


def prepack(weight: Tensor) -> Tensor:
    """Packs the weight once. oneDNN would repack at every call, which takes as long as the matmul."""
    packed: Tensor = torch.ops.mkldnn._reorder_linear_weight(weight.contiguous(), 16)
    return packed


def with_prepacked(packed: Tensor, bias: Tensor | None) -> LinearKernel:
    kernel = torch.ops.mkldnn._linear_pointwise.default
    return lambda values: kernel(values, packed, bias, "none", [], "")


def prepacked(weight: Tensor, bias: Tensor | None) -> LinearKernel:
    return with_prepacked(prepack(weight), bias)


def by_rows(kernel: LinearKernel, bias: Tensor | None) -> LinearKernel:
    def apply(values: Tensor) -> Tensor:
        result = kernel(values.reshape(-1, values.shape[-1]).contiguous()).view(*values.shape[:-1], -1)
        return result if bias is None else result + bias

    return apply


def can_quantize(weight: Tensor) -> bool:
    return weight.shape[0] % 16 == 0 and weight.shape[1] % INT4_GROUP == 0


def int8_codes(weight: Tensor) -> tuple[Tensor, Tensor]:
    """Symmetric weight-only quantization, with a scale for each output channel."""
    scales = (weight.abs().amax(1).float() / 127).clamp_(min=1e-7).to(weight.dtype)
    codes = (weight.float() / scales.float()[:, None]).round_().clamp_(-127, 127).to(torch.int8).contiguous()
    return codes, scales


def int8(weight: Tensor, bias: Tensor | None) -> LinearKernel:
    codes, scales = int8_codes(weight)

    def kernel(rows: Tensor) -> Tensor:
        if rows.shape[0] <= INT8_KERNEL_ROWS:
            return torch._weight_int8pack_mm(rows, codes, scales)
        return linear(rows, codes.to(rows.dtype).mul_(scales[:, None]))

    return by_rows(kernel, bias)


def int4_codes(weight: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """Quantizes in groups of INT4_GROUP inputs. A weight is (code - 8) * scale + middle."""
    runs = weight.float().unflatten(1, (-1, INT4_GROUP))
    lowest, highest = runs.aminmax(dim=-1, keepdim=True)
    scales = ((highest - lowest) / 15).clamp_(min=1e-7).to(weight.dtype)
    middles = (lowest + 8 * scales.float()).to(weight.dtype)
    codes = ((runs - middles) / scales + 8).round_().clamp_(0, 15).to(torch.int32).flatten(1).contiguous()
    return codes, scales, middles


def int4(weight: Tensor, bias: Tensor | None) -> LinearKernel:
    codes, scales, middles = int4_codes(weight)
    table = torch.cat((scales, middles), -1).transpose(0, 1).contiguous()
    packed = torch._convert_weight_to_int4pack_for_cpu(codes, 1)
    return by_rows(lambda rows: torch._weight_int4pack_mm_for_cpu(rows, packed, INT4_GROUP, table), bias)
