"""A diffusers pipeline, and its twin that starts from a picture."""

import inspect
import logging
from collections.abc import Mapping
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
from modelyard.wire.images import PaintSettings
from modelyard_serving.engine.models.runtime import Runtime
from modelyard_serving.errors import BadRequestError, UnsupportedError
from modelyard_serving.importer.folder import Folder
from modelyard_serving.importer.pipelines import GPU_DTYPE, needed_variant
from modelyard_serving.painting.order import Painted, PaintOrder, rounded
from modelyard_serving.shell.work import Checkpoint

logger = logging.getLogger(__name__)

# Tiles change the pixels a little, and up to this side they save nothing worth that.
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


def _from_picture(pipeline: Any) -> Any:
    """It shares the components. Some families have one pipeline for both."""
    if "image" in _parameters(pipeline):
        return pipeline
    try:
        return AutoPipelineForImage2Image.from_pipe(pipeline)
    except Exception as error:
        logger.warning("This pipeline cannot start from a picture: %s", error)
        return None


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
        self.from_picture = _from_picture(loaded)
        for pipeline in filter(None, (self.from_text, self.from_picture)):
            pipeline.set_progress_bar_config(disable=True)

    def _pipeline(self, order: PaintOrder) -> Any:
        return self.from_text if order.picture is None else self.from_picture

    def arguments(self, order: PaintOrder) -> Json:
        """Refuses what the pipeline would ignore."""
        if (pipeline := self._pipeline(order)) is None:
            raise UnsupportedError(
                f"A {type(self.from_text).__name__} takes a prompt only, and no image.", "image"
            )
        taken = dict(_parameters(pipeline))
        # FLUX reads a negative prompt only in a mode that is off.
        if (mode := taken.get("true_cfg_scale")) and mode.default <= 1:
            del taken["negative_prompt"]
        if order.picture is None:
            taken.pop("strength", None)
        arguments: Json = {
            "prompt": order.prompt,
            **({} if order.picture is None else {"image": order.picture}),
        }
        arguments |= {
            name: side
            for name, side in zip(("width", "height"), rounded(*order.size), strict=True)
            if name in taken
        }
        for field, name in ARGUMENTS.items():
            if (value := getattr(order.settings, field)) in (None, ""):
                continue
            if name in taken:
                arguments[name] = value
            # Some clients always send the defaults.
            elif field in order.asked_for and value != getattr(PaintSettings(), field):
                without = " without an image" if field == "strength" and order.picture is None else ""
                raise BadRequestError(f"A {type(pipeline).__name__} takes no {field}{without}.", field)
        if (
            "strength" in taken
            and order.settings.steps * arguments.get("strength", taken["strength"].default) < 1
        ):
            raise BadRequestError(
                "steps times strength must be at least 1, or no step would run.", "strength"
            )
        return arguments

    def _unread_tokens(self, pipeline: Any, prompt: str) -> int:
        """By the last text encoder, which is the one that reads furthest."""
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

    def paint(self, order: PaintOrder, checkpoint: Checkpoint) -> Painted:
        def after_step(*_: object) -> Json:
            checkpoint()
            return {}

        pipeline, arguments = self._pipeline(order), self.arguments(order)
        if hook := next(
            (name for name in ("callback_on_step_end", "callback") if name in _parameters(pipeline)), None
        ):
            arguments[hook] = after_step
        if hasattr(vae := getattr(pipeline, "vae", None), "use_tiling"):
            vae.use_tiling = max(order.size) > UNTILED_SIDE  # type: ignore[union-attr]
        try:
            # On the CPU, so that a seed means the same on every device.
            output = pipeline(**arguments, generator=torch.Generator().manual_seed(order.seed))
        except ValueError as error:
            raise BadRequestError(f"The pipeline refuses this request: {str(error)[:400]}") from None
        if any(output.get("nsfw_content_detected") or ()):
            raise BadRequestError(
                "The model's safety checker blocked the picture.", "prompt", "content_policy_violation"
            )
        steps, guidance = (arguments.get(ARGUMENTS[field]) for field in ("steps", "guidance"))
        return Painted(
            output.images[0], steps, guidance, order.seed, self._unread_tokens(pipeline, order.prompt)
        )

    def compile(self, usual: PaintOrder) -> None:
        parts = self.from_text.components.items()
        modules = [one for name, one in parts if name.startswith(COMPILED) and isinstance(one, nn.Module)]
        self._runtime.compile(modules, lambda: self.paint(usual, lambda: None))
