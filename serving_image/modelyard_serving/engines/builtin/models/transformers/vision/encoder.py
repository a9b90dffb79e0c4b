"""Encodes a prompt's images for the batching core, or leaves them raw for the serial one."""

import threading
from collections.abc import Sequence
from functools import partial
from typing import Any

import torch
from torch import Tensor
from transformers import PreTrainedModel

from modelyard_serving.admission.callers import request_usage
from modelyard_serving.engines.builtin.models.transformers.vision.encoder_cache import CachedEncoder, ImageKey
from modelyard_serving.engines.builtin.models.transformers.vision.image_inputs import EncodedImages, RawImages
from modelyard_serving.engines.interface import Prompt
from modelyard_serving.engines.lora.layers import LoraLayers
from modelyard_serving.engines.vision.preprocessor import ImagePreprocessor
from modelyard_serving.media.images import ImageFile, check_sizes

# In these families, image tokens have causal attention like any others. In Gemma 3 it is bidirectional.
BATCHED_FAMILIES = {"idefics3", "llava", "qwen2_vl", "qwen2_5_vl", "qwen3_vl"}


class ModelVisionEncoder(ImagePreprocessor):
    def __init__(
        self,
        folder: str,
        model: PreTrainedModel,
        adapters: LoraLayers,
        max_total_tokens: int,
        *,
        batched: bool,
    ) -> None:
        super().__init__(folder, model.config, max_total_tokens)
        self._model = model
        self._encoder = CachedEncoder(model, adapters) if batched else None

    async def encode(self, tokens: list[int], files: Sequence[ImageFile], adapter: str | None) -> Prompt:
        if self._encoder is None:
            return await self.run_exclusive(lambda _: self._raw(tokens, files))
        salt = request_usage().caller.cache_salt
        return await self.run_exclusive(partial(self._encoded, self._encoder, tokens, files, adapter, salt))

    def _raw(self, tokens: list[int], files: Sequence[ImageFile]) -> Prompt:
        spliced, hash_ids = self.expanded_together(tokens, files)
        return Prompt(spliced, RawImages(hash_ids, partial(self._raw_inputs, files)))

    def _raw_inputs(self, files: Sequence[ImageFile], tokens: Tensor) -> dict[str, Tensor]:
        processed = self._processor.process(files)
        marks = dict.fromkeys(processed.marks, (tokens == self._image_token).long())
        return processed.for_model(self._model) | marks

    def _encoded(
        self,
        encoder: CachedEncoder,
        tokens: list[int],
        files: Sequence[ImageFile],
        adapter: str | None,
        salt: str | None,
        cancelled: threading.Event,
    ) -> Prompt:
        check_sizes(files)
        digests = [file.digest() for file in files]
        keys = {digest: ImageKey(digest, adapter, salt) for digest in digests}
        known = {digest: encoded for digest, key in keys.items() if (encoded := encoder.lookup(key))}
        fresh, expansions = {}, []
        for digest, file in zip(digests, files, strict=True):
            if digest not in known and digest not in fresh:
                fresh[digest] = self._processor.process([file])
            expansions.append(known[digest].expansion if digest in known else fresh[digest].expansions[0])
            self._check_length(tokens, expansions)
        spliced = self._processor.splice(tokens, expansions)
        while fresh:
            digest, processed = fresh.popitem()
            known[digest] = encoder.encode(keys[digest], processed, cancelled)
        images = EncodedImages(
            hash_ids=self._hash_ids(spliced, digests, expansions),
            places=[place for place, token in enumerate(spliced) if token == self._image_token],
            features=torch.cat([known[digest].features for digest in digests], 1),
            positions=self._positions(spliced, [known[digest].grid for digest in digests]),
        )
        return Prompt(spliced, images)

    def _positions(self, tokens: list[int], grids: list[Any]) -> Tensor | None:
        if not (index := getattr(self._model.base_model, "get_rope_index", None)):
            return None
        ids = torch.tensor([tokens])
        positions: Tensor = index(
            ids, mm_token_type_ids=(ids == self._image_token).int(), image_grid_thw=torch.cat(grids)
        )[0]
        return positions[:, 0]
