"""Reads a PEFT adapter, and finds the layer that each of its tensors belongs to."""

import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import Tensor
from torch.nn.functional import embedding, linear

from modelyard.errors import ModelError
from modelyard.resources.reasons import Reason
from modelyard_common.launch import ServedAdapter
from modelyard_serving.store.folder import Folder
from modelyard_serving.store.lora_config import LoraSettings, read_settings, weights_file

TENSOR_NAME = re.compile(
    r"base_model\.model\.(.+?)\.(?:lora_(?:embedding_)?([AB])(\.weight|\.bias|)|(?:base_layer\.)?(weight|bias))"
)


class _MismatchError(Exception):
    """Says why an adapter does not fit. The text completes "The adapter does not fit the model: ..."."""


@dataclass(frozen=True)
class LoraWeights:
    """What an adapter adds to one layer's output. The scale is part of `up` and `bias`."""

    down: Tensor
    up: Tensor
    bias: Tensor | None

    def __call__(self, values: Tensor) -> Tensor:
        if not values.is_floating_point():
            return linear(embedding(values, self.down.t()), self.up)
        return linear(linear(values.to(self.down.dtype), self.down), self.up, self.bias)


@dataclass(frozen=True)
class BaseLayer:
    """A layer of the base model, to which an adapter may apply."""

    # The numbers of outputs and inputs. None unless it is a linear or embedding layer.
    shape: tuple[int, ...] | None
    # Returns the layer's `weight` or `bias`, or None if it has none.
    read: Callable[[str], Tensor | None]
    dtype: torch.dtype
    device: torch.device
    # Gemma's embedding layer scales its output.
    output_scale: float = 1


# Takes a layer's name. Returns None if the model has no such layer.
FindLayer = Callable[[str], BaseLayer | None]


def _layer(find_layer: FindLayer, name: str) -> BaseLayer:
    if (layer := find_layer(name)) is None:
        raise _MismatchError(f"it changes {name}, and the model has no such layer")
    return layer


def _lora_weights(
    name: str, layer: BaseLayer, parts: dict[str, Tensor], settings: LoraSettings
) -> LoraWeights:
    if layer.shape is None:
        raise _MismatchError(f"it changes {name}, which is no linear or embedding layer")
    down, up, bias = parts.get("A"), parts.get("B"), parts.get("B.bias")
    if down is None or up is None or down.dim() != 2 or up.shape[1:] != down.shape[:1] or not len(down):
        raise _MismatchError(f"it lacks a matching pair of tensors for {name}")
    if (shape := (len(up), down.shape[1])) != layer.shape:
        raise _MismatchError(
            f"it takes {name} to be {shape[0]} by {shape[1]}, and it is {layer.shape[0]} by {layer.shape[1]}"
        )
    if not all(one.isfinite().all() for one in parts.values()):
        raise _MismatchError(
            f"its weights for {name} have NaN or infinity, as after a training that diverged"
        )
    scale, place = settings.scale(name, len(down)) * layer.output_scale, (layer.device, layer.dtype)
    return LoraWeights(
        down.to(*place, copy=True),
        (up.float() * scale).to(*place),
        None if bias is None else (bias.float() * scale).to(*place),
    )


def _by_layer(find_layer: FindLayer, tensors: dict[str, Tensor]) -> dict[str, dict[str, Tensor]]:
    layers: dict[str, dict[str, Tensor]] = defaultdict(dict)
    for key, tensor in tensors.items():
        if not (match := TENSOR_NAME.fullmatch(key)):
            raise _MismatchError(f"its tensor {key} is no part of a LoRA")
        name, side, suffix, copied = match.groups()
        if side:
            layers[name][side + suffix.removesuffix(".weight")] = tensor
            continue
        # PEFT saves a copy of the embeddings when it adapts them, in case the vocabulary grew.
        own = _layer(find_layer, name).read(copied)
        if own is None or own.shape != tensor.shape or not _are_same(own, tensor):
            raise _MismatchError(
                f"it brings other weights for {name}; merge it into its model, and import that"
            )
    if not layers:
        raise _MismatchError("it has no LoRA tensors")
    return layers


def _are_same(own: Tensor, copy: Tensor) -> bool:
    """Whether two tensors are equal, up to the rounding of either's dtype."""
    if own.is_meta:
        return False
    blocks = zip(own.split(4096), copy.split(4096), strict=True)
    return all(
        torch.allclose(one.cpu().float(), other.float(), 0.01, 1e-6, equal_nan=True) for one, other in blocks
    )


def load_lora(adapter: ServedAdapter, find_layer: FindLayer) -> dict[str, LoraWeights]:
    """Loads the adapter's weights, by the name of the layer that they change."""
    files = Folder(Path(adapter.folder))
    settings, path = read_settings(files), Path(adapter.folder, weights_file(files))
    tensors = load_file(path) if path.suffix == ".safetensors" else torch.load(path, "cpu", weights_only=True)
    try:
        return {
            name: _lora_weights(name, _layer(find_layer, name), parts, settings)
            for name, parts in _by_layer(find_layer, tensors).items()
        }
    except _MismatchError as mismatch:
        origin = f" It was trained on {base}." if (base := settings.base_model_name_or_path) else ""
        message = f"The adapter {adapter.name} does not fit the model: {mismatch}.{origin}"
        raise ModelError(Reason.ADAPTER_MISMATCH, message) from None


def read_shapes(adapter: ServedAdapter, find_layer: FindLayer) -> dict[str, LoraWeights]:
    """Checks the adapter as `load_lora` does, and keeps only the shapes of its weights."""

    def on_meta(name: str) -> BaseLayer | None:
        return replace(layer, device=torch.device("meta")) if (layer := find_layer(name)) else None

    return load_lora(adapter, on_meta)
