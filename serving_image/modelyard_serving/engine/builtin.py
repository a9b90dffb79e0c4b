"""Loads a model and picks the way in which the built-in engine runs it."""

import logging

import torch

from modelyard.launch import ServingSpec
from modelyard.wire.sampling import Sampling
from modelyard_serving.engine.batching.setup import batching_stepper
from modelyard_serving.engine.batching.stock_model import NotBatchableError
from modelyard_serving.engine.compiling.cuda_graphs import capture_graphs
from modelyard_serving.engine.compiling.inductor import compile_in_background
from modelyard_serving.engine.device import choose_device, dtype_name, limit_kernel_caches, limit_threads
from modelyard_serving.engine.sequence import Sequence
from modelyard_serving.engine.serial import SerialStepper
from modelyard_serving.engine.vision.family import reads_pictures
from modelyard_serving.engine.vision.lanes import TwoLanes
from modelyard_serving.engine.vision.sight import BATCHED_FAMILIES, ModelSight
from modelyard_serving.engine.weights.loading import Weights, load_weights
from modelyard_serving.engine.worker import LoadedModel, Stepper
from modelyard_serving.footprint import trim_heap
from modelyard_serving.text.generation import Generation, end_tokens

logger = logging.getLogger(__name__)


def _stepper(weights: Weights, spec: ServingSpec) -> Stepper:
    try:
        stepper = batching_stepper(weights.model, weights.adapters, spec.config)
    except NotBatchableError as cause:
        logger.warning("This model answers one request at a time, since %s.", cause)
        return SerialStepper(weights.model, weights.adapters, str(cause), spec.config.compile)
    if spec.config.compile and stepper.device.type == "cuda":
        capture_graphs(stepper, spec.config.max_total_tokens)
    elif spec.config.compile:
        compile_in_background(stepper, weights, spec)
    return stepper


def _sight(weights: Weights, spec: ServingSpec, *, batched: bool) -> tuple[ModelSight | None, str]:
    """Also returns what /info says of pictures."""
    if not reads_pictures(spec.folder, weights.model.config):
        return None, "none"
    try:
        sight = ModelSight(
            spec.folder, weights.model, weights.adapters, spec.config.max_total_tokens, batched=batched
        )
    except Exception as error:
        logger.warning("This model reads text only, since its processor does not load.", exc_info=True)
        return None, f"failed: {' '.join(str(error).split())[:300]}"
    return sight, "continuous" if batched else "serial"


def _warm_up(stepper: Stepper) -> None:
    sequence = Sequence(Generation([0, 1, 2], 2, Sampling(seed=0), frozenset()))
    stepper.add(sequence)
    while sequence.generated < 2:
        for _, result in stepper.step():
            if isinstance(result, Exception):
                raise result
    stepper.remove(sequence)


def load_model(spec: ServingSpec) -> LoadedModel:
    limit_kernel_caches()
    threads = limit_threads()
    weights = load_weights(
        spec.folder, spec.config, choose_device(spec.accelerator), spec.adapters, spec.gpus
    )
    model, text_config = weights.model, weights.model.config.get_text_config()
    stock_attention = text_config._attn_implementation
    trim_heap()
    with torch.inference_mode():
        stepper = _stepper(weights, spec)
        _warm_up(stepper)
    is_serial = isinstance(stepper, SerialStepper)
    batched = model.config.model_type in BATCHED_FAMILIES and not is_serial
    sight, pictures = _sight(weights, spec, batched=batched)
    if sight and not (batched or is_serial):
        serial = SerialStepper(model, weights.adapters, "it has pictures", wants_compile=False)
        stepper = TwoLanes(model, stock_attention, stepper, serial)
    description = {
        "engine": "builtin",
        "device": model.device.type,
        "dtype": dtype_name(model.dtype),
        "threads": threads,
        "pictures": pictures,
    }
    ends = end_tokens(text_config, model.generation_config)
    return LoadedModel(
        stepper, spec.config.max_total_tokens, text_config.vocab_size, ends, description, sight
    )
