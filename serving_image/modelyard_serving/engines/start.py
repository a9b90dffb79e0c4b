"""Starts the engine that the config names."""

from collections.abc import Callable
from functools import partial

from modelyard_common.launch import ServingSpec
from modelyard_serving.engines.interface import Engine


def engine_starter(spec: ServingSpec) -> Callable[[], Engine]:
    """Imports only the configured engine, since each takes seconds, and returns its constructor."""
    if spec.config.engine == "vllm":
        from modelyard_serving.engines.vllm.engine import VllmEngine

        return partial(VllmEngine, spec)
    from modelyard_serving.engines.builtin.engine import BuiltinEngine
    from modelyard_serving.engines.builtin.load import load_model

    return partial(BuiltinEngine, partial(load_model, spec))
