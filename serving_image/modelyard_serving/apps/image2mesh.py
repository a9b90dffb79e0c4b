"""Meshes from images: the base class for a model's own code, and a relief from any depth model."""

import asyncio
import base64
import time
from abc import abstractmethod
from typing import Annotated, Any, ClassVar

from fastapi import APIRouter, Header, Response
from PIL import Image
from pydantic import Field, create_model

from modelyard.glb import Arrays, as_glb
from modelyard.tasks import Task
from modelyard.wire.base import Body
from modelyard.wire.mesh import MeshAnswer
from modelyard_serving.admission.batch_queue import BatchItem, CancelCheck
from modelyard_serving.apps.queued import QueuedApp
from modelyard_serving.images.mesh import Mesh, checked, relief
from modelyard_serving.media.fetching import decode_inline, on_decoder_thread
from modelyard_serving.media.images import ImageFile, check_sizes, decode, scaled_down

__all__ = ["Body", "DepthRelief", "Image2Mesh", "Mesh"]

GLB = "model/gltf-binary"


def _base64(arrays: Arrays) -> dict[str, str]:
    vertices, faces, colours = (base64.b64encode(array.data).decode() for array in list[Any](arrays))
    return {"vertices": vertices, "faces": faces, "colours": colours}


class Image2Mesh(QueuedApp[tuple[ImageFile, Body], tuple[Mesh, Arrays]]):
    """The base class of image2mesh apps. Implement `load` and `make_mesh`.

    `Options`, `compile` and `minimum_vram` are optional.
    """

    task = Task.IMAGE2MESH
    most_waiting = 32
    # Whether `make_mesh` gets a transparent image as RGBA, instead of flattened onto white.
    keeps_alpha: ClassVar[bool] = False
    # The longest side that `make_mesh` can use. A larger image is scaled down off the model's thread.
    max_image_side: int | None = None
    # A long `make_mesh` should call this now and then. It raises once the client has disconnected.
    checkpoint: CancelCheck

    @abstractmethod
    def make_mesh(self, picture: Image.Image, options: Any) -> Mesh:
        """Makes one request's mesh. `picture` is already upright, and `options` is an `Options`."""

    def compute(
        self, items: list[tuple[ImageFile, Body]], checkpoint: CancelCheck
    ) -> list[tuple[Mesh, Arrays]]:
        [(file, options)], self.checkpoint = items, checkpoint
        mesh = self.make_mesh(decode(file, keeps_alpha=self.keeps_alpha), options)
        return [(mesh, checked(mesh))]

    async def _read(self, image: str) -> ImageFile:
        [size] = check_sizes([file := await asyncio.to_thread(decode_inline, image, "image")])
        if (limit := self.max_image_side) is None or max(size) <= limit:
            return file
        self.queue.check_capacity()
        return await on_decoder_thread(lambda: scaled_down(file, limit, keeps_alpha=self.keeps_alpha))

    def add_routes(self, router: APIRouter) -> None:
        body: Any = create_model(
            "MeshRequest", __base__=self.Options, image=(str, Field(description="As base64 or a data URL."))
        )

        @router.post("/mesh", response_model=MeshAnswer, responses={200: {"content": {GLB: {}}}})
        async def mesh(request: body, accept: Annotated[str, Header()] = "") -> Response | MeshAnswer:
            """A coloured mesh, as arrays, or as a GLB file if Accept asks for one."""
            asked: Any = request
            began, options = time.monotonic(), self.options(self.Options, asked)
            [(made, arrays)] = await self.queue.run([BatchItem((await self._read(asked.image), options))])
            if GLB in accept.lower():
                return Response(await asyncio.to_thread(as_glb, arrays), media_type=GLB)
            params = options.model_dump(mode="json") | made.params
            return MeshAnswer(
                **await asyncio.to_thread(_base64, arrays),
                params=params,
                duration_s=round(time.monotonic() - began, 3),
            )


class ReliefOptions(Body):
    resolution: int = Field(default=256, ge=2, le=1024)
    """Vertices along the image's longer side."""
    depth: float = Field(default=0.25, ge=0, le=10)
    """From the farthest point to the nearest, where the longer side is 1."""


class DepthRelief(Image2Mesh):
    Options = ReliefOptions

    def load(self) -> None:
        from modelyard_serving.models.depth import LONGEST_SIDE, DepthEstimator

        self.estimator = DepthEstimator(self.runtime)
        # Images are not scaled down for a subclass, whose own code may use every pixel.
        if (type(self).make_mesh, type(self).Options) == (DepthRelief.make_mesh, ReliefOptions):
            self.max_image_side = LONGEST_SIDE

    def compile(self) -> None:
        self.estimator.compile()

    def make_mesh(self, picture: Image.Image, options: ReliefOptions) -> Mesh:
        columns, rows = (
            max(2, round(options.resolution * side / max(picture.size))) for side in picture.size
        )
        return relief(picture, options.depth * self.estimator.nearness(picture, columns, rows))
