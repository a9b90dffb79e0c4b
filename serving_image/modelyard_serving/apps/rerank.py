"""Orders documents by how well they answer a query, with a cross-encoder."""

import uuid

from fastapi import APIRouter

from modelyard.resources.schema import Json
from modelyard.tasks import Task
from modelyard.wire.sentences import CohereRerankRequest, RerankRequest, SentenceOptions
from modelyard_serving.apps.queued import QueuedApp
from modelyard_serving.errors import TextTooLongError
from modelyard_serving.server.batch_queue import BatchItem, CancelCheck
from modelyard_serving.server.identity import identity

# A query and a document, and the prompt before them.
Pair = tuple[tuple[str, str], str]


class Rerank(QueuedApp[Pair, float]):
    task = Task.RERANK
    Options = SentenceOptions
    batch_size = 2048

    def load(self) -> None:
        from modelyard_serving.models.sentences import Reranker

        self.reranker = Reranker(self.runtime)
        self.reranker.prompt(self.options(SentenceOptions).prompt_name)

    def compile(self) -> None:
        self.reranker.compile()

    def limits(self) -> Json:
        return {"text_tokens": self.reranker.longest}

    def compute(self, items: list[Pair], checkpoint: CancelCheck) -> list[float]:
        return self.reranker.score([pair for pair, _ in items], items[0][1])

    async def _batch_items(self, request: RerankRequest) -> list[BatchItem[Pair]]:
        options, longest = self.options(SentenceOptions, request), self.reranker.longest
        prompt = self.reranker.prompt(options.prompt_name)
        counter = self.reranker.counter
        [query] = await counter.shorten([request.query], longest, "query")
        counted = await counter.count_up_to(
            request.documents, longest, "documents", lambda document: (prompt + query, document)
        )
        for index, one in enumerate(counted):
            if one.tokens > longest and not options.truncate:
                is_whole = one.is_whole and query == request.query
                raise TextTooLongError(
                    f"documents[{index}]", one.tokens, longest, " with the query", is_whole
                )
        return [BatchItem(((query, one.text), prompt), min(one.tokens, longest), prompt) for one in counted]

    async def _rank(self, request: RerankRequest) -> Json:
        batch_items = await self._batch_items(request)
        scores = await self.run_texts(batch_items, tokens := sum(one.size for one in batch_items))
        results = [
            {"index": index, "relevance_score": scores[index]}
            | ({"document": {"text": request.documents[index]}} if request.return_documents else {})
            for index in sorted(range(len(scores)), key=lambda index: -scores[index])[: request.top_n]
        ]
        usage = {"total_tokens": tokens}
        return {"model": identity().name(self.spec.model), "results": results, "usage": usage}

    def add_routes(self, router: APIRouter) -> None:
        @router.post("/v1/rerank")
        async def rerank(request: RerankRequest) -> Json:
            """The documents' indices and scores, best first."""
            return await self._rank(request)

        @router.post("/v2/rerank")
        async def cohere_rerank(request: CohereRerankRequest) -> Json:
            """Cohere's route, which cuts a long document unless `truncate` is false."""
            changes: Json = {} if "truncate" in request.model_fields_set else {"truncate": True}
            if tokens := request.max_tokens_per_doc:
                kept = min(tokens, self.reranker.longest + 1)
                changes["documents"] = await self.reranker.counter.cut(request.documents, kept, "documents")
            ranked = await self._rank(request.model_copy(update=changes))
            meta = {
                "api_version": {"version": "2"},
                "tokens": {"input_tokens": ranked["usage"]["total_tokens"]},
            }
            return {"id": str(uuid.uuid4()), **ranked, "meta": meta}
