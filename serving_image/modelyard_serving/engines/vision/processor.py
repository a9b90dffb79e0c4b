"""Wraps the model's processor, which tiles and scales an image and gives its placeholder tokens."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from torch import Tensor
from transformers import AutoProcessor, PreTrainedConfig, PreTrainedModel
from transformers.models.auto.processing_auto import PROCESSOR_MAPPING

from modelyard_serving.errors import BadRequestError
from modelyard_serving.media.images import ImageFile, decode


@dataclass(frozen=True)
class Processed:
    # The placeholder tokens that each image expands to.
    expansions: list[list[int]]
    tensors: dict[str, Tensor]
    # The names of the model's inputs that flag image tokens, such as token_type_ids.
    marks: list[str]

    def for_model(self, model: PreTrainedModel) -> dict[str, Tensor]:
        return {
            name: tensor.to(model.device, model.dtype if tensor.is_floating_point() else None)
            for name, tensor in self.tensors.items()
        }


def _load(folder: str, config: PreTrainedConfig) -> Any:
    whole: Any = PROCESSOR_MAPPING.get(type(config), None)
    if whole is None or "video_processor" not in whole.get_attributes():
        return AutoProcessor.from_pretrained(folder, trust_remote_code=False)
    # The video processor is left out, since it needs torchvision and is never used.
    parts = [name for name in whole.get_attributes() if name != "video_processor"]
    without: Any = type(whole.__name__, (whole,), {"get_attributes": classmethod(lambda _: parts)})
    return without.from_pretrained(folder, trust_remote_code=False)


class ImageProcessor:
    def __init__(self, folder: str, config: PreTrainedConfig) -> None:
        self._processor = _load(folder, config)
        self._tokenizer = self._processor.tokenizer
        self._placeholder = str(self._processor.image_token)
        self._placeholder_token: int = self._tokenizer.convert_tokens_to_ids(self._placeholder)
        self.chat_template = self._processor.chat_template
        # Encoding changes a tokenizer's settings, so it is not thread-safe.
        self._lock = threading.Lock()

    def process(self, files: Sequence[ImageFile]) -> Processed:
        images = [decode(file) for file in files]
        try:
            with self._lock:
                tensors = self._processor(
                    text=[self._tokenizer.eos_token.join([self._placeholder] * len(files))],
                    images=[images],
                    add_special_tokens=False,
                    return_tensors="pt",
                )
        except ValueError as error:
            param = files[0].param if len(files) == 1 else "messages"
            raise BadRequestError(
                f"{param}: the model's processor refuses the picture: {error}", param
            ) from None
        runs = groupby(tensors.pop("input_ids")[0].tolist(), self._tokenizer.eos_token_id.__eq__)
        marks = [name for name in tensors if name.endswith("token_type_ids")]
        own = {name: tensor for name, tensor in tensors.items() if name not in (*marks, "attention_mask")}
        return Processed([list(run) for is_gap, run in runs if not is_gap], own, marks)

    def _extend(self, tokens: list[int], more: list[int]) -> None:
        """Appends `more`. Whitespace on both sides of the join is tokenized again, as one text."""
        seam = tokens[-1:] + more[:1]
        with self._lock:
            if len(seam) == 2 and (text := self._tokenizer.decode(seam)).isspace():
                tokens[-1:] = self._tokenizer.encode(text, add_special_tokens=False) + more[1:]
            else:
                tokens += more

    def splice(self, tokens: list[int], expansions: Sequence[list[int]]) -> list[int]:
        places = [place for place, token in enumerate(tokens) if token == self._placeholder_token]
        if len(places) != len(expansions):
            raise BadRequestError(
                f"The model's chat template shows {len(places)} of the {len(expansions)} pictures. "
                "Put them in user messages.",
                "messages",
            )
        spliced = tokens[: places[0]]
        for place, end, expansion in zip(places, [*places[1:], len(tokens)], expansions, strict=True):
            self._extend(spliced, expansion)
            self._extend(spliced, tokens[place + 1 : end])
        return spliced
