"""Turns a prompt's images into their tokens, one request at a time, on a thread so that decoding goes on."""

import asyncio
import logging
import threading
from array import array
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractAsyncContextManager
from functools import partial
from typing import Any, TypeVar

import torch
from transformers import PreTrainedConfig

from modelyard_serving.admission.admit import Cost, admitted
from modelyard_serving.admission.callers import request_usage
from modelyard_serving.admission.capacity import Capacity
from modelyard_serving.admission.turns import FairSemaphore
from modelyard_serving.engines.interface import VisionEncoder
from modelyard_serving.engines.vision.processor import ImageProcessor
from modelyard_serving.errors import ContextLengthError
from modelyard_serving.media.images import ImageFile, check_sizes
from modelyard_serving.models.pretrained import accepts_images

logger = logging.getLogger(__name__)

MAX_WAITING = 32

Result = TypeVar("Result")


def load_vision(
    folder: str, config: PreTrainedConfig, load: Callable[[], VisionEncoder]
) -> tuple[VisionEncoder | None, str | None]:
    """Returns the vision encoder, or else None and the value of `pictures` in /info that says why."""
    if not accepts_images(folder, config):
        return None, "none"
    try:
        return load(), None
    except Exception as error:
        logger.warning("This model reads text only, since its processor does not load.", exc_info=True)
        return None, f"failed: {' '.join(str(error).split())[:300]}"


class ImagePreprocessor:
    """The shared part of a VisionEncoder. Each engine's subclass adds `encode`."""

    def __init__(self, folder: str, config: PreTrainedConfig, max_total_tokens: int) -> None:
        self._processor, self._max_total_tokens = ImageProcessor(folder, config), max_total_tokens
        self._image_token: int = config.image_token_id
        self.chat_template = self._processor.chat_template
        self._lock = FairSemaphore(1)
        self._waiting = Capacity(MAX_WAITING, "{used} requests with pictures are waiting.")

    async def run_exclusive(self, work: Callable[[threading.Event], Result]) -> Result:
        with admitted(request_usage(), Cost(self._waiting)):
            await self._lock.acquire()
        # A new thread each time, since torch's thread pool for a live thread slows the engine's pool.
        cancelled, thread = threading.Event(), ThreadPoolExecutor(1, "vision-encoder")
        working = asyncio.wrap_future(thread.submit(torch.inference_mode()(work), cancelled))
        thread.shutdown(wait=False)
        working.add_done_callback(self._release)
        try:
            return await asyncio.shield(working)
        finally:
            cancelled.set()

    def paused(self) -> AbstractAsyncContextManager[None]:
        return self._lock

    def _release(self, working: asyncio.Future[Any]) -> None:
        # Retrieves the error, which asyncio would log if the client has left and nobody awaits the work.
        working.exception()
        self._lock.release()

    async def expand(self, tokens: list[int], files: Sequence[ImageFile]) -> list[int]:
        return await self.run_exclusive(
            lambda _: self._processor.splice(tokens, self._expansions(tokens, files))
        )

    def _expansions(self, tokens: list[int], files: Sequence[ImageFile]) -> list[list[int]]:
        """Each image's tokens, one image at a time, so that too many are refused before memory fills."""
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

    def expanded_together(self, tokens: list[int], files: Sequence[ImageFile]) -> tuple[list[int], list[int]]:
        """The prompt with its images expanded, and the matching ids for the prefix cache to hash."""
        expansions = self._expansions(tokens, files)
        # Some processors cut an image differently when it is one of several.
        if len(files) > 1:
            expansions = self._processor.process(files).expansions
        spliced = self._processor.splice(tokens, expansions)
        return spliced, self._hash_ids(spliced, [file.digest() for file in files], expansions)
