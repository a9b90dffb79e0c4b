"""POST /generate, /v1/images/generations and /v1/images/edits."""

import asyncio
import base64
import math
import random
import time
from abc import abstractmethod
from dataclasses import replace
from functools import partial

from fastapi import APIRouter
from PIL import Image

from modelyard.resources.schema import Json
from modelyard.tasks import Task
from modelyard.wire.images import (
    SMALLEST_SIDE,
    EditsRequest,
    Generated,
    GenerateRequest,
    ImageOptions,
    ImagePrompt,
    ImageSettings,
    ImagesRequest,
)
from modelyard_serving.errors import BadRequestError
from modelyard_serving.media.fetching import read_inline
from modelyard_serving.media.images import encode
from modelyard_serving.models.image_generation import GeneratedImage, ImageGenerationRequest
from modelyard_serving.task_app import TaskApp

# Aspect ratios that differ by less than this count as the same.
SHAPE_TOLERANCE = 0.03


def _shrunk_to_fit(picture: Image.Image, side: int) -> Image.Image:
    """Shrinks the image to fit `side`. It is enlarged only to reach SMALLEST_SIDE."""
    scale = min(1, side / max(picture.size))
    width, height = (max(SMALLEST_SIDE, round(scale * one)) for one in picture.size)
    return picture.resize((width, height), Image.Resampling.LANCZOS)


def _scaled_to(picture: Image.Image, size: tuple[int, int]) -> Image.Image:
    if not math.isclose(picture.width / picture.height, size[0] / size[1], rel_tol=SHAPE_TOLERANCE):
        shape = f"{picture.width}x{picture.height}"
        raise BadRequestError(f"size must have the shape of image, which is {shape}, or be auto.", "size")
    return picture.resize(size, Image.Resampling.LANCZOS)


async def _as_base64(generated: GeneratedImage, kind: str = "png") -> str:
    return base64.b64encode(await asyncio.to_thread(encode, generated.picture, kind)).decode()


class ImageGenerationApp(TaskApp):
    task = Task.TEXT2IMAGE
    # The image size that the model was trained for, if its files say.
    native_side: int | None = None

    @abstractmethod
    async def generate_images(self, requests: list[ImageGenerationRequest]) -> list[GeneratedImage]:
        """Generates an image for each request."""

    def default_side(self) -> int:
        defaults = self.options(ImageOptions)
        return defaults.size if "size" in defaults.model_fields_set else self.native_side or defaults.size

    async def _generation_request(
        self, request: ImagePrompt, image: str | None, side: int, size: tuple[int, int] | None = None
    ) -> ImageGenerationRequest:
        """Builds the request. `size` is the result's size; without it, `side` caps the longer side."""
        defaults = self.options(ImageOptions)
        resize = partial(_scaled_to, size=size) if size else partial(_shrunk_to_fit, side=side)
        picture = None if image is None else await read_inline(image, "image", resize)
        given = request.model_dump(include=request.model_fields_set & ImageSettings.model_fields.keys())
        settings = defaults.model_copy(update=given)
        seed = random.randrange(2**31) if request.seed is None else request.seed
        return ImageGenerationRequest(
            request.prompt,
            picture.size if picture else size or (side, side),
            seed,
            settings,
            picture,
            request.model_fields_set,
        )

    async def _openai(self, request: ImagesRequest, image: str | None) -> Json:
        first = await self._generation_request(request, image, self.default_side(), request.size)
        generated = await self.generate_images(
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
            side = request.size if "size" in request.model_fields_set else self.default_side()
            [generated] = await self.generate_images(
                [await self._generation_request(request, request.image, side)]
            )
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
