"""The two forms of a prompt's images: encoded for the batching core, and raw for the serial core."""

from collections.abc import Callable
from dataclasses import dataclass

from torch import Tensor

from modelyard_serving.engines.interface import ImageInputs


@dataclass(frozen=True)
class EncodedImages(ImageInputs):
    """The vision encoder's features, which replace the embeddings of the image tokens."""

    # The positions of the image tokens in the prompt.
    places: list[int]
    # Shaped (levels, tokens, size). Level 0 is the input; DeepStack models add the others in later layers.
    features: Tensor
    # The prompt's M-RoPE positions (time, height, width), for models that use them.
    positions: Tensor | None

    def matter_at(self, position: int) -> bool:
        return position <= self.places[-1] or self.positions is not None


@dataclass(frozen=True)
class RawImages(ImageInputs):
    """Pixels that the transformers model encodes itself, one request at a time."""

    # Builds the model's other inputs from the tokens. They are large, so they are built only when needed.
    inputs: Callable[[Tensor], dict[str, Tensor]]
