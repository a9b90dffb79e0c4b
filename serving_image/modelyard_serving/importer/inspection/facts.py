"""Works out a model's facts from its config and the headers of its weights."""

import math
import re
from concurrent.futures import ThreadPoolExecutor

from modelyard._internal.engines import quantization_problem
from modelyard.errors import ModelError
from modelyard.quantities import parse_size
from modelyard.resources.model_import import ModelFacts
from modelyard.resources.reasons import Reason
from modelyard.resources.schema import Json
from modelyard.tasks import Task
from modelyard_serving.importer.inspection import file_selection, task_detection, vllm_support
from modelyard_serving.importer.inspection.features import features_of
from modelyard_serving.store import lora_config, pipeline_files
from modelyard_serving.store.files import Files, TensorHeader, read_json, unsupported
from modelyard_serving.store.model_config import CacheLayout, cache_layout, number, text_part
from modelyard_serving.store.weights import WEIGHTS, count_parameters, dtype_of, quantization_of
from modelyard_serving.task_app import app_class

PARALLEL_REQUESTS = 8
WEIGHT_SUFFIXES = (".safetensors", ".bin", ".pt", ".pth", ".ckpt")

Tensors = dict[str, TensorHeader]


def _is_linear(name: str, shape: list[int]) -> bool:
    """Embeddings, the output layer and experts are never quantized."""
    whole_tiles = len(shape) == 2 and not any(size % 32 for size in shape)
    return whole_tiles and not re.search("embed|wte|wpe|lm_head|output|expert|vision|visual|audio", name)


def _measure(files: Files, names: list[str], weights: list[str], *, countable: bool) -> tuple[Json, Tensors]:
    """The facts that every task has, and the weights' headers if they can be read."""
    countable = countable and all(name.endswith(".safetensors") for name in weights)
    with ThreadPoolExecutor(PARALLEL_REQUESTS) as pool:
        sizes = dict(zip(names, pool.map(files.size, names), strict=True))
        headers = list(pool.map(files.tensors, weights if countable else []))
    facts = {
        "revision": files.revision,
        "parameters": sum(math.prod(one.shape) for header in headers for one in header.values()) or None,
        "weight_bytes": sum(sizes[name] for name in weights),
        "total_bytes": sum(sizes.values()),
    }
    return facts, {name: one for header in headers for name, one in header.items()}


def _pipeline(files: Files) -> tuple[ModelFacts, list[str]]:
    names, weights = pipeline_files.select(files)
    measured, _ = _measure(files, names, weights, countable=True)
    return ModelFacts(task=Task.TEXT2IMAGE, dtype=pipeline_files.GPU_DTYPE, **measured), names


def _adapter(files: Files) -> tuple[ModelFacts, list[str]]:
    lora_config.read_settings(files)
    weights = lora_config.weights_file(files)
    size = files.size(weights)
    tensors = files.tensors(weights) if weights.endswith(".safetensors") else {}
    facts = ModelFacts(
        revision=files.revision,
        task=Task.ADAPTER,
        why_not_vllm=vllm_support.about_adapter(read_json(files, lora_config.CONFIG), tensors),
        parameters=sum(math.prod(one.shape) for one in tensors.values()) or None,
        weight_bytes=size,
        total_bytes=size + files.size(lora_config.CONFIG),
    )
    return facts, [lora_config.CONFIG, weights]


def _for_own_app(files: Files, task: Task | None, app: str) -> tuple[ModelFacts, list[str]]:
    """Only the app knows which files it opens, so it gets them all."""
    own = app_class(app)
    if task not in (None, own.task):
        raise ModelError(
            Reason.UNSUPPORTED_CONFIG, f"task is {task}, and the app {app} is one for {own.task}."
        )
    names = file_selection.without_skipped(files.names)
    measured, _ = _measure(
        files, names, [name for name in names if name.endswith(WEIGHT_SUFFIXES)], countable=False
    )
    try:
        facts = inspect(files, own.task)[0]
    except ModelError as error:
        if error.reason is not Reason.UNSUPPORTED_MODEL:
            raise
        facts = ModelFacts(task=own.task, **measured)
    minimum = parse_size(own.minimum_vram) if own.minimum_vram else None
    return facts.model_copy(
        update={
            "total_bytes": measured["total_bytes"],
            "minimum_vram_bytes": minimum,
            "needs_remote_code": None,
        }
    ), names


def inspect(files: Files, task: Task | None, app: str | None = None) -> tuple[ModelFacts, list[str]]:
    """Returns the facts, and the names of the files that will be loaded."""
    if app:
        return _for_own_app(files, task, app)
    # A merged model may still have its adapter's config beside it.
    is_adapter = lora_config.CONFIG in files.names and not set(WEIGHTS) & set(files.names)
    if task is Task.ADAPTER or (task is None and is_adapter):
        return _adapter(files)
    if task is Task.TEXT2IMAGE or (task is None and pipeline_files.INDEX in files.names):
        return _pipeline(files)
    return _transformer(files, task)


def _transformer(files: Files, task: Task | None) -> tuple[ModelFacts, list[str]]:
    weights, index = file_selection.weight_files(files)
    if "config.json" not in files.names:
        raise unsupported(files, "has no config.json.")
    config = read_json(files, "config.json")
    needs_remote_code = task_detection.needs_remote_code(files, config)
    task = task or task_detection.detect_task(files, config)
    task_detection.check_fit(files, config, task)
    modules = file_selection.module_files(files) if task in (Task.EMBEDDING, Task.RERANK) else []
    names = file_selection.config_and_tokenizer_files(files, task) + modules + index + weights
    measured, tensors = _measure(files, names, weights, countable=True)
    quantization, text = quantization_of(config, files.names), text_part(config)
    if quantization and (problem := quantization_problem(quantization, task)):
        raise unsupported(files, problem)
    measured["parameters"] = count_parameters(config, tensors, is_quantized=quantization is not None) or None
    linear = sum(math.prod(one.shape) for name, one in tensors.items() if _is_linear(name, one.shape))
    facts = ModelFacts(
        **measured,
        **(_text_facts(files, config) if task is Task.TEXT2TEXT else {}),
        task=task,
        linear_parameters=linear or None,
        dtype=dtype_of(config, tensors.values()),
        quantization=quantization,
        context_tokens=number(text, "max_position_embeddings", "n_positions", "max_seq_len"),
        needs_remote_code=needs_remote_code or None,
    )
    return facts, names


def _text_facts(files: Files, config: Json) -> Json:
    layout = cache_layout(text_part(config)) or CacheLayout(0, 0, 0, 0)
    return {
        "cache_values_per_token": layout.full_values or None,
        "window_values_per_token": layout.window_values or None,
        "window_tokens": layout.window_tokens or None,
        "state_bytes": layout.state_bytes or None,
        "features": features_of(files, config),
        "why_not_vllm": vllm_support.about_model(config),
    }
