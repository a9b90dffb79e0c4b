"""Watches a model run, to find the linear layers that can be replaced and those that read the same input."""

from collections import defaultdict

import torch
from torch import Tensor, nn
from transformers import PreTrainedModel
from transformers.pytorch_utils import Conv1D

from modelyard_serving.engine.serial import cache_of
from modelyard_serving.engine.weights.linears import weight_of

LINEAR_TYPES = (nn.Linear, Conv1D)


class _Watched(nn.Module):
    def __init__(self, layer: nn.Module) -> None:
        super().__init__()
        self.layer = layer
        self.inputs: list[Tensor] = []
        self.opened = False

    def forward(self, values: Tensor) -> Tensor:
        self.inputs.append(values)
        # Only the wiring matters, and a real product would bring every weight into memory.
        return values.new_zeros(*values.shape[:-1], len(weight_of(self.layer)))

    def __getattr__(self, name: str) -> Tensor | nn.Module:
        try:
            return super().__getattr__(name)
        except AttributeError:
            # The model reaches past the layer for its weight, so the layer must stay as it is.
            self.opened = True
            value: Tensor = getattr(self.layer, name)
            return value


def survey(model: PreTrainedModel) -> list[list[str]]:
    """Returns the names of the replaceable layers, in groups that one product can compute."""
    watched = {name: _Watched(layer) for name, layer in model.named_modules() if type(layer) in LINEAR_TYPES}
    try:
        for name, watcher in watched.items():
            model.set_submodule(name, watcher)
        # Some models read a prompt and a single token by different code.
        tokens = torch.tensor([[1, 2]], device=model.device)
        model(tokens[:, :1], use_cache=True, **cache_of(model(tokens, use_cache=True)))
    finally:
        for name, watcher in watched.items():
            model.set_submodule(name, watcher.layer)
    groups = defaultdict(list)
    for name, watcher in watched.items():
        if watcher.inputs and not watcher.opened:
            groups[name.rpartition(".")[0], *map(id, watcher.inputs)].append(name)
    return list(groups.values())
