"""Works out a model's facts from its config and the headers of its weights."""

import math
import re
from concurrent.futures import ThreadPoolExecutor

from modelyard.resources.model_import import ModelFacts
from modelyard.resources.schema import Json
from modelyard.tasks import Task
from modelyard_serving.importer import adapters, detection, selection
from modelyard_serving.importer.files import Files, read_json, unsupported

PARALLEL_REQUESTS = 8


def _number(config: Json, *names: str) -> int | None:
    """Model families name the same thing differently."""
    values = (config.get(name) for name in names)
    return next((value for value in values if isinstance(value, int) and 0 < value < 2**31), None)


def cache_values_per_token(config: Json) -> int | None:
    layers = _number(config, "num_hidden_layers", "n_layer", "n_layers", "num_layers")
    heads = _number(config, "num_attention_heads", "n_head", "n_heads", "num_heads")
    width = _number(config, "hidden_size", "n_embd", "d_model")
    if not (layers and heads and width):
        return None
    head_size = _number(config, "head_dim") or width // heads
    return min(2**31, 2 * layers * (_number(config, "num_key_value_heads") or heads) * head_size)


def _is_linear(name: str, shape: list[int]) -> bool:
    """Embeddings, the output layer and experts are never quantized."""
    whole_tiles = len(shape) == 2 and not any(size % 32 for size in shape)
    return whole_tiles and not re.search("embed|wte|wpe|lm_head|output|expert|vision|visual|audio", name)


def inspect(files: Files, task: Task | None) -> tuple[ModelFacts, list[str]]:
    """Returns the facts, and the names of the files that will be loaded."""
    # A merged model may still have its adapter's config beside it.
    is_adapter = adapters.CONFIG in files.names and not set(selection.WEIGHTS) & set(files.names)
    if task is Task.ADAPTER or (task is None and is_adapter):
        return adapters.inspect(files)
    if task is None:
        detection.refuse_other_kinds(files)
    weights, index = selection.weight_files(files)
    if "config.json" not in files.names:
        raise unsupported(files, "has no config.json.")
    config = read_json(files, "config.json")
    detection.check_architecture(files, config)
    task = task or detection.detect_task(files, config)
    names = selection.describing_files(files) + index + weights

    # Quantized weights pack several parameters into an element, so their bytes are the better measure.
    countable = weights[0].endswith(".safetensors") and not config.get("quantization_config")
    with ThreadPoolExecutor(PARALLEL_REQUESTS) as pool:
        sizes = dict(zip(names, pool.map(files.size, names), strict=True))
        headers = pool.map(files.shapes, weights if countable else [])
        shapes = {name: shape for header in headers for name, shape in header.items()}
    text = config["text_config"] if isinstance(config.get("text_config"), dict) else config
    dtype = config.get("dtype") or config.get("torch_dtype")
    facts = ModelFacts(
        revision=files.revision,
        task=task,
        parameters=sum(map(math.prod, shapes.values())) or None,
        linear_parameters=sum(math.prod(shape) for name, shape in shapes.items() if _is_linear(name, shape))
        or None,
        dtype=dtype[:32] if isinstance(dtype, str) else None,
        weight_bytes=sum(sizes[name] for name in weights),
        total_bytes=sum(sizes.values()),
        context_tokens=_number(text, "max_position_embeddings", "n_positions", "max_seq_len"),
        cache_values_per_token=cache_values_per_token(text),
    )
    return facts, names
