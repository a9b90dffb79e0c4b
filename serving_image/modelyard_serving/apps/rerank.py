"""Orders documents by how well they answer a query, with a cross-encoder."""

from fastapi import APIRouter

from modelyard.resources.schema import Json
from modelyard.tasks import Task
from modelyard.wire.sentences import RerankRequest, SentenceOptions
from modelyard_serving.apps.queued import QueuedApp
from modelyard_serving.errors import TextTooLongError
from modelyard_serving.server.batch_queue import BatchItem, CancelCheck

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
        query = prompt + request.query
        counts = await self.reranker.counter.count(
            [(query, document) for document in request.documents], "documents"
        )
        for index, count in enumerate(counts):
            if count > longest and not options.truncate:
                raise TextTooLongError(f"documents[{index}]", count, longest, " with the query")
        pairs = ((request.query, document) for document in request.documents)
        return [
            BatchItem((pair, prompt), min(count, longest), prompt)
            for pair, count in zip(pairs, counts, strict=True)
        ]

    def add_routes(self, router: APIRouter) -> None:
        @router.post("/v1/rerank")
        async def rerank(request: RerankRequest) -> Json:
            """The documents' indices and scores, best first."""
            scores = await self.queue.run(batch_items := await self._batch_items(request))
            results = [
                {"index": index, "relevance_score": scores[index]}
                | ({"document": {"text": request.documents[index]}} if request.return_documents else {})
                for index in sorted(range(len(scores)), key=lambda index: -scores[index])[: request.top_n]
            ]
            return {
                "model": self.spec.model,
                "results": results,
                "usage": {"total_tokens": sum(one.size for one in batch_items)},
            }
