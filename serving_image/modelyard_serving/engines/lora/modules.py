"""Connects LoRA adapters with the modules of a transformers model."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial

import torch
from torch import Tensor, nn
from transformers import PreTrainedModel
from transformers.pytorch_utils import Conv1D

from modelyard_serving.engines.lora.layers import LoraLayers
from modelyard_serving.engines.lora.loading import BaseLayer
from modelyard_serving.models.pretrained import weight_of


def base_layers(model: PreTrainedModel, device_of: Callable[[str], torch.device]) -> dict[str, BaseLayer]:
    """The model's layers by name. Call it before the model's linear layers are replaced."""
    ends, found = (model.get_input_embeddings(), model.get_output_embeddings()), {}
    for name, layer in model.named_modules(remove_duplicate=False):
        weight = weight_of(layer) if isinstance(layer, nn.Linear | Conv1D) else None
        weight = layer.weight.t() if isinstance(layer, nn.Embedding) else weight
        # PEFT saves a copy only of these. Keeping other weights would keep them in memory twice.
        is_saved = layer in ends or isinstance(layer, nn.Embedding)
        kept = {part: getattr(layer, part, None) for part in ("bias", *["weight"] * is_saved)}
        found[name] = BaseLayer(
            shape=None if weight is None else tuple(weight.shape),
            read=kept.get,
            dtype=torch.float32 if weight is None else weight.dtype,
            device=device_of(name),
            output_scale=float(getattr(layer, "embed_scale", 1)),
        )
    return found


def hooked_layers(model: PreTrainedModel, layers: Mapping[str, BaseLayer]) -> LoraLayers:
    """A module gets its hook with the first adapter that changes it, since each hook slows every step."""
    unhooked, head = dict(model.named_modules(remove_duplicate=False)), model.get_output_embeddings()

    def add(name: str, layer: nn.Module, inputs: tuple[Tensor], output: Tensor) -> None:
        if adapters.are_in_use:
            adapters.add(name, inputs[0], output, is_head=layer is head)

    def hook(names: Iterable[str]) -> None:
        for name in unhooked.keys() & set(names):
            unhooked.pop(name).register_forward_hook(partial(add, name))

    adapters = LoraLayers(layers.get, hook)
    return adapters
