"""The request and the result of image generation, for local and hosted models alike."""

from collections.abc import Set
from dataclasses import dataclass

import numpy as np
from PIL import Image, ImageOps

from modelyard.wire.images import ImageSettings

LARGEST_PADDING = 64


def padded(picture: Image.Image, size: tuple[int, int]) -> Image.Image:
    """Pads by repeating the edges, for a pipeline that makes only some sizes. `cropped` undoes it."""
    across, down = size[0] - picture.width, size[1] - picture.height
    margins = (down // 2, down - down // 2), (across // 2, across - across // 2), (0, 0)
    return Image.fromarray(np.pad(np.asarray(picture), margins, "edge"))


def cropped(picture: Image.Image, size: tuple[int, int]) -> Image.Image:
    """Crops the image's centre to `size`. It also scales if the pipeline chose a size of its own."""
    across, down = picture.width - size[0], picture.height - size[1]
    if not (0 <= across < LARGEST_PADDING and 0 <= down < LARGEST_PADDING):
        return ImageOps.fit(picture, size, Image.Resampling.LANCZOS)
    return picture.crop((across // 2, down // 2, across // 2 + size[0], down // 2 + size[1]))


@dataclass(frozen=True)
class ImageGenerationRequest:
    prompt: str
    # The width and height of the result, and of `picture` if there is one.
    size: tuple[int, int]
    seed: int
    settings: ImageSettings
    picture: Image.Image | None = None
    # The fields that the request itself set.
    asked_for: Set[str] = frozenset()

    @property
    def work(self) -> int:
        return self.size[0] * self.size[1] * self.settings.steps


@dataclass(frozen=True)
class GeneratedImage:
    picture: Image.Image
    steps: int | None
    guidance: float | None
    seed: int | None
    unread_tokens: int = 0
