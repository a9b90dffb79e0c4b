"""The kernels that a device has, and the choice among them for a linear layer."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import torch
from torch import Tensor

from modelyard_serving.engines.builtin.models.input_scales import input_scales
from modelyard_serving.kernels import elementwise, linear
from modelyard_serving.kernels.linear import LinearKernel

# A weight, shaped (outputs, inputs), and a bias.
LinearWeights = tuple[Tensor, Tensor | None]


def merged(parts: Sequence[LinearWeights]) -> LinearWeights:
    """Merges linear layers into one that computes all of their outputs side by side."""
    if len(parts) == 1:
        return parts[0]
    biases = [weight.new_zeros(len(weight)) if bias is None else bias for weight, bias in parts]
    has_bias = any(bias is not None for _, bias in parts)
    return torch.cat([weight for weight, _ in parts]), torch.cat(biases) if has_bias else None


@dataclass(frozen=True)
class DeviceKernels:
    quantizers: Mapping[str, Callable[[Tensor, Tensor | None], LinearKernel]]
    rms_norm: Callable[[Tensor, Tensor, float], Tensor] = elementwise.rms_norm
    rope: Callable[[Tensor, Tensor, Tensor, Tensor], tuple[Tensor, Tensor]] = elementwise.rope
    swiglu: Callable[[Tensor, Tensor], Tensor] = elementwise.swiglu
    # The remaining fields are for a CPU only. `pack` returns None for a weight that it cannot pack.
    pack: Callable[[Tensor, Tensor | None], LinearKernel | None] | None = None
    # Whether `pack` takes bfloat16 weights for a model in float32.
    widens: Callable[[], bool] = lambda: False
    # Whether it runs the families that need the C++ kernels.
    has_library: Callable[[], bool] = lambda: False
    # Makes a kernel multiply its inputs by these factors first.
    scale_inputs: Callable[[LinearKernel, Tensor], LinearKernel] | None = None

    def needs_input_squares(self, quantization: str) -> bool:
        return quantization == "int4" and self.scale_inputs is not None

    def converted(
        self, weight: Tensor, bias: Tensor | None, quantization: str, input_squares: Tensor | None
    ) -> LinearKernel | None:
        """A kernel with its own copy of the weight, quantized or packed. None if the device has none."""
        if not ((quantize := self.quantizers.get(quantization)) and linear.can_quantize(weight)):
            return self.pack(weight, bias) if self.pack else None
        if input_squares is None or self.scale_inputs is None:
            return quantize(weight, bias)
        scales = input_scales(weight, input_squares)
        return self.scale_inputs(quantize((weight * scales).to(weight.dtype), bias), 1 / scales)
