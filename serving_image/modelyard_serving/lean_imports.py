"""Keeps transformers from importing what serving does not use, which is a third of a pod's start."""

import importlib
import json
import sys
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from types import ModuleType
from typing import Any

from modelyard._internal.launch import ServingSpec

# The tests start each of these with no dynamo. Other families may need any of what is left out.
PLAIN_FAMILIES = {"llama", "mistral", "qwen2", "qwen3"}
UNUSED_BY_THEM = ("accelerate", "kernels", "torchvision", "triton")
DYNAMO = "torch._dynamo"
TRACING = f"{DYNAMO}._trace_wrapped_higher_order_op"


def _is_plain(folder: str) -> bool:
    # The load says what is wrong with a config.
    with suppress(OSError, ValueError, TypeError, KeyError):
        config = json.loads(Path(folder, "config.json").read_bytes())
        return config["model_type"] in PLAIN_FAMILIES and "quantization_config" not in config
    return False


def _needs_little(spec: ServingSpec) -> bool:
    config, folders = spec.config, filter(None, (spec.folder, spec.draft_folder))
    has_other_code = spec.app or config.trust_remote_code or config.compile or config.engine == "vllm"
    return not has_other_code and all(map(_is_plain, folders))


@contextmanager
def _standing_in(modules: Mapping[str, Any]) -> Iterator[None]:
    """transformers takes a module that is None for one that is not installed."""
    added = {name: module for name, module in modules.items() if name not in sys.modules}
    sys.modules.update(added)
    try:
        yield
    finally:
        for name in added:
            del sys.modules[name]


def _unchanged(function: object = None, *_: object, **__: object) -> object:
    return function or _unchanged


@contextmanager
def _without_dynamo(torch: ModuleType) -> Iterator[None]:
    """Loading uses it only to mark functions for torch.compile."""
    dynamo, tracing = ModuleType(DYNAMO), ModuleType(TRACING)
    vars(dynamo).update(dict.fromkeys(("allow_in_graph", "assume_constant_result", "disable"), _unchanged))
    vars(tracing)["TransformGetItemToIndex"] = lambda: importlib.import_module(
        TRACING
    ).TransformGetItemToIndex()
    vars(torch)["_dynamo"] = dynamo
    try:
        with _standing_in({DYNAMO: dynamo, TRACING: tracing}):
            yield
    finally:
        del vars(torch)["_dynamo"]


def _deny_distributed(torch: ModuleType) -> None:
    """transformers remembers the answer, and then runs as on a torch that was built without it."""
    own, torch.distributed.is_available = torch.distributed.is_available, lambda: False
    try:
        importlib.import_module("transformers.utils.import_utils").is_torch_distributed_available()
    finally:
        torch.distributed.is_available = own


@contextmanager
def lean_imports(spec: ServingSpec) -> Iterator[None]:
    """Load a text model within this. Afterwards, all that it left out can be imported as usual."""
    with ExitStack() as stack:
        if "transformers" not in sys.modules:
            torch = importlib.import_module("torch")
            is_plain = (spec.accelerator == "cpu" or not torch.cuda.is_available()) and _needs_little(spec)
            if is_plain and DYNAMO not in sys.modules:
                stack.enter_context(_standing_in(dict.fromkeys(UNUSED_BY_THEM)))
                stack.enter_context(_without_dynamo(torch))
            # transformers has it for losses that it trains detectors with.
            with _standing_in({"scipy": None}):
                if is_plain:
                    _deny_distributed(torch)
                importlib.import_module("transformers.modeling_utils")
        yield
