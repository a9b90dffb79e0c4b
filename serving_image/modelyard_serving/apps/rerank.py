"""Orders documents by how well they answer a query, with a cross-encoder or an LLM reranker."""

import uuid
from typing import NamedTuple

from fastapi import APIRouter
from pydantic import Field

from modelyard.resources.schema import Json
from modelyard.tasks import Task
from modelyard.wire.sentences import RerankOptions, RerankRequest
from modelyard_serving.admission.batch_queue import BatchItem, CancelCheck
from modelyard_serving.admission.identity import identity
from modelyard_serving.apps.queued import QueuedApp, blaming_config


class RerankSettings(NamedTuple):
    # The named prompt's text, or the request's instruction.
    prompt: str
    raw_scores: bool


# A query and a document, and how to score them.
Pair = tuple[tuple[str, str], RerankSettings]


class RerankConfig(RerankOptions):
    """config.options for a reranker: the request options, plus the fields that no request may set."""

    prompts: dict[str, str] = Field(default={})
    classifier_from_token: list[str] | None = Field(default=None, min_length=1, max_length=2)


class Rerank(QueuedApp[Pair, float]):
    task = Task.RERANK
    Options = RerankConfig
    batch_size = 2048

    def load(self) -> None:
        from modelyard_serving.models.sentences.reranker import Reranker

        options = self.options(RerankConfig)
        self.reranker = Reranker(self.runtime, options.prompts, options.classifier_from_token)
        with blaming_config():
            self._prompt(options)

    def compile(self) -> None:
        self.reranker.compile()

    def describe(self) -> Json:
        return {**super().describe(), "template": self.reranker.template}

    def probe(self) -> list[float]:
        return self.reranker.probe()

    def limits(self) -> Json:
        return {"text_tokens": self.reranker.text_input().longest()}

    def compute(self, items: list[Pair], checkpoint: CancelCheck) -> list[float]:
        return self.reranker.score([pair for pair, _ in items], *items[0][1])

    def _prompt(self, options: RerankOptions) -> str:
        if options.instruction:
            return self.reranker.instructed(options.instruction)
        return self.reranker.prompt(options.prompt_name)

    async def _batch_items(self, request: RerankRequest, options: RerankOptions) -> list[BatchItem[Pair]]:
        # A request's prompt_name wins over the deployment's instruction.
        prompt = self._prompt(request if request.prompt_name else options)
        text_input, query, documents = self.reranker.text_input(), request.query, request.documents
        counter, longest = text_input.counter, text_input.longest()
        # One token more than the model takes is enough to tell that a text is too long.
        if tokens := options.max_tokens_per_query:
            [query] = await counter.cut([query], min(tokens, longest + 1), "query")
        if tokens := options.max_tokens_per_doc:
            documents = await counter.cut(documents, min(tokens, longest + 1), "documents")
        pairs = {f"documents[{index}]": (query, document) for index, document in enumerate(documents)}
        fitted = await counter.fit(
            pairs, counter.limit(longest, options), "documents", text_input.frame(prompt)
        )
        settings = RerankSettings(prompt, options.raw_scores)
        return [
            BatchItem(((query, document), settings), tokens, settings if self.reranker.can_pad else object())
            for (query, document), tokens in fitted
        ]

    async def _rank(self, request: RerankRequest, options: RerankOptions) -> Json:
        batch_items = await self._batch_items(request, options)
        scores = await self.queue.run(batch_items, tokens := sum(one.size for one in batch_items))
        best_first = sorted(range(len(scores)), key=lambda index: -scores[index])
        results = [
            {"index": index, "relevance_score": scores[index]}
            | ({"document": {"text": request.documents[index]}} if request.return_documents else {})
            for index in best_first[: request.top_n or None]
        ]
        usage = {"total_tokens": tokens}
        return {"model": identity().name(self.spec.model), "results": results, "usage": usage}

    def add_routes(self, router: APIRouter) -> None:
        @router.post("/v1/rerank")
        async def rerank(request: RerankRequest) -> Json:
            """The documents' indices and scores, best first."""
            return await self._rank(request, self.options(RerankConfig, request))

        @router.post("/v2/rerank")
        async def cohere_rerank(request: RerankRequest) -> Json:
            """Cohere's route, which cuts a long document unless `truncate` is false."""
            options = self.options(RerankConfig, request)
            if "truncate" not in options.model_fields_set:
                options = options.model_copy(update={"truncate": True})
            ranked = await self._rank(request, options)
            meta = {
                "api_version": {"version": "2"},
                "tokens": {"input_tokens": ranked["usage"]["total_tokens"]},
            }
            return {"id": str(uuid.uuid4()), **ranked, "meta": meta}
