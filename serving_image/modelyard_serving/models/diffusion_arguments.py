"""From a request to a diffusers pipeline's arguments. A field that the pipeline would ignore is refused."""

import inspect
import math
from collections.abc import Mapping
from typing import Any

from modelyard.resources.schema import Json
from modelyard.wire.images import ImageSettings
from modelyard_serving.errors import BadRequestError
from modelyard_serving.models.image_generation import ImageGenerationRequest, padded


def parameters(pipeline: Any) -> Mapping[str, inspect.Parameter]:
    return inspect.signature(pipeline.__call__).parameters


def _denoiser_config(pipeline: Any) -> Mapping[str, Any]:
    denoiser = getattr(pipeline, "unet", None) or getattr(pipeline, "transformer", None)
    return getattr(denoiser, "config", {})


def native_side(pipeline: Any) -> int | None:
    """The image size that the model was trained for. Far above it, the model repeats its subject."""
    if isinstance(side := getattr(parameters(pipeline).get("height"), "default", None), int):
        return side
    latents = getattr(pipeline, "default_sample_size", None) or _denoiser_config(pipeline).get("sample_size")
    return latents * getattr(pipeline, "vae_scale_factor", 1) if isinstance(latents, int) else None


def _generated_size(pipeline: Any, size: tuple[int, int]) -> tuple[int, int]:
    """Rounds the size up to one that the pipeline generates exactly."""
    patch = _denoiser_config(pipeline).get("patch_size")
    processor_config = getattr(getattr(pipeline, "image_processor", None), "config", {})
    step = math.lcm(
        getattr(pipeline, "vae_scale_factor", 64) * (patch if isinstance(patch, int) else 1),
        processor_config.get("vae_scale_factor", 1),
        8,
    )
    width, height = (step * math.ceil(side / step) for side in size)
    return width, height


def guidance_argument(pipeline: Any) -> str | None:
    """The name of the pipeline's guidance argument. None if it ignores guidance, as FLUX.1 schnell does."""
    taken = parameters(pipeline)
    if "true_cfg_scale" in taken and not _denoiser_config(pipeline).get("guidance_embeds", True):
        return "true_cfg_scale" if taken["true_cfg_scale"].default > 1 else None
    return "guidance_scale" if "guidance_scale" in taken and not pipeline.config.get("is_distilled") else None


def _guidance(pipeline: Any, request: ImageGenerationRequest) -> Json:
    guidance = request.settings.guidance
    if name := guidance_argument(pipeline):
        # Qwen-Image guides only with a negative prompt, even an empty one.
        return {name: guidance} | ({"negative_prompt": " "} if name == "true_cfg_scale" else {})
    # A value up to 1 means no guidance, and some clients always send the default, so both are accepted.
    if "guidance" in request.asked_for and guidance > 1 and guidance != ImageSettings().guidance:
        raise BadRequestError("This model has no guidance. Leave it out.", "guidance")
    return {}


def _negative_prompt(pipeline: Any, request: ImageGenerationRequest) -> Json:
    if not (text := request.settings.negative_prompt):
        return {}
    taken = parameters(pipeline)
    # FLUX reads a negative prompt only in a mode that is off, and a latent consistency model never does.
    is_off = "true_cfg_scale" in taken and taken["true_cfg_scale"].default <= 1
    if "negative_prompt" not in taken or is_off or _denoiser_config(pipeline).get("time_cond_proj_dim"):
        problem = f"A {type(pipeline).__name__} takes no negative_prompt."
    elif guidance_argument(pipeline) is None or request.settings.guidance <= 1:
        problem = "negative_prompt has an effect only with a guidance above 1."
    else:
        return {"negative_prompt": text}
    if "negative_prompt" in request.asked_for:
        raise BadRequestError(problem, "negative_prompt")
    return {}


def _strength(pipeline: Any, request: ImageGenerationRequest) -> Json:
    parameter, strength = parameters(pipeline).get("strength"), request.settings.strength
    if parameter is None or request.picture is None:
        if strength is not None and "strength" in request.asked_for:
            without = " without an image" if request.picture is None else ""
            raise BadRequestError(f"A {type(pipeline).__name__} takes no strength{without}.", "strength")
        return {}
    if request.settings.steps * (strength or parameter.default) < 1:
        raise BadRequestError("steps times strength must be at least 1, or no step would run.", "strength")
    return {"strength": strength} if strength else {}


def pipeline_arguments(pipeline: Any, request: ImageGenerationRequest) -> Json:
    width, height = _generated_size(pipeline, request.size)
    arguments: Json = {"prompt": request.prompt, "num_inference_steps": request.settings.steps}
    if "width" in parameters(pipeline):
        arguments |= {"width": width, "height": height}
    if request.picture is not None:
        arguments["image"] = padded(request.picture, (width, height))
    return (
        arguments
        | _guidance(pipeline, request)
        | _negative_prompt(pipeline, request)
        | _strength(pipeline, request)
    )
