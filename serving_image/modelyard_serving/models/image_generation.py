"""The request and the result of image generation, for local and hosted models alike."""

from collections.abc import Set
from dataclasses import dataclass

from PIL import Image

from modelyard.wire.images import SMALLEST_SIDE, ImageSettings


def rounded(width: float, height: float) -> tuple[int, int]:
    across, down = (max(1, int(side) // SMALLEST_SIDE) * SMALLEST_SIDE for side in (width, height))
    return across, down


@dataclass(frozen=True)
class ImageGenerationRequest:
    prompt: str
    # Width and height, as they were asked for.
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
