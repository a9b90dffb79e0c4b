"""Gets a prompt's pictures ready, beside the engine's thread so that its streams go on."""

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

from modelyard_serving.engine.adapters.applying import Adapters
from modelyard_serving.engine.vision.encoder import Encoder
from modelyard_serving.engine.vision.pictures import EncodedPictures, RawPictures
from modelyard_serving.engine.vision.processor import Processor
from modelyard_serving.errors import ContextLengthError, QueueFullError
from modelyard_serving.pictures.decoding import PictureFile, check_sizes
from modelyard_serving.text.generation import Prompt

# In these, a picture's tokens are read like any others. In Gemma 3, for one, they also see those after them.
BATCHED_FAMILIES = {"idefics3", "llava", "qwen2_vl", "qwen2_5_vl", "qwen3_vl"}
MOST_WAITING = 32

Result = TypeVar("Result")


class ModelSight:
    def __init__(
        self, folder: str, model: PreTrainedModel, adapters: Adapters, longest: int, *, batched: bool
    ) -> None:
        self._processor, self._model, self._longest = Processor(folder, model.config), model, longest
        self._encoder = Encoder(model, adapters) if batched else None
        self._picture_token: int = model.config.image_token_id
        self.chat_template = self._processor.chat_template
        self._turn, self._waiting = asyncio.Lock(), 0

    async def _in_turn(self, work: Callable[[threading.Event], Result]) -> Result:
        if self._waiting >= MOST_WAITING:
            raise QueueFullError(
                f"{MOST_WAITING} requests with pictures are waiting. Try again shortly, or add replicas."
            )
        self._waiting += 1
        try:
            await self._turn.acquire()
        finally:
            self._waiting -= 1
        # The thread ends with its work: torch's pool for it slows the engine's for as long as it lives.
        cancelled, thread = threading.Event(), ThreadPoolExecutor(1, "pictures")
        working = asyncio.wrap_future(thread.submit(torch.inference_mode()(work), cancelled))
        thread.shutdown(wait=False)
        working.add_done_callback(self._pass_turn)
        try:
            return await asyncio.shield(working)
        finally:
            cancelled.set()

    def _pass_turn(self, working: asyncio.Future[Any]) -> None:
        # Nobody waits for the work of a client that has left, and asyncio would log its error.
        working.exception()
        self._turn.release()

    async def expand(self, tokens: list[int], files: Sequence[PictureFile]) -> list[int]:
        return await self._in_turn(lambda _: self._processor.splice(tokens, self._expansions(tokens, files)))

    async def look(self, tokens: list[int], files: Sequence[PictureFile], adapter: str | None) -> Prompt:
        if self._encoder is None:
            return await self._in_turn(lambda _: self._raw(tokens, files))
        return await self._in_turn(partial(self._encoded, self._encoder, tokens, files, adapter))

    def _expansions(self, tokens: list[int], files: Sequence[PictureFile]) -> list[list[int]]:
        """One picture at a time, so that too many are refused before their tensors fill the memory."""
        check_sizes(files)
        expansions: list[list[int]] = []
        for file in files:
            expansions += self._processor.process([file]).expansions
            self._check_length(tokens, expansions)
        return expansions

    def _check_length(self, tokens: list[int], expansions: list[list[int]]) -> None:
        if (length := len(tokens) + sum(len(one) - 1 for one in expansions)) >= self._longest:
            raise ContextLengthError(
                f"The prompt and its first {len(expansions)} pictures have {length} tokens",
                self._longest,
                "messages",
            )

    def _identity(self, tokens: list[int], digests: list[bytes], expansions: list[list[int]]) -> list[int]:
        marks = (
            -1 - words[number % len(words)] // 2
            for words, expansion in zip(map(partial(array, "Q"), digests), expansions, strict=True)
            for number in range(expansion.count(self._picture_token))
        )
        return [next(marks) if token == self._picture_token else token for token in tokens]

    def _raw(self, tokens: list[int], files: Sequence[PictureFile]) -> Prompt:
        expansions = self._expansions(tokens, files)
        # Some processors cut a picture differently when it is one of several.
        if len(files) > 1:
            expansions = self._processor.process(files).expansions
        spliced = self._processor.splice(tokens, expansions)
        identity = self._identity(spliced, [file.digest() for file in files], expansions)
        return Prompt(spliced, RawPictures(identity, partial(self._raw_inputs, files)))

    def _raw_inputs(self, files: Sequence[PictureFile], tokens: Tensor) -> dict[str, Tensor]:
        processed = self._processor.process(files)
        marks = dict.fromkeys(processed.marks, (tokens == self._picture_token).long())
        return processed.for_model(self._model) | marks

    def _encoded(
        self,
        encoder: Encoder,
        tokens: list[int],
        files: Sequence[PictureFile],
        adapter: str | None,
        cancelled: threading.Event,
    ) -> Prompt:
        check_sizes(files)
        digests = [file.digest() for file in files]
        known = {digest: encoded for digest in digests if (encoded := encoder.recall(digest, adapter))}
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
        pictures = EncodedPictures(
            identity=self._identity(spliced, digests, expansions),
            places=[place for place, token in enumerate(spliced) if token == self._picture_token],
            features=torch.cat([known[digest].features for digest in digests], 1),
            positions=self._positions(spliced, [known[digest].grid for digest in digests]),
        )
        return Prompt(spliced, pictures)

    def _positions(self, tokens: list[int], grids: list[Any]) -> Tensor | None:
        if not (index := getattr(self._model.base_model, "get_rope_index", None)):
            return None
        ids = torch.tensor([tokens])
        positions: Tensor = index(
            ids, mm_token_type_ids=(ids == self._picture_token).int(), image_grid_thw=torch.cat(grids)
        )[0]
        return positions[:, 0]
