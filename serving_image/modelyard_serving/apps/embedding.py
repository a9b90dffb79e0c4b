"""Vectors for texts, from a sentence-transformers model."""

import asyncio
import base64

import numpy as np
from fastapi import APIRouter, Response
from numpy.typing import NDArray
from pydantic_core import to_json

from modelyard.resources.schema import Json
from modelyard.tasks import Task
from modelyard.wire.sentences import EmbeddingsRequest, SentenceOptions
from modelyard_serving.apps.queued import QueuedApp
from modelyard_serving.errors import BadRequestError, TextTooLongError
from modelyard_serving.server.batch_queue import BatchItem, CancelCheck
from modelyard_serving.server.identity import identity

Vector = NDArray[np.float32]
# A text or token ids, and the prompt before it.
Input = tuple[str | list[int], str]
# A response with more vectors than this is serialized off the event loop.
FEW_VECTORS = 16


class Embedding(QueuedApp[Input, Vector]):
    task = Task.EMBEDDING
    Options = SentenceOptions
    batch_size = 2048

    def load(self) -> None:
        from modelyard_serving.models.sentences import Embedder

        self.embedder = Embedder(self.runtime)
        self.embedder.prompt(self.options(SentenceOptions).prompt_name)

    def compile(self) -> None:
        self.embedder.compile()

    def limits(self) -> Json:
        return {"text_tokens": self.embedder.longest, "dimensions": self.embedder.dimensions}

    def compute(self, items: list[Input], checkpoint: CancelCheck) -> list[Vector]:
        return self.embedder.embed([given for given, _ in items], items[0][1])

    def _check_ids(self, ids: list[int], param: str) -> None:
        """Another tokenizer's ids would give a vector that looks fine and means nothing."""
        size, special = self.embedder.vocabulary_size, self.embedder.special_ids
        if not (ids and max(ids) < size and special.issubset(ids)):
            with_special = f", with its special tokens {sorted(special)}" if special else ""
            raise BadRequestError(
                f"{param} needs this model's token ids, below {size}{with_special}. Or send text. "
                "LangChain sends OpenAI's ids unless you set check_embedding_ctx_length=False.",
                param,
            )

    async def _batch_items(self, request: EmbeddingsRequest) -> list[BatchItem[Input]]:
        embedder, options = self.embedder, self.options(SentenceOptions, request)
        prompt, batch_items = embedder.prompt(options.prompt_name), []
        texts = [one for one in request.input if isinstance(one, str)]
        counted = iter(
            await embedder.counter.count_up_to(texts, embedder.longest, "input", lambda one: prompt + one)
        )
        for index, given in enumerate(request.input):
            param, is_text = f"input[{index}]", isinstance(given, str)
            if isinstance(given, list):
                self._check_ids(given, param)
            kept, count, is_whole = next(counted) if is_text else (given, len(given), True)
            if count > embedder.longest and not options.truncate:
                raise TextTooLongError(param, count, embedder.longest, is_whole=is_whole)
            size = min(count, embedder.longest)
            batch_items.append(
                BatchItem((kept if is_text else given[:size], prompt), size, (is_text, prompt))
            )
        return batch_items

    def _written(self, request: EmbeddingsRequest, vectors: list[Vector], tokens: int) -> Response:
        def entry(index: int, vector: Vector) -> Json:
            if request.dimensions and request.dimensions < len(vector):
                vector = vector[: request.dimensions]
                vector = (
                    vector / np.maximum(np.linalg.norm(vector), np.float32(1e-12))
                    if self.embedder.normalizes
                    else vector
                )
            as_base64 = request.encoding_format == "base64"
            values = (
                base64.b64encode(vector.astype("<f4").tobytes()).decode() if as_base64 else vector.tolist()
            )
            return {"object": "embedding", "index": index, "embedding": values}

        data, usage = (
            [entry(*pair) for pair in enumerate(vectors)],
            {"prompt_tokens": tokens, "total_tokens": tokens},
        )
        return Response(
            to_json(
                {"object": "list", "model": identity().name(self.spec.model), "data": data, "usage": usage}
            ),
            media_type="application/json",
        )

    def add_routes(self, router: APIRouter) -> None:
        @router.post("/v1/embeddings")
        async def embeddings(request: EmbeddingsRequest) -> Response:
            """OpenAI's route for embeddings."""
            if (request.dimensions or 0) > (most := self.embedder.dimensions):
                raise BadRequestError(f"dimensions is over this model's {most}.", "dimensions")
            batch_items = await self._batch_items(request)
            tokens = sum(batch_item.size for batch_item in batch_items)
            answer = request, await self.run_texts(batch_items, tokens), tokens
            return (
                await asyncio.to_thread(self._written, *answer)
                if len(batch_items) > FEW_VECTORS
                else self._written(*answer)
            )
