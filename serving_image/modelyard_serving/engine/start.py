"""Starts the engine that the config names."""

from functools import partial

from modelyard.errors import ModelError
from modelyard.launch import ServingSpec
from modelyard.resources.reasons import Reason
from modelyard.resources.settings import conflict
from modelyard_serving.engine.builtin import load_model
from modelyard_serving.engine.vllm.engine import VllmEngine
from modelyard_serving.engine.worker import Worker
from modelyard_serving.text.generation import Engine


def start_engine(spec: ServingSpec) -> Engine:
    if problem := conflict(spec.config, spec.gpus):
        raise ModelError(Reason.UNSUPPORTED_CONFIG, problem)
    return VllmEngine(spec) if spec.config.engine == "vllm" else Worker(partial(load_model, spec))
