"""POST /generate, /v1/images/generations and /v1/images/edits."""

import asyncio
import base64
import random
import time
from abc import abstractmethod
from dataclasses import replace

from fastapi import APIRouter
from PIL import Image

from modelyard.resources.schema import Json
from modelyard.tasks import Task
from modelyard.wire.images import (
    EditsRequest,
    Generated,
    GenerateRequest,
    ImageOptions,
    ImagePrompt,
    ImageSettings,
    ImagesRequest,
)
from modelyard_serving.media.fetching import read_inline
from modelyard_serving.media.images import encode
from modelyard_serving.models.image_generation import GeneratedImage, ImageGenerationRequest, rounded
from modelyard_serving.task_app import TaskApp


def _resized_to_fit(picture: Image.Image, box: tuple[int, int]) -> Image.Image:
    """Shrinks an image to fit the box. It is enlarged only to reach the smallest side."""
    width, height = picture.size
    if width > box[0] or height > box[1]:
        width, height = min(box[0], width * box[1] // height), min(box[1], height * box[0] // width)
    return picture.resize(rounded(width, height), Image.Resampling.LANCZOS)


async def _as_base64(generated: GeneratedImage, kind: str = "png") -> str:
    return base64.b64encode(await asyncio.to_thread(encode, generated.picture, kind)).decode()


class ImageGenerationApp(TaskApp):
    task = Task.TEXT2IMAGE

    @abstractmethod
    async def paint(self, orders: list[ImageGenerationRequest]) -> list[GeneratedImage]:
        """Generates an image for each request. Users' apps override it by this name."""

    async def _generation_request(
        self, request: ImagePrompt, size: tuple[int, int] | None, image: str | None
    ) -> ImageGenerationRequest:
        defaults = self.options(ImageOptions)
        box = size or (defaults.size, defaults.size)
        picture = (
            None
            if image is None
            else await read_inline(image, "image", lambda whole: _resized_to_fit(whole, box))
        )
        given = request.model_dump(include=request.model_fields_set & ImageSettings.model_fields.keys())
        settings = defaults.model_copy(update=given)
        seed = random.randrange(2**31) if request.seed is None else request.seed
        return ImageGenerationRequest(
            request.prompt,
            picture.size if picture else box,
            seed,
            settings,
            picture,
            request.model_fields_set,
        )

    async def _openai(self, request: ImagesRequest, image: str | None) -> Json:
        first = await self._generation_request(request, request.size, image)
        generated = await self.paint(
            [replace(first, seed=first.seed + number) for number in range(request.n)]
        )
        cut = {"truncated_prompt_tokens": generated[0].unread_tokens} if generated[0].unread_tokens else {}
        data = [
            {"b64_json": await _as_base64(one, request.output_format), "seed": one.seed} for one in generated
        ]
        size = "x".join(map(str, generated[0].picture.size))
        return {
            "created": int(time.time()),
            "data": data,
            "output_format": request.output_format,
            "size": size,
            **cut,
        }

    def add_routes(self, router: APIRouter) -> None:
        @router.post("/generate")
        async def generate(request: GenerateRequest) -> Generated:
            """A PNG from a prompt, and perhaps from an image."""
            began = time.monotonic()
            size = (request.size, request.size) if "size" in request.model_fields_set else None
            [generated] = await self.paint([await self._generation_request(request, size, request.image)])
            return Generated(
                image=await _as_base64(generated),
                width=generated.picture.width,
                height=generated.picture.height,
                steps=generated.steps,
                guidance=generated.guidance,
                seed=generated.seed,
                duration_s=round(time.monotonic() - began, 3),
                truncated_prompt_tokens=generated.unread_tokens,
            )

        @router.post("/v1/images/generations")
        async def generations(request: ImagesRequest) -> Json:
            """OpenAI's route for images from a prompt."""
            return await self._openai(request, None)

        @router.post("/v1/images/edits")
        async def edits(request: EditsRequest) -> Json:
            """OpenAI's route for images from an image. It takes a form, or JSON."""
            return await self._openai(request, request.image)
