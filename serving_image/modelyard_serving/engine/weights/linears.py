"""Replaces groups of linear layers with one product each."""

from collections.abc import Callable
from functools import partial

import torch
from torch import Tensor, nn
from transformers.pytorch_utils import Conv1D

from modelyard_serving.engine.weights.products import Product


class _Shared:
    """Computes a group's product when its first layer is called, and hands each layer its share."""

    def __init__(self, product: Product, sizes: list[int]) -> None:
        self._product, self._sizes = product, sizes
        self._input: Tensor | None = None
        self._shares: dict[int, Tensor] = {}

    def share(self, index: int, values: Tensor) -> Tensor:
        if values is not self._input or index not in self._shares:
            self._shares = dict(enumerate(self._product(values).split_with_sizes(self._sizes, -1)))
        share = self._shares.pop(index)
        self._input = values if self._shares else None
        return share.contiguous()


class _Replacement(nn.Module):
    def __init__(self, product: Product) -> None:
        super().__init__()
        self.forward = product


def weight_of(layer: nn.Module) -> Tensor:
    """As outputs by inputs, which GPT-2's layers have the other way round."""
    weight = layer.get_parameter("weight")
    return weight.t() if isinstance(layer, Conv1D) else weight


def joined(layers: list[nn.Module]) -> tuple[Tensor, Tensor | None]:
    weights = [weight_of(layer) for layer in layers]
    biases: list[Tensor | None] = [getattr(layer, "bias", None) for layer in layers]
    filled = [
        one.new_zeros(len(one)) if bias is None else bias for one, bias in zip(weights, biases, strict=True)
    ]
    weight = torch.cat(weights) if len(weights) > 1 else weights[0]
    return weight, torch.cat(filled) if any(bias is not None for bias in biases) else None


def replace_group(
    model: nn.Module, names: list[str], prepare: Callable[[list[nn.Module]], Product]
) -> Product:
    layers = [model.get_submodule(name) for name in names]
    product = prepare(layers)
    shared = _Shared(product, [len(weight_of(layer)) for layer in layers])
    for index, name in enumerate(names):
        model.set_submodule(name, _Replacement(partial(shared.share, index) if len(names) > 1 else product))
    return product
