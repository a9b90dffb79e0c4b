"""Splits a model's layers over several GPUs, with successive layers on each.

The first GPU has everything else, and every layer's result comes back to it. So neither the model's own
code nor the engine has to know.
"""

from functools import partial
from itertools import accumulate
from typing import Any

import torch
from torch import Tensor, nn
from torch.utils._pytree import tree_map_only
from transformers import PreTrainedModel


def _size(module: nn.Module) -> int:
    return sum(one.numel() for one in module.parameters())


def _moved(values: Any, device: torch.device) -> Any:
    return tree_map_only(Tensor, lambda tensor: tensor.to(device), values)


def _before(device: torch.device, _: nn.Module, arguments: Any, options: Any) -> Any:
    return _moved((arguments, options), device)


def _after(device: torch.device, _: nn.Module, __: Any, output: Any) -> Any:
    return _moved(output, device)


class LayerSplit:
    def __init__(self, model: PreTrainedModel, devices: list[torch.device]) -> None:
        self.first = devices[0]
        self._elsewhere: dict[str, torch.device] = {}
        stacks = [(name, one) for name, one in model.named_modules() if isinstance(one, nn.ModuleList)]
        if len(devices) == 1 or not stacks:
            return
        name, layers = max(stacks, key=lambda stack: _size(stack[1]))
        sizes, total = list(map(_size, layers)), _size(model)
        for number, start in enumerate(accumulate(sizes[:-1], initial=total - sum(sizes))):
            if gpu := int((start + sizes[number] / 2) / total * len(devices)):
                self._elsewhere[f"{name}.{number}."] = devices[gpu]

    def device_of(self, module_name: str) -> torch.device:
        own = (device for prefix, device in self._elsewhere.items() if f"{module_name}.".startswith(prefix))
        return next(own, self.first)

    def move(self, model: PreTrainedModel) -> None:
        for name, module in model.named_modules():
            module._apply(partial(_moved, device=self.device_of(name)), recurse=False)
        for prefix, device in self._elsewhere.items():
            layer = model.get_submodule(prefix.removesuffix("."))
            layer.register_forward_pre_hook(partial(_before, device), with_kwargs=True)
            layer.register_forward_hook(partial(_after, self.first))
