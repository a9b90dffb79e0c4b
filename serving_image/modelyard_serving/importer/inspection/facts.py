"""Works out a model's facts from its config and the headers of its weights."""

import math
import re
from concurrent.futures import ThreadPoolExecutor

from modelyard.errors import ModelError
from modelyard.quantities import parse_size
from modelyard.resources.model_import import ModelFacts
from modelyard.resources.reasons import Reason
from modelyard.resources.schema import Json
from modelyard.tasks import Task
from modelyard_common.engines import quantization_problem
from modelyard_serving.importer.inspection import file_selection, task_detection, vllm_support
from modelyard_serving.importer.inspection.features import features_of
from modelyard_serving.store import lora_config, pipeline_files, sentence_files
from modelyard_serving.store.files import Files, TensorHeader, read_json, unsupported
from modelyard_serving.store.model_config import CacheLayout, cache_layout, number, text_part
from modelyard_serving.store.tokenizer_files import check_tokenizer
from modelyard_serving.store.weights import (
    WEIGHTS,
    checkpoint_files,
    checkpoint_tensors,
    count_parameters,
    dtype_of,
    quantization_of,
)
from modelyard_serving.task_app import app_class

PARALLEL_REQUESTS = 8
WEIGHT_SUFFIXES = (".safetensors", ".bin", ".pt", ".pth", ".ckpt")
PROCESSOR_CONFIGS = {"preprocessor_config.json", "processor_config.json"}
# sentence-transformers modules that may sit at the top level with no transformers config.
WITHOUT_TRANSFORMER = ("StaticEmbedding", "WordEmbeddings", "BoW", *sentence_files.ROUTERS)

Tensors = dict[str, TensorHeader]


def _is_linear(name: str, shape: list[int]) -> bool:
    """Whether quantization applies to the tensor. Embeddings, the output layer and experts are left out."""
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
    # An adapter may have been saved with a tokenizer and a chat template.
    names = [lora_config.CONFIG, weights, *file_selection.config_and_tokenizer_files(files)]
    size = files.size(weights)
    tensors = files.tensors(weights) if weights.endswith(".safetensors") else {}
    facts = ModelFacts(
        revision=files.revision,
        task=Task.ADAPTER,
        why_not_vllm=vllm_support.about_adapter(read_json(files, lora_config.CONFIG), tensors),
        parameters=sum(math.prod(one.shape) for one in tensors.values()) or None,
        weight_bytes=size,
        total_bytes=sum(map(files.size, names)),
    )
    return facts, names


def _for_own_app(files: Files, task: Task | None, app: str) -> tuple[ModelFacts, list[str]]:
    """Inspects a model for a user's own app, which gets all files, since only it knows which it opens."""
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
    is_whole = not {*WEIGHTS, pipeline_files.INDEX}.isdisjoint(files.names)
    is_adapter = lora_config.CONFIG in files.names and not is_whole
    if task is Task.ADAPTER or (task is None and is_adapter):
        return _adapter(files)
    if task is Task.TEXT2IMAGE or (task is None and pipeline_files.is_pipeline(files)):
        return _pipeline(files)
    if task in (None, *task_detection.SENTENCE_TASKS.values()):
        sentence_files.check_complete(files)
        modules = sentence_files.modules(files)
        if modules and (modules[0].folder or modules[0].kind in WITHOUT_TRANSFORMER):
            return _sentence_modules(files, task)
    return _transformer(files, task)


def _sentence_modules(files: Files, task: Task | None) -> tuple[ModelFacts, list[str]]:
    """A sentence-transformers model that has no transformer at its top level."""
    own_task = task_detection.sentence_task(files)
    if task not in (None, own_task):
        raise unsupported(files, f"is a model for {own_task}, and cannot be served as {task}.")
    names = file_selection.config_and_tokenizer_files(files) + file_selection.module_files(files)
    weights, index = checkpoint_files(files)
    names += weights + index
    measured, _ = _measure(
        files, names, [one for one in names if one.endswith(WEIGHT_SUFFIXES)], countable=True
    )
    config = read_json(files, "config.json") if "config.json" in files.names else {}
    return ModelFacts(task=own_task, dtype=dtype_of(config, checkpoint_tensors(files)), **measured), names


def _transformer(files: Files, task: Task | None) -> tuple[ModelFacts, list[str]]:
    weights, index = file_selection.weight_files(files)
    if "config.json" not in files.names:
        raise unsupported(files, "has no config.json.")
    config = read_json(files, "config.json")
    needs_remote_code = task_detection.needs_remote_code(files, config)
    task = task or task_detection.detect_task(files, config)
    task_detection.check_fit(files, config, task)
    modules = file_selection.module_files(files) if task in (Task.EMBEDDING, Task.RERANK) else []
    if task is not Task.IMAGE2MESH:
        check_tokenizer(files)
    if task in (Task.IMAGE2MESH, Task.SPEECH2TEXT) and PROCESSOR_CONFIGS.isdisjoint(files.names):
        raise unsupported(files, "has no preprocessor_config.json.")
    names = file_selection.config_and_tokenizer_files(files) + modules + index + weights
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
    layout = cache_layout(text_part(config)) or CacheLayout(0, 0, 0, 0, 0)
    return {
        "cache_values_per_token": layout.full_values or None,
        "window_values_per_token": layout.window_values or None,
        "window_tokens": layout.window_tokens or None,
        "state_bytes": layout.state_bytes or None,
        "kv_heads": layout.kv_heads or None,
        "features": features_of(files, config),
        "why_not_vllm": vllm_support.about_model(config),
    }
