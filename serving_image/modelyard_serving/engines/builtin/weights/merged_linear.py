"""Replaces each group of linear layers with one merged matmul."""

from collections.abc import Callable
from functools import partial

import torch
from torch import Tensor, nn

from modelyard_serving.kernels.linear import LinearKernel
from modelyard_serving.models.pretrained import weight_of


class _MergedLinear:
    """Computes the matmul when the group's first layer is called, and hands each layer its columns."""

    def __init__(self, kernel: LinearKernel, sizes: list[int], in_place: bool) -> None:
        self._kernel, self._sizes, self._in_place = kernel, sizes, in_place
        self._input: Tensor | None = None
        self._shares: dict[int, Tensor] = {}

    def share(self, index: int, values: Tensor) -> Tensor:
        if values is not self._input or index not in self._shares:
            self._shares = dict(enumerate(self._kernel(values).split_with_sizes(self._sizes, -1)))
        share = self._shares.pop(index)
        self._input = values if self._shares else None
        return share if self._in_place else share.contiguous()


class _Replacement(nn.Module):
    def __init__(self, kernel: LinearKernel) -> None:
        super().__init__()
        self.forward = kernel


def merge_weights(layers: list[nn.Module]) -> tuple[Tensor, Tensor | None]:
    weights = [weight_of(layer) for layer in layers]
    biases: list[Tensor | None] = [getattr(layer, "bias", None) for layer in layers]
    filled = [
        one.new_zeros(len(one)) if bias is None else bias for one, bias in zip(weights, biases, strict=True)
    ]
    weight = torch.cat(weights) if len(weights) > 1 else weights[0]
    return weight, torch.cat(filled) if any(bias is not None for bias in biases) else None


def replace_group(
    model: nn.Module,
    names: list[str],
    prepare: Callable[[list[nn.Module]], LinearKernel],
    *,
    in_place: bool = False,
) -> LinearKernel:
    layers = [model.get_submodule(name) for name in names]
    kernel = prepare(layers)
    shared = _MergedLinear(kernel, [len(weight_of(layer)) for layer in layers], in_place)
    for index, name in enumerate(names):
        model.set_submodule(name, _Replacement(partial(shared.share, index) if len(names) > 1 else kernel))
    return kernel
