"""Starts the engine that the config names."""

from functools import partial

from modelyard.launch import ServingSpec
from modelyard_serving.engine.builtin import load_model
from modelyard_serving.engine.vllm.engine import VllmEngine
from modelyard_serving.engine.worker import Worker
from modelyard_serving.text.generation import Engine


def start_engine(spec: ServingSpec) -> Engine:
    return VllmEngine(spec) if spec.config.engine == "vllm" else Worker(partial(load_model, spec))
