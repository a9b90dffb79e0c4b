"""Starts the engine that the config names."""

from functools import partial

from modelyard._internal.launch import ServingSpec
from modelyard_serving.engines.builtin.engine import BuiltinEngine
from modelyard_serving.engines.builtin.load import load_model
from modelyard_serving.engines.interface import Engine
from modelyard_serving.engines.vllm.engine import VllmEngine


def start_engine(spec: ServingSpec) -> Engine:
    return VllmEngine(spec) if spec.config.engine == "vllm" else BuiltinEngine(partial(load_model, spec))
