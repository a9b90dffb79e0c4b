"""Runs a model's picture encoder, and remembers what it gave."""

import inspect
import threading
from collections import OrderedDict
from concurrent.futures import CancelledError
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor
from transformers import PreTrainedModel
from transformers.modeling_layers import GradientCheckpointingLayer

from modelyard.quantities import MIB
from modelyard_serving.engine.adapters.applying import Adapters
from modelyard_serving.engine.vision.processor import Processed

# A chat sends its pictures again with every turn.
REMEMBERED_BYTES = 128 * MIB


@dataclass(frozen=True)
class Encoded:
    expansion: list[int]
    features: Tensor
    grid: Tensor | None


def _rows(features: Any) -> Tensor:
    return torch.cat([one.reshape(-1, one.shape[-1]) for one in features])


class Encoder:
    """For one thread at a time."""

    def __init__(self, model: PreTrainedModel, adapters: Adapters) -> None:
        self._model: Any = model.base_model
        self._adapters = adapters
        self._remembered: OrderedDict[tuple[bytes, str | None], Encoded] = OrderedDict()
        self._cancelled = threading.Event()
        for layer in model.get_encoder("image").modules():
            if isinstance(layer, GradientCheckpointingLayer):
                layer.register_forward_pre_hook(self._stop_if_cancelled)

    def _stop_if_cancelled(self, *_: object) -> None:
        if self._cancelled.is_set():
            raise CancelledError

    def recall(self, digest: bytes, adapter: str | None) -> Encoded | None:
        if encoded := self._remembered.get((digest, adapter)):
            self._remembered.move_to_end((digest, adapter))
        return encoded

    def encode(
        self, digest: bytes, adapter: str | None, picture: Processed, cancelled: threading.Event
    ) -> Encoded:
        self._cancelled, model = cancelled, self._model
        taken = inspect.signature(model.get_image_features).parameters
        inputs = {name: tensor for name, tensor in picture.for_model(model).items() if name in taken}
        with self._adapters.for_all(adapter):
            output = model.get_image_features(**inputs, return_dict=True)
        levels = [output.pooler_output, *(output.get("deepstack_features") or ())]
        features = torch.stack([_rows(level) for level in levels]).cpu()
        encoded = Encoded(picture.expansions[0], features, picture.tensors.get("image_grid_thw"))
        self._remembered[digest, adapter] = encoded
        while sum(one.features.nbytes for one in self._remembered.values()) > REMEMBERED_BYTES:
            self._remembered.popitem(last=False)
        return encoded
