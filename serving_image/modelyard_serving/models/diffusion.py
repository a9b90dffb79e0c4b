"""A diffusers text-to-image pipeline, and an image-to-image one that shares its weights."""

import copy
import logging
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import torch
from diffusers.pipelines.auto_pipeline import AutoPipelineForImage2Image, AutoPipelineForText2Image
from diffusers.pipelines.pipeline_utils import DiffusionPipeline
from diffusers.utils.logging import disable_progress_bar
from diffusers.utils.pil_utils import numpy_to_pil
from torch import nn

from modelyard.errors import ModelError
from modelyard.resources.reasons import Reason
from modelyard.resources.schema import Json
from modelyard_serving.admission.batch_queue import CancelCheck
from modelyard_serving.errors import BadRequestError, UnsupportedError, nan_error
from modelyard_serving.models.diffusion_arguments import guidance_argument, parameters, pipeline_arguments
from modelyard_serving.models.diffusion_prompts import PromptLimit
from modelyard_serving.models.image_generation import GeneratedImage, ImageGenerationRequest, cropped
from modelyard_serving.models.load_check import check_weights, unloaded_weights
from modelyard_serving.models.runtime import Runtime
from modelyard_serving.store.folder import Folder
from modelyard_serving.store.pipeline_files import GPU_DTYPE, needed_variant

logger = logging.getLogger(__name__)

# VAE tiling changes the pixels a little, and up to this size it saves too little memory.
UNTILED_SIDE = 512
COMPILED = ("unet", "transformer", "text_encoder")
# A pipeline with one of these arguments needs an input that no route has, or makes a video.
OTHER_INPUTS = ("num_frames", "mask_image", "control_image", "controlnet_conditioning_scale")


def _text_to_image(pipeline: Any) -> Any:
    """The text-to-image form of a pipeline, since a repo may have been saved as image-to-image."""
    if "strength" not in parameters(pipeline):
        return pipeline
    try:
        return AutoPipelineForText2Image.from_pipe(pipeline)
    except ValueError:
        return pipeline


def _image_to_image(pipeline: Any) -> Any:
    """An image-to-image pipeline that shares the components, or None. Some pipelines do both."""
    if "image" in parameters(pipeline):
        return pipeline
    try:
        return AutoPipelineForImage2Image.from_pipe(pipeline)
    except Exception as error:
        logger.warning("This pipeline cannot start from a picture: %s", error)
        return None


def _with_own_state(pipeline: Any) -> Any:
    """A copy with its own scheduler, so that other requests can run between its steps, or None."""
    # A combined pipeline keeps its state in its parts, and a PAG one changes the denoiser while it runs.
    is_combined = any(isinstance(one, DiffusionPipeline) for one in vars(pipeline).values())
    if is_combined or hasattr(pipeline, "set_pag_applied_layers") or not hasattr(pipeline, "scheduler"):
        return None
    own = copy.copy(pipeline)
    own.scheduler = copy.deepcopy(pipeline.scheduler)
    return own


class Pipelines:
    def __init__(self, runtime: Runtime) -> None:
        disable_progress_bar()
        self._runtime, folder = runtime, runtime.spec.folder
        dtype = runtime.follow(getattr(torch, GPU_DTYPE) if runtime.device.type == "cuda" else None)
        variant = needed_variant(Folder(Path(folder)))
        loaded: Any = DiffusionPipeline.from_pretrained(
            folder, dtype=dtype, variant=variant, trust_remote_code=False
        )
        taken = parameters(loaded)
        if "prompt" not in taken or any(name in taken for name in OTHER_INPUTS):
            message = f"A {type(loaded).__name__} makes no picture from a prompt alone."
            raise ModelError(Reason.UNSUPPORTED_MODEL, message)
        for name, part in loaded.components.items():
            if isinstance(part, nn.Module):
                check_weights(part, unloaded_weights(part), title=f"The checkpoint of {name}")
        self.from_text = _text_to_image(loaded.to(runtime.device))
        self.from_image = _image_to_image(loaded)
        self._prompt_limit = PromptLimit(loaded)
        for pipeline in filter(None, (self.from_text, self.from_image)):
            pipeline.set_progress_bar_config(disable=True)

    def _pipeline(self, request: ImageGenerationRequest) -> Any:
        pipeline = self.from_text if request.picture is None else self.from_image
        if pipeline is None:
            message = f"A {type(self.from_text).__name__} takes a prompt only, and no image."
            raise UnsupportedError(message, "image")
        # An edit pipeline's `image` argument has a default, but the pipeline fails halfway without one.
        if request.picture is None and "Edit" in type(pipeline).__name__:
            raise BadRequestError(f"A {type(pipeline).__name__} needs an image to edit.", "image")
        return pipeline

    def check(self, request: ImageGenerationRequest) -> int:
        """Refuses what the pipeline would ignore or cut. Returns how many tokens `truncate` cuts off."""
        arguments = pipeline_arguments(self._pipeline(request), request)
        return sum(
            self._prompt_limit.cut_tokens(arguments[name], name, request.settings.truncate)
            for name in ("prompt", "negative_prompt")
            if name in arguments
        )

    def generate(
        self,
        request: ImageGenerationRequest,
        check_cancelled: CancelCheck,
        run_others: Callable[[], None] = lambda: None,
    ) -> GeneratedImage:
        def set_tiling() -> None:
            if hasattr(vae := getattr(pipeline, "vae", None), "use_tiling"):
                vae.use_tiling = max(request.size) > UNTILED_SIDE  # type: ignore[union-attr]

        def after_step(*_: object) -> Json:
            check_cancelled()
            if own:
                run_others()
                set_tiling()
            return {}

        cut_tokens = self.check(request)
        own = _with_own_state(self._pipeline(request))
        pipeline = own or self._pipeline(request)
        # Asks for floats, since in an 8-bit image a NaN pixel just looks black.
        arguments = pipeline_arguments(pipeline, request) | {"output_type": "np"}
        if hook := next(
            (name for name in ("callback_on_step_end", "callback") if name in parameters(pipeline)), None
        ):
            arguments[hook] = after_step
        set_tiling()
        try:
            # The generator is on the CPU, so that a seed means the same on every device.
            output = pipeline(**arguments, generator=torch.Generator().manual_seed(request.seed))
        except ValueError as error:
            raise BadRequestError(f"The pipeline refuses this request: {str(error)[:400]}") from None
        if not np.isfinite(output.images).all():
            raise nan_error()
        if any(output.get("nsfw_content_detected") or output.get("nsfw_detected") or ()):
            raise BadRequestError(
                "The model's safety checker blocked the picture.", "prompt", "content_policy_violation"
            )
        picture = cropped(numpy_to_pil(output.images)[0], request.size)
        guidance = request.settings.guidance if guidance_argument(pipeline) else None
        return GeneratedImage(picture, request.settings.steps, guidance, request.seed, cut_tokens)

    def compile(self, usual: ImageGenerationRequest) -> None:
        parts = self.from_text.components.items()
        modules = [one for name, one in parts if name.startswith(COMPILED) and isinstance(one, nn.Module)]
        self._runtime.compile(modules, lambda: self.generate(usual, lambda: None))
