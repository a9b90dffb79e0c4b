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
    ImagesRequest,
    Painting,
    PaintOptions,
    PaintSettings,
)
from modelyard_serving.painting.order import Painted, PaintOrder, rounded
from modelyard_serving.pictures.decoding import encode
from modelyard_serving.pictures.fetching import read_embedded
from modelyard_serving.shell.app import TaskApp


def _fitted(picture: Image.Image, box: tuple[int, int]) -> Image.Image:
    """It is never enlarged, except to the smallest side."""
    width, height = picture.size
    if width > box[0] or height > box[1]:
        width, height = min(box[0], width * box[1] // height), min(box[1], height * box[0] // width)
    return picture.resize(rounded(width, height), Image.Resampling.LANCZOS)


async def _as_base64(painted: Painted, kind: str = "png") -> str:
    return base64.b64encode(await asyncio.to_thread(encode, painted.picture, kind)).decode()


class PaintingApp(TaskApp):
    task = Task.TEXT2IMAGE

    @abstractmethod
    async def paint(self, orders: list[PaintOrder]) -> list[Painted]: ...

    async def _order(self, request: Painting, size: tuple[int, int] | None, image: str | None) -> PaintOrder:
        defaults = self.options(PaintOptions)
        box = size or (defaults.size, defaults.size)
        picture = (
            None if image is None else await read_embedded(image, "image", lambda whole: _fitted(whole, box))
        )
        given = request.model_dump(include=request.model_fields_set & PaintSettings.model_fields.keys())
        settings = defaults.model_copy(update=given)
        seed = random.randrange(2**31) if request.seed is None else request.seed
        return PaintOrder(
            request.prompt,
            picture.size if picture else box,
            seed,
            settings,
            picture,
            request.model_fields_set,
        )

    async def _openai(self, request: ImagesRequest, image: str | None) -> Json:
        order = await self._order(request, request.size, image)
        painted = await self.paint([replace(order, seed=order.seed + number) for number in range(request.n)])
        cut = {"truncated_prompt_tokens": painted[0].unread_tokens} if painted[0].unread_tokens else {}
        data = [
            {"b64_json": await _as_base64(one, request.output_format), "seed": one.seed} for one in painted
        ]
        size = "x".join(map(str, painted[0].picture.size))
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
            """A PNG from a prompt, and perhaps from a picture."""
            began = time.monotonic()
            size = (request.size, request.size) if "size" in request.model_fields_set else None
            [painted] = await self.paint([await self._order(request, size, request.image)])
            return Generated(
                image=await _as_base64(painted),
                width=painted.picture.width,
                height=painted.picture.height,
                steps=painted.steps,
                guidance=painted.guidance,
                seed=painted.seed,
                duration_s=round(time.monotonic() - began, 3),
                truncated_prompt_tokens=painted.unread_tokens,
            )

        @router.post("/v1/images/generations")
        async def generations(request: ImagesRequest) -> Json:
            """OpenAI's route for pictures from a prompt."""
            return await self._openai(request, None)

        @router.post("/v1/images/edits")
        async def edits(request: EditsRequest) -> Json:
            """OpenAI's route for pictures from a picture. It takes a form, or JSON."""
            return await self._openai(request, request.image)
