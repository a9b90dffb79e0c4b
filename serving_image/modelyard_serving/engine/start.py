"""Loads a model and puts an engine around it."""

from functools import partial
from typing import Any, cast

import torch
from transformers import AutoConfig, AutoModelForCausalLM, PreTrainedModel
from transformers.utils.logging import disable_progress_bar

from modelyard.errors import ModelError
from modelyard.launch import ServingSpec
from modelyard.resources.reasons import Reason
from modelyard.wire.sampling import Sampling
from modelyard_serving.engine.device import choose_device, choose_dtype, limit_threads
from modelyard_serving.engine.sequence import Sequence
from modelyard_serving.engine.serial import SerialStepper
from modelyard_serving.engine.worker import LoadedModel, Stepper, Worker
from modelyard_serving.text.generation import Engine, Generation


def _load_weights(spec: ServingSpec) -> PreTrainedModel:
    disable_progress_bar()
    device = choose_device(spec.accelerator)
    config = AutoConfig.from_pretrained(spec.folder, trust_remote_code=False)
    loaded: Any = AutoModelForCausalLM.from_pretrained(
        spec.folder,
        dtype=choose_dtype(spec.config.dtype, config.dtype, device),
        trust_remote_code=False,
        output_loading_info=True,
    )
    model, report = loaded
    # transformers would fill these with random numbers, and the model would answer nonsense.
    if missing := sorted(report["missing_keys"]):
        raise ModelError(
            Reason.LOAD_FAILED, f"The checkpoint lacks {len(missing)} weights, such as {missing[0]}."
        )
    return cast(PreTrainedModel, model.to(device).requires_grad_(False))


def _end_tokens(model: PreTrainedModel) -> frozenset[int]:
    named = (getattr(config, "eos_token_id", None) for config in (model.generation_config, model.config))
    return frozenset(
        token for ends in named for token in (ends if isinstance(ends, list) else [ends]) if token is not None
    )


@torch.inference_mode()
def _warm_up(stepper: Stepper) -> None:
    sequence = Sequence(Generation([0, 1, 2], 2, Sampling(), frozenset()))
    stepper.add(sequence)
    while sequence.generated < 2:
        for _, result in stepper.step():
            if isinstance(result, Exception):
                raise result
    stepper.remove(sequence)


def _load(spec: ServingSpec) -> LoadedModel:
    threads = limit_threads()
    model = _load_weights(spec)
    stepper = SerialStepper(model)
    _warm_up(stepper)
    description = {
        "engine": "builtin",
        "device": model.device.type,
        "dtype": str(model.dtype).removeprefix("torch."),
        "threads": threads,
    }
    vocabulary_size = model.config.get_text_config().vocab_size
    return LoadedModel(
        stepper, spec.config.max_total_tokens, vocabulary_size, _end_tokens(model), description
    )


def start_engine(spec: ServingSpec) -> Engine:
    return Worker(partial(_load, spec))
