"""Puts a transformers model's layers on several GPUs.

The first GPU has everything else, and every layer's result comes back to it. So neither the model's own
code nor the engine has to know.
"""

from functools import partial
from typing import Any

import torch
from accelerate.utils import send_to_device
from torch import nn

from modelyard_serving.engines.builtin.models.layer_split import split_layers


def _size(module: nn.Module) -> int:
    return sum(one.numel() for one in module.parameters())


def _before(device: torch.device, _: nn.Module, arguments: Any, options: Any) -> Any:
    return send_to_device((arguments, options), device)


def _after(device: torch.device, _: nn.Module, __: Any, output: Any) -> Any:
    return send_to_device(output, device)


class LayerSplit:
    def __init__(self, model: nn.Module, devices: list[torch.device]) -> None:
        self._model, self._first = model, devices[0]
        # Each layer's device, by the layer's name.
        self._devices: dict[str, torch.device] = {}
        stacks = [(name, one) for name, one in model.named_modules() if isinstance(one, nn.ModuleList)]
        if len(devices) > 1 and stacks:
            name, layers = max(stacks, key=lambda stack: _size(stack[1]))
            own = split_layers(list(map(_size, layers)), _size(model), devices)
            self._devices = {f"{name}.{number}": device for number, device in enumerate(own)}

    def device_of(self, module_name: str) -> torch.device:
        own = (device for name, device in self._devices.items() if f"{module_name}.".startswith(f"{name}."))
        return next(own, self._first)

    def move(self) -> None:
        layers = {name: self._model.get_submodule(name) for name in self._devices}
        # The layers are detached while the rest moves, so that the first GPU never has to hold them all.
        for name in layers:
            self._model.set_submodule(name, nn.Identity())
        self._model.to(self._first)
        for name, layer in layers.items():
            self._model.set_submodule(name, layer.to(self._devices[name]))
            layer.register_forward_pre_hook(partial(_before, self._devices[name]), with_kwargs=True)
            layer.register_forward_hook(partial(_after, self._first))
