"""POST /generate, /v1/images/generations and /v1/images/edits."""

from typing import Annotated, ClassVar, Literal

from pydantic import BaseModel, BeforeValidator, Field

from modelyard.wire.base import Body

SMALLEST_SIDE, LARGEST_SIDE = 16, 4096
Side = Annotated[int, Field(ge=SMALLEST_SIDE, le=LARGEST_SIDE)]
Prompt = Annotated[str, Field(max_length=32_000)]


class ImageSettings(Body):
    """What is left out comes from config.options, or else is the default."""

    steps: int = Field(default=50, ge=1, le=200)
    guidance: float = Field(default=4.0, ge=0, le=100)
    negative_prompt: Prompt = ""
    strength: float | None = Field(default=None, gt=0, le=1)
    """How far the result may move from `image`. The pipeline's own default when left out."""
    truncate: bool = False
    """Cuts a prompt that is too long for the model, which is otherwise refused."""


class ImageOptions(ImageSettings):
    size: Side = 1024
    """The longer side. When left out, the side that the model was trained for, if its files tell."""


class ImagePrompt(ImageSettings):
    prompt: Prompt
    seed: int | None = Field(default=None, ge=0, lt=2**63)


class GenerateRequest(ImagePrompt, ImageOptions):
    image: str | None = None
    """An image to start from, as base64 or a data URL. It gives the result its shape."""


class Generated(BaseModel):
    image: str
    width: int
    height: int
    steps: int | None
    guidance: float | None
    seed: int | None
    duration_s: float
    truncated_prompt_tokens: int = Field(default=0, exclude_if=lambda count: not count)


def _as_sides(size: object) -> object:
    if size == "auto":
        return None
    if not (isinstance(size, str) and "x" in size):
        raise ValueError("must be auto, or a width and a height such as 1024x768")
    return size.split("x")


class ImagesRequest(ImagePrompt):
    ignored: ClassVar = frozenset({"user", "model"})
    unsupported: ClassVar = {
        "response_format": ("b64_json",),
        "quality": ("auto", "standard"),
        "background": ("auto", "opaque"),
        "moderation": ("auto",),
        "stream": (False, "false"),
        **dict.fromkeys(("style", "mask", "partial_images", "input_fidelity", "output_compression"), ()),
        # Fields of other image servers.
        **dict.fromkeys(("true_cfg_scale", "guidance_scale_2", "flow_shift", "lora", "mask_image"), ()),
        **dict.fromkeys(("scheduler", "sampler", "sampler_name", "clip_skip"), ()),
    }
    refused: ClassVar = dict.fromkeys(("width", "height", "aspect_ratio"), ("Set size, such as 1024x768.",))
    field_aliases: ClassVar = {
        "num_inference_steps": "steps",
        "guidance_scale": "guidance",
        "cfg_scale": "guidance",
    }

    n: int = Field(default=1, ge=1, le=10)
    size: Annotated[tuple[Side, Side] | None, BeforeValidator(_as_sides, json_schema_input_type=str)] = None
    output_format: Literal["png", "jpeg", "webp"] = "png"


def _the_one(image: object) -> object:
    if isinstance(image, list) and len(image) != 1:
        raise ValueError("must be one picture")
    return image[0] if isinstance(image, list) else image


class EditsRequest(ImagesRequest):
    image: Annotated[str, BeforeValidator(_the_one)]
    """A file of a form. In JSON, base64 or a data URL."""
