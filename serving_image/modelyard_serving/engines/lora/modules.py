"""Connects LoRA adapters with the modules of a transformers model."""

from collections.abc import Callable
from functools import partial

import torch
from torch import Tensor, nn
from transformers import PreTrainedModel
from transformers.pytorch_utils import Conv1D

from modelyard_serving.engines.lora.layers import LoraLayers
from modelyard_serving.engines.lora.loading import BaseLayer
from modelyard_serving.models.pretrained import weight_of


def find_module(model: nn.Module, device_of: Callable[[str], torch.device], name: str) -> BaseLayer | None:
    """Finds a base layer by name. Call it before the model's linear layers are replaced."""
    try:
        layer = model.get_submodule(name)
    except AttributeError:
        return None
    weight = weight_of(layer) if isinstance(layer, nn.Linear | Conv1D) else None
    weight = layer.weight.t() if isinstance(layer, nn.Embedding) else weight
    return BaseLayer(
        shape=None if weight is None else tuple(weight.shape),
        read=lambda part: getattr(layer, part, None),
        dtype=torch.float32 if weight is None else weight.dtype,
        device=device_of(name),
        output_scale=float(getattr(layer, "embed_scale", 1)),
    )


def add_hooks(model: PreTrainedModel, adapters: LoraLayers) -> None:
    def add(name: str, is_head: bool, _: nn.Module, inputs: tuple[Tensor], output: Tensor) -> None:
        adapters.add(name, inputs[0], output, is_head=is_head)

    for name in adapters.layer_names:
        layer = model.get_submodule(name)
        layer.register_forward_hook(partial(add, name, layer is model.get_output_embeddings()))
