"""Picks the core for a transformers model: batching, serial, or both if its images cannot be batched."""

import logging
from collections.abc import Callable

from modelyard_common.launch import ServingSpec
from modelyard_serving.engines.builtin.core import EngineCore
from modelyard_serving.engines.builtin.models.interface import NotBatchableError
from modelyard_serving.engines.builtin.models.transformers.model import TransformersModel
from modelyard_serving.engines.builtin.models.transformers.serial_core import SerialCore
from modelyard_serving.engines.builtin.models.transformers.vision.encoder import (
    BATCHED_FAMILIES,
    ModelVisionEncoder,
)
from modelyard_serving.engines.builtin.models.transformers.vision.mixed_core import MixedCore
from modelyard_serving.engines.builtin.runner.base import ModelRunner
from modelyard_serving.engines.interface import VisionEncoder
from modelyard_serving.engines.vision.preprocessor import load_vision

logger = logging.getLogger(__name__)


def core_and_vision(
    runner: ModelRunner, model: TransformersModel, spec: ServingSpec, batching_core: Callable[[], EngineCore]
) -> tuple[EngineCore, VisionEncoder | None, str]:
    """Returns the core, the vision encoder, and the value of `pictures` in /info."""
    try:
        core = batching_core()
    except NotBatchableError as cause:
        logger.warning("This model answers one request at a time, since %s.", cause)
        core = SerialCore(runner, model, str(cause))
    module, is_serial = model.module, isinstance(core, SerialCore)
    batched = module.config.model_type in BATCHED_FAMILIES and runner.model is model and not is_serial
    encoder, images = load_vision(
        spec.folder,
        module.config,
        lambda: ModelVisionEncoder(
            spec.folder, module, model.adapters, spec.config.max_total_tokens, batched=batched
        ),
    )
    if encoder and not (batched or is_serial):
        core = MixedCore(model.attention, core, SerialCore(runner, model, "it has pictures"))
    return core, encoder, images or ("continuous" if batched else "serial")
