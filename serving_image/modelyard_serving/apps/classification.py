"""Labels for texts, from a sequence classifier."""

from fastapi import APIRouter

from modelyard.resources.schema import Json
from modelyard.tasks import Task
from modelyard.wire.classification import Classification, Classified, ClassifyOptions, ClassifyRequest
from modelyard_serving.admission.batch_queue import BatchItem, CancelCheck
from modelyard_serving.admission.identity import identity
from modelyard_serving.apps.queued import QueuedApp
from modelyard_serving.errors import TooLargeError

MOST_SCORES = 250_000


class Classify(QueuedApp[str, list[float]]):
    task = Task.CLASSIFICATION
    Options = ClassifyOptions
    batch_size = 2048

    def load(self) -> None:
        from modelyard_serving.models.classifier import Classifier

        self.classifier = Classifier(self.runtime)

    def compile(self) -> None:
        self.classifier.compile()

    def describe(self) -> Json:
        return {**super().describe(), "labels": self.classifier.labels}

    def probe(self) -> list[float]:
        return self.classifier.score(["Hello"])[0]

    def limits(self) -> Json:
        return {"text_tokens": self.classifier.longest}

    def compute(self, items: list[str], checkpoint: CancelCheck) -> list[list[float]]:
        return self.classifier.score(items)

    async def _batch_items(self, request: ClassifyRequest) -> list[BatchItem[str]]:
        classifier = self.classifier
        if len(request.input) * len(classifier.labels) > MOST_SCORES:
            raise TooLargeError(f"An answer may have {MOST_SCORES:,} scores. Send fewer texts.", "input")
        limit = classifier.counter.limit(classifier.longest, self.options(ClassifyOptions, request))
        inputs = {f"input[{index}]": (text,) for index, text in enumerate(request.input)}
        return [
            BatchItem(text, tokens, None if classifier.can_pad else object())
            for (text,), tokens in await classifier.counter.fit(inputs, limit, "input")
        ]

    def add_routes(self, router: APIRouter) -> None:
        @router.post("/classify")
        async def classify(request: ClassifyRequest) -> Classification:
            """Each text's likeliest label, and every label's score."""
            batch_items, labels = await self._batch_items(request), self.classifier.labels
            rows = await self.queue.run(batch_items, tokens := sum(one.size for one in batch_items))
            data = [
                Classified(
                    index=index, label=labels[row.index(max(row))], scores=dict(zip(labels, row, strict=True))
                )
                for index, row in enumerate(rows)
            ]
            usage = {"prompt_tokens": tokens, "total_tokens": tokens}
            return Classification(model=identity().name(self.spec.model), data=data, usage=usage)
