"""Replaces a module's linear layers with the CPU's kernel, which is faster than torch's for few rows."""

from typing import Any

import torch
from torch import Tensor, nn

from modelyard_serving.kernels.cpu.build import library
from modelyard_serving.kernels.cpu.linear import PackedLinear, exact


class _Packed(nn.Module):
    def __init__(self, kernel: PackedLinear) -> None:
        super().__init__()
        self._kernel = kernel

    def forward(self, values: Tensor) -> Tensor:
        return self._kernel(values)


def pack_linears(model: nn.Module) -> None:
    # By name, so that each layer is freed as it is replaced.
    for name in [name for name, _ in model.named_modules()]:
        layer: Any = model.get_submodule(name)
        is_plain = type(layer) is nn.Linear and layer.weight.is_cpu and layer.weight.dtype == torch.float32
        if is_plain and (kernels := library()):
            model.set_submodule(name, _Packed(exact(kernels, layer.weight, layer.bias)))
