"""Vectors for texts, from a sentence-transformers model."""

import asyncio
import base64
from typing import TYPE_CHECKING

import numpy as np
from fastapi import APIRouter, Response
from numpy.typing import NDArray
from pydantic import Field
from pydantic_core import to_json

from modelyard.resources.schema import Json
from modelyard.tasks import Task
from modelyard.wire.sentences import EmbeddingOptions, EmbeddingsRequest
from modelyard_serving.admission.batch_queue import BatchItem, CancelCheck
from modelyard_serving.admission.identity import identity
from modelyard_serving.apps.queued import QueuedApp, blaming_config
from modelyard_serving.errors import BadRequestError

if TYPE_CHECKING:
    from modelyard_serving.models.sentences.embedder import EmbedSettings

Vector = NDArray[np.float32]
# A text or token ids, and how to embed it.
Input = tuple[str | list[int], "EmbedSettings"]
# A response with more vectors than this is serialized off the event loop.
FEW_VECTORS = 16


class EmbeddingConfig(EmbeddingOptions):
    """config.options for an embedder: the request options, plus `prompts`, which no request may set."""

    prompts: dict[str, str] = Field(default={})


class Embedding(QueuedApp[Input, Vector]):
    task = Task.EMBEDDING
    Options = EmbeddingConfig
    batch_size = 2048

    def load(self) -> None:
        from modelyard_serving.models.sentences.embedder import Embedder

        options = self.options(EmbeddingConfig)
        self.embedder = Embedder(self.runtime, options.prompts)
        with blaming_config():
            self.embedder.settings(options.prompt_name, "prompt_name", options.normalize)

    def compile(self) -> None:
        self.embedder.compile()

    def probe(self) -> list[float]:
        return self.embedder.probe()

    def limits(self) -> Json:
        return {"text_tokens": self.embedder.text_input().longest(), "dimensions": self.embedder.dimensions}

    def compute(self, items: list[Input], checkpoint: CancelCheck) -> list[Vector]:
        return self.embedder.embed([given for given, _ in items], items[0][1])

    async def _batch_items(self, request: EmbeddingsRequest) -> list[BatchItem[Input]]:
        embedder, options = self.embedder, self.options(EmbeddingConfig, request)
        param = "input_type" if request.input_type else "prompt_name"
        settings = embedder.settings(request.input_type or options.prompt_name, param, options.normalize)
        text_input = embedder.text_input(settings.task)
        limit = text_input.counter.limit(text_input.longest(settings.task), options)
        inputs = {f"input[{index}]": given for index, given in enumerate(request.input)}
        texts = {name: (given,) for name, given in inputs.items() if isinstance(given, str)}
        frame = text_input.frame(settings.prompt, settings.task)
        fitted = dict(zip(texts, await text_input.counter.fit(texts, limit, "input", frame), strict=True))

        def batch_item(name: str, given: str | list[int]) -> BatchItem[Input]:
            kind = (type(given), settings) if embedder.can_pad else object()
            if isinstance(given, str):
                return BatchItem((fitted[name].texts[0], settings), fitted[name].tokens, kind)
            ids = embedder.fit_ids(given, settings, limit, name)
            return BatchItem((ids, settings), len(ids), kind)

        return [batch_item(name, given) for name, given in inputs.items()]

    def _written(
        self, request: EmbeddingsRequest, vectors: list[Vector], tokens: int, normalizes: bool
    ) -> Response:
        def entry(index: int, vector: Vector) -> Json:
            if request.dimensions and request.dimensions < len(vector):
                vector = vector[: request.dimensions]
                if normalizes:
                    vector = vector / np.maximum(np.linalg.norm(vector), np.float32(1e-12))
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
            _, settings = batch_items[0].item
            answer = request, await self.queue.run(batch_items, tokens), tokens, settings.normalizes
            return (
                await asyncio.to_thread(self._written, *answer)
                if len(batch_items) > FEW_VECTORS
                else self._written(*answer)
            )
