"""Preprocesses and encodes a prompt's images on a thread of its own, so that decoding goes on."""

import asyncio
import threading
from array import array
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any, TypeVar

import torch
from torch import Tensor
from transformers import PreTrainedModel

from modelyard_serving.engines.builtin.vision.encoder_cache import CachedEncoder
from modelyard_serving.engines.builtin.vision.image_inputs import EncodedImages, RawImages
from modelyard_serving.engines.builtin.vision.processor import ImageProcessor
from modelyard_serving.engines.interface import Prompt
from modelyard_serving.engines.lora.layers import LoraLayers
from modelyard_serving.errors import ContextLengthError, QueueFullError
from modelyard_serving.media.images import ImageFile, check_sizes

# In these, image tokens have causal attention like any others. In Gemma 3, for one, it is bidirectional.
BATCHED_FAMILIES = {"idefics3", "llava", "qwen2_vl", "qwen2_5_vl", "qwen3_vl"}
MAX_WAITING = 32

Result = TypeVar("Result")


class ModelVisionEncoder:
    def __init__(
        self,
        folder: str,
        model: PreTrainedModel,
        adapters: LoraLayers,
        max_total_tokens: int,
        *,
        batched: bool,
    ) -> None:
        self._processor, self._model, self._max_total_tokens = (
            ImageProcessor(folder, model.config),
            model,
            max_total_tokens,
        )
        self._encoder = CachedEncoder(model, adapters) if batched else None
        self._image_token: int = model.config.image_token_id
        self.chat_template = self._processor.chat_template
        self._lock, self._waiting = asyncio.Lock(), 0

    async def _run_exclusive(self, work: Callable[[threading.Event], Result]) -> Result:
        if self._waiting >= MAX_WAITING:
            raise QueueFullError(
                f"{MAX_WAITING} requests with pictures are waiting. Try again shortly, or add replicas."
            )
        self._waiting += 1
        try:
            await self._lock.acquire()
        finally:
            self._waiting -= 1
        # The thread ends with its work: torch's pool for it slows the engine's for as long as it lives.
        cancelled, thread = threading.Event(), ThreadPoolExecutor(1, "vision-encoder")
        working = asyncio.wrap_future(thread.submit(torch.inference_mode()(work), cancelled))
        thread.shutdown(wait=False)
        working.add_done_callback(self._release)
        try:
            return await asyncio.shield(working)
        finally:
            cancelled.set()

    def _release(self, working: asyncio.Future[Any]) -> None:
        # Nobody waits for the work of a client that has left, and asyncio would log its error.
        working.exception()
        self._lock.release()

    async def expand(self, tokens: list[int], files: Sequence[ImageFile]) -> list[int]:
        return await self._run_exclusive(
            lambda _: self._processor.splice(tokens, self._expansions(tokens, files))
        )

    async def encode(self, tokens: list[int], files: Sequence[ImageFile], adapter: str | None) -> Prompt:
        if self._encoder is None:
            return await self._run_exclusive(lambda _: self._raw(tokens, files))
        return await self._run_exclusive(partial(self._encoded, self._encoder, tokens, files, adapter))

    def _expansions(self, tokens: list[int], files: Sequence[ImageFile]) -> list[list[int]]:
        """One image at a time, so that too many are refused before their tensors fill the memory."""
        check_sizes(files)
        expansions: list[list[int]] = []
        for file in files:
            expansions += self._processor.process([file]).expansions
            self._check_length(tokens, expansions)
        return expansions

    def _check_length(self, tokens: list[int], expansions: list[list[int]]) -> None:
        if (length := len(tokens) + sum(len(one) - 1 for one in expansions)) >= self._max_total_tokens:
            raise ContextLengthError(
                f"The prompt and its first {len(expansions)} pictures have {length} tokens",
                self._max_total_tokens,
                "messages",
            )

    def _hash_ids(self, tokens: list[int], digests: list[bytes], expansions: list[list[int]]) -> list[int]:
        marks = (
            -1 - words[number % len(words)] // 2
            for words, expansion in zip(map(partial(array, "Q"), digests), expansions, strict=True)
            for number in range(expansion.count(self._image_token))
        )
        return [next(marks) if token == self._image_token else token for token in tokens]

    def _raw(self, tokens: list[int], files: Sequence[ImageFile]) -> Prompt:
        expansions = self._expansions(tokens, files)
        # Some processors cut an image differently when it is one of several.
        if len(files) > 1:
            expansions = self._processor.process(files).expansions
        spliced = self._processor.splice(tokens, expansions)
        hash_ids = self._hash_ids(spliced, [file.digest() for file in files], expansions)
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
        cancelled: threading.Event,
    ) -> Prompt:
        check_sizes(files)
        digests = [file.digest() for file in files]
        known = {digest: encoded for digest in digests if (encoded := encoder.lookup(digest, adapter))}
        fresh, expansions = {}, []
        for digest, file in zip(digests, files, strict=True):
            if digest not in known and digest not in fresh:
                fresh[digest] = self._processor.process([file])
            expansions.append(known[digest].expansion if digest in known else fresh[digest].expansions[0])
            self._check_length(tokens, expansions)
        spliced = self._processor.splice(tokens, expansions)
        while fresh:
            digest, processed = fresh.popitem()
            known[digest] = encoder.encode(digest, adapter, processed, cancelled)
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
