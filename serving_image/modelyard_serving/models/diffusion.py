"""A diffusers text-to-image pipeline, and an image-to-image one that shares its weights."""

import copy
import inspect
import logging
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import torch
from diffusers.pipelines.auto_pipeline import AutoPipelineForImage2Image
from diffusers.pipelines.pipeline_utils import DiffusionPipeline
from diffusers.utils.logging import disable_progress_bar
from torch import nn

from modelyard.errors import ModelError
from modelyard.resources.reasons import Reason
from modelyard.resources.schema import Json
from modelyard.wire.images import ImageSettings
from modelyard_serving.errors import BadRequestError, UnsupportedError
from modelyard_serving.models.image_generation import GeneratedImage, ImageGenerationRequest, rounded
from modelyard_serving.models.runtime import Runtime
from modelyard_serving.server.batch_queue import CancelCheck
from modelyard_serving.store.folder import Folder
from modelyard_serving.store.pipeline_files import GPU_DTYPE, needed_variant

logger = logging.getLogger(__name__)

# VAE tiling changes the pixels a little, and up to this side it saves too little memory.
UNTILED_SIDE = 512
COMPILED = ("unet", "transformer", "text_encoder")
# From a request's fields to the pipelines' arguments.
ARGUMENTS = {
    "steps": "num_inference_steps",
    "guidance": "guidance_scale",
    "negative_prompt": "negative_prompt",
    "strength": "strength",
}


def _parameters(pipeline: Any) -> Mapping[str, inspect.Parameter]:
    return inspect.signature(pipeline.__call__).parameters


def _image_to_image(pipeline: Any) -> Any:
    """Returns a pipeline that shares the components, or None. Some families have one for both."""
    if "image" in _parameters(pipeline):
        return pipeline
    try:
        return AutoPipelineForImage2Image.from_pipe(pipeline)
    except Exception as error:
        logger.warning("This pipeline cannot start from a picture: %s", error)
        return None


def _with_own_state(pipeline: Any) -> Any:
    """Returns a copy that shares the weights and can be preempted, or None."""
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
        if "prompt" not in _parameters(loaded) or "num_frames" in _parameters(loaded):
            raise ModelError(
                Reason.UNSUPPORTED_MODEL, f"A {type(loaded).__name__} makes no picture from a prompt."
            )
        self.from_text = loaded.to(runtime.device)
        self.from_image = _image_to_image(loaded)
        for pipeline in filter(None, (self.from_text, self.from_image)):
            pipeline.set_progress_bar_config(disable=True)

    def _pipeline(self, request: ImageGenerationRequest) -> Any:
        return self.from_text if request.picture is None else self.from_image

    def arguments(self, request: ImageGenerationRequest) -> Json:
        """Returns the pipeline's arguments for a request, and refuses a field that it would ignore."""
        if (pipeline := self._pipeline(request)) is None:
            raise UnsupportedError(
                f"A {type(self.from_text).__name__} takes a prompt only, and no image.", "image"
            )
        taken = dict(_parameters(pipeline))
        # FLUX reads a negative prompt only in a mode that is off.
        if (mode := taken.get("true_cfg_scale")) and mode.default <= 1:
            del taken["negative_prompt"]
        if request.picture is None:
            taken.pop("strength", None)
        arguments: Json = {
            "prompt": request.prompt,
            **({} if request.picture is None else {"image": request.picture}),
        }
        arguments |= {
            name: side
            for name, side in zip(("width", "height"), rounded(*request.size), strict=True)
            if name in taken
        }
        for field, name in ARGUMENTS.items():
            if (value := getattr(request.settings, field)) in (None, ""):
                continue
            if name in taken:
                arguments[name] = value
            # Some clients always send the defaults.
            elif field in request.asked_for and value != getattr(ImageSettings(), field):
                without = " without an image" if field == "strength" and request.picture is None else ""
                raise BadRequestError(f"A {type(pipeline).__name__} takes no {field}{without}.", field)
        if (
            "strength" in taken
            and request.settings.steps * arguments.get("strength", taken["strength"].default) < 1
        ):
            raise BadRequestError(
                "steps times strength must be at least 1, or no step would run.", "strength"
            )
        return arguments

    def _unread_tokens(self, pipeline: Any, prompt: str) -> int:
        """How many of the prompt's tokens are cut off, by the text encoder with the longest context."""
        tokenizers = [
            one for name, one in sorted(pipeline.components.items()) if name.startswith("tokenizer") and one
        ]
        if not (tokenizers and hasattr(tokenizers[-1], "model_max_length")):
            return 0
        limit = (
            getattr(_parameters(pipeline).get("max_sequence_length"), "default", None)
            or tokenizers[-1].model_max_length
        )
        return max(0, len(tokenizers[-1].encode(prompt, verbose=False)) - int(limit))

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

        arguments = self.arguments(request)
        own = _with_own_state(self._pipeline(request))
        pipeline = own or self._pipeline(request)
        if hook := next(
            (name for name in ("callback_on_step_end", "callback") if name in _parameters(pipeline)), None
        ):
            arguments[hook] = after_step
        set_tiling()
        try:
            # On the CPU, so that a seed means the same on every device.
            output = pipeline(**arguments, generator=torch.Generator().manual_seed(request.seed))
        except ValueError as error:
            raise BadRequestError(f"The pipeline refuses this request: {str(error)[:400]}") from None
        if any(output.get("nsfw_content_detected") or ()):
            raise BadRequestError(
                "The model's safety checker blocked the picture.", "prompt", "content_policy_violation"
            )
        steps, guidance = (arguments.get(ARGUMENTS[field]) for field in ("steps", "guidance"))
        return GeneratedImage(
            output.images[0], steps, guidance, request.seed, self._unread_tokens(pipeline, request.prompt)
        )

    def compile(self, usual: ImageGenerationRequest) -> None:
        parts = self.from_text.components.items()
        modules = [one for name, one in parts if name.startswith(COMPILED) and isinstance(one, nn.Module)]
        self._runtime.compile(modules, lambda: self.generate(usual, lambda: None))
