"""The two forms in which a prompt's pictures reach a step."""

from collections.abc import Callable
from dataclasses import dataclass

from torch import Tensor

from modelyard_serving.text.generation import Pictures


@dataclass(frozen=True)
class EncodedPictures(Pictures):
    """For a batch. The encoder has run, and its features take the place of the pictures' tokens."""

    # Where those tokens are in the prompt.
    places: list[int]
    # Levels by tokens by size. The first level is the input, and any others are added in later layers.
    features: Tensor
    # The prompt's positions in time, height and width, for models that have such.
    positions: Tensor | None


@dataclass(frozen=True)
class RawPictures(Pictures):
    """For the stock model, one request at a time."""

    # From the tokens to the model's other inputs. They are large, so they are made only when needed.
    inputs: Callable[[Tensor], dict[str, Tensor]]
