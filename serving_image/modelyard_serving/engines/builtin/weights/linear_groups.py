"""Traces a forward pass to find the linear layers that read the same input, such as q, k and v."""

from collections import defaultdict

import torch
from torch import Tensor, nn
from transformers import PreTrainedModel
from transformers.pytorch_utils import Conv1D

from modelyard_serving.models.pretrained import cache_of, weight_of

LINEAR_TYPES = (nn.Linear, Conv1D)


class _Recorder(nn.Module):
    def __init__(self, layer: nn.Module) -> None:
        super().__init__()
        self.layer = layer
        self.inputs: list[Tensor] = []
        self.weight_was_read = False

    def forward(self, values: Tensor) -> Tensor:
        self.inputs.append(values)
        # Only the data flow matters, and a real matmul would page every weight into memory.
        return values.new_zeros(*values.shape[:-1], len(weight_of(self.layer)))

    def __getattr__(self, name: str) -> Tensor | nn.Module:
        try:
            return super().__getattr__(name)
        except AttributeError:
            # The model reads this layer's weight directly, so the layer cannot be replaced.
            self.weight_was_read = True
            value: Tensor = getattr(self.layer, name)
            return value


def find_linear_groups(model: PreTrainedModel) -> list[list[str]]:
    """Returns the names of the replaceable layers, in groups that one matmul can compute."""
    recorders = {
        name: _Recorder(layer) for name, layer in model.named_modules() if type(layer) in LINEAR_TYPES
    }
    try:
        for name, recorder in recorders.items():
            model.set_submodule(name, recorder)
        # Some models read a prompt and a single token by different code.
        tokens = torch.tensor([[1, 2]], device=model.device)
        model(tokens[:, :1], use_cache=True, **cache_of(model(tokens, use_cache=True)))
    finally:
        for name, recorder in recorders.items():
            model.set_submodule(name, recorder.layer)
    groups = defaultdict(list)
    for name, recorder in recorders.items():
        if recorder.inputs and not recorder.weight_was_read:
            groups[name.rpartition(".")[0], *map(id, recorder.inputs)].append(name)
    return list(groups.values())
