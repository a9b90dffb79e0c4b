"""Image generation with a diffusers pipeline."""

import asyncio

from modelyard.wire.images import ImageOptions
from modelyard_serving.admission.batch_queue import BatchItem, CancelCheck
from modelyard_serving.apps.queued import QueuedApp
from modelyard_serving.images.routes import ImageGenerationApp
from modelyard_serving.models.image_generation import GeneratedImage, ImageGenerationRequest


class Text2Image(ImageGenerationApp, QueuedApp[ImageGenerationRequest, GeneratedImage]):
    Options = ImageOptions
    most_waiting = 32

    def load(self) -> None:
        from modelyard_serving.models.diffusion import Pipelines
        from modelyard_serving.models.diffusion_arguments import native_side

        self.pipelines = Pipelines(self.runtime)
        self.native_side = native_side(self.pipelines.from_text)

    def compile(self) -> None:
        usual = self.options(ImageOptions).model_copy(update={"steps": 2})
        self.pipelines.compile(ImageGenerationRequest("A house", (self.default_side(),) * 2, 0, usual))

    async def generate_images(self, requests: list[ImageGenerationRequest]) -> list[GeneratedImage]:
        self.queue.check_capacity()
        await asyncio.to_thread(self.pipelines.check, requests[0])
        return await self.queue.run([BatchItem(request, request.work) for request in requests])

    def compute(self, items: list[ImageGenerationRequest], checkpoint: CancelCheck) -> list[GeneratedImage]:
        # A subclass's own `compute` may not be reentrant.
        run_smaller = (
            self.queue.yielding_to_smaller() if type(self).compute is Text2Image.compute else lambda _: None
        )
        return [self.pipelines.generate(request, checkpoint, lambda: run_smaller(0)) for request in items]
