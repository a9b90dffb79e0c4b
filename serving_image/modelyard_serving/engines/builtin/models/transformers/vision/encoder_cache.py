"""Runs the model's vision encoder, with an LRU cache of its outputs."""

import inspect
import threading
from collections import OrderedDict
from concurrent.futures import CancelledError
from dataclasses import dataclass
from typing import Any, NamedTuple

import torch
from torch import Tensor
from transformers import PreTrainedModel
from transformers.modeling_layers import GradientCheckpointingLayer

from modelyard.quantities import MIB
from modelyard_serving.engines.lora.layers import LoraLayers
from modelyard_serving.engines.vision.processor import Processed

# A chat sends its images again with every turn.
CACHE_BYTES = 128 * MIB


class ImageKey(NamedTuple):
    digest: bytes
    adapter: str | None
    cache_salt: str | None


@dataclass(frozen=True)
class Encoded:
    expansion: list[int]
    features: Tensor
    grid: Tensor | None


def _rows(features: Any) -> Tensor:
    return torch.cat([one.reshape(-1, one.shape[-1]) for one in features])


class CachedEncoder:
    """Encodes images and caches their features. It is not thread-safe."""

    def __init__(self, model: PreTrainedModel, adapters: LoraLayers) -> None:
        self._model: Any = model.base_model
        self._adapters = adapters
        self._cache: OrderedDict[ImageKey, Encoded] = OrderedDict()
        self._cancelled = threading.Event()
        for layer in model.get_encoder("image").modules():
            if isinstance(layer, GradientCheckpointingLayer):
                layer.register_forward_pre_hook(self._stop_if_cancelled)

    def _stop_if_cancelled(self, *_: object) -> None:
        if self._cancelled.is_set():
            raise CancelledError

    def lookup(self, key: ImageKey) -> Encoded | None:
        if encoded := self._cache.get(key):
            self._cache.move_to_end(key)
        return encoded

    def encode(self, key: ImageKey, image: Processed, cancelled: threading.Event) -> Encoded:
        self._cancelled, model = cancelled, self._model
        taken = inspect.signature(model.get_image_features).parameters
        inputs = {name: tensor for name, tensor in image.for_model(model).items() if name in taken}
        with self._adapters.for_all(key.adapter):
            output = model.get_image_features(**inputs, return_dict=True)
        levels = [output.pooler_output, *(output.get("deepstack_features") or ())]
        features = torch.stack([_rows(level) for level in levels]).cpu()
        encoded = Encoded(image.expansions[0], features, image.tensors.get("image_grid_thw"))
        self._cache[key] = encoded
        while sum(one.features.nbytes for one in self._cache.values()) > CACHE_BYTES:
            self._cache.popitem(last=False)
        return encoded
