"""Estimates a model's memory, VRAM, KV cache and PVC size from its inspection."""

import math
from collections.abc import Iterable
from functools import reduce

from modelyard.quantities import GIB, format_cpu, format_size, parse_size
from modelyard.resources.model_import import ModelFacts
from modelyard.resources.settings import Config, Device, Needs, Requirements
from modelyard.tasks import Task

DEFAULT_CPU = "250m"
RUNTIME_BYTES = 2 * GIB
# A denoiser's activations and the decoding of an image, at 1,024 pixels.
IMAGE_GENERATION_BYTES = 4 * GIB
HOSTED_MEMORY = "1Gi"
COMPILER_BYTES = 2 * GIB
# vLLM has one process for its API server, and one for each GPU.
VLLM_PROCESS_BYTES = 2 * GIB
CPU_CACHE_TOKENS = 16384
# These include the quantization scales.
QUANTIZED_BYTES = {"int8": 1.0, "int4": 0.625}
BYTES_PER_VALUE = {"float32": 4, "float16": 2, "bfloat16": 2}


def effective_config(facts: ModelFacts, *layers: Config | None) -> Config:
    """Merges configs, later ones winning, and caps maxTotalTokens at the model's context length."""
    config = reduce(Config.overridden_by, layers, Config())
    longest = max(16, facts.context_tokens or config.max_total_tokens)
    return config.model_copy(update={"max_total_tokens": min(config.max_total_tokens, longest)})


def normalized_config(config: Config, device: Device) -> Config:
    """Rewrites a config so that two which mean the same compare equal."""
    unset = config.model_copy(update={"cache_tokens": None})
    if device == "cpu" and cache_tokens(config, device) == cache_tokens(unset, device):
        config = unset
    hosts = sorted(set(config.image_hosts or ()))
    return config.model_copy(update={"image_hosts": hosts or None, "options": config.options or None})


def _parameters(facts: ModelFacts) -> int:
    return facts.parameters or facts.weight_bytes // BYTES_PER_VALUE.get(facts.dtype or "", 2)


def with_adapters(facts: ModelFacts, adapters: Iterable[ModelFacts]) -> ModelFacts:
    return facts.model_copy(update={"parameters": sum(map(_parameters, (facts, *adapters)))})


def cache_tokens(config: Config, device: Device) -> int:
    """The least that the KV cache holds. On a GPU it also takes the VRAM that is left."""
    return max(config.max_total_tokens, config.cache_tokens or (CPU_CACHE_TOKENS if device == "cpu" else 0))


def bytes_per_value(facts: ModelFacts, config: Config, device: Device) -> int:
    if config.dtype != "auto":
        return BYTES_PER_VALUE[config.dtype]
    if config.quantization != "none":
        return BYTES_PER_VALUE["bfloat16"]
    # The pod may land on a CPU that cannot compute in 16 bits.
    return 4 if device == "cpu" else BYTES_PER_VALUE.get(facts.dtype or "", 4)


def effective_requirements(*layers: Requirements | None) -> Requirements:
    return reduce(Requirements.overridden_by, layers, Requirements())


def estimate(facts: ModelFacts, config: Config, device: Device, *layers: Requirements | None) -> Needs:
    """One pod's needs. A value in `layers` wins over the estimate, and later layers over earlier ones."""
    asked, width = effective_requirements(*layers), bytes_per_value(facts, config, device)
    gpus = (asked.gpus or 1) if device == "gpu" else 0
    weights = _parameters(facts) * width
    cache = (facts.cache_values_per_token or 0) * cache_tokens(config, device) * width
    cache += IMAGE_GENERATION_BYTES if facts.task is Task.TEXT2IMAGE else 0

    saved = (facts.linear_parameters or 0) * (width - QUANTIZED_BYTES.get(config.quantization, width))
    vram = (weights - saved + max(0.25 * (weights - saved), cache)) / max(1, gpus) + RUNTIME_BYTES
    vram = max(vram, facts.minimum_vram_bytes or 0)
    # Unquantized, since a checkpoint in another dtype is converted whole before it is quantized.
    memory = 1.1 * weights + RUNTIME_BYTES + (cache if device == "cpu" else 0)
    if device == "cpu":
        memory = max(memory, facts.minimum_vram_bytes or 0)
    if config.engine == "vllm":
        memory += VLLM_PROCESS_BYTES * (1 + max(1, gpus))
    if config.compile and (device == "cpu" or config.engine == "vllm" or facts.task is not Task.TEXT2TEXT):
        memory += COMPILER_BYTES
    return Needs(
        gpus=gpus,
        vram=format_size(parse_size(asked.vram) if asked.vram else vram) if gpus else None,
        memory=format_size(parse_size(asked.memory) if asked.memory else memory),
        cpu=format_cpu(asked.cpu or DEFAULT_CPU),
    )


def hosted_needs(*layers: Requirements | None) -> Needs:
    asked = effective_requirements(*layers)
    return Needs(
        gpus=0,
        memory=format_size(parse_size(asked.memory or HOSTED_MEMORY)),
        cpu=format_cpu(asked.cpu or "100m"),
    )


def claim_size(facts: ModelFacts) -> str:
    """The size of the model's PVC, with a tenth extra for the file system."""
    return format_size(math.ceil(facts.total_bytes * 1.1 / GIB) * GIB)
