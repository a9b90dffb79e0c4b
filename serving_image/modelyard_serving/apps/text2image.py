"""Pictures from a diffusers pipeline."""

from modelyard.wire.images import PaintOptions
from modelyard_serving.painting.order import Painted, PaintOrder
from modelyard_serving.painting.routes import PaintingApp
from modelyard_serving.shell.queued_app import QueuedApp
from modelyard_serving.shell.work import Checkpoint, Piece


class Text2Image(PaintingApp, QueuedApp[PaintOrder, Painted]):
    Options = PaintOptions
    most_waiting = 32

    def load(self) -> None:
        from modelyard_serving.engine.models.pipeline import Pipelines

        self.pipelines = Pipelines(self.runtime)

    def compile(self) -> None:
        usual = self.options(PaintOptions).model_copy(update={"steps": 2})
        self.pipelines.compile(PaintOrder("A house", (usual.size, usual.size), 0, usual))

    async def paint(self, orders: list[PaintOrder]) -> list[Painted]:
        self.pipelines.arguments(orders[0])
        return await self.queue.run([Piece(order) for order in orders])

    def compute(self, items: list[PaintOrder], checkpoint: Checkpoint) -> list[Painted]:
        return [self.pipelines.paint(order, checkpoint) for order in items]
