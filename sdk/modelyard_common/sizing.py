"""Estimates a model's memory, VRAM, KV cache and PVC size from its inspection."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import reduce

from modelyard.quantities import GIB, format_cpu, format_size, parse_millicores, parse_size
from modelyard.resources.model_import import ModelFacts
from modelyard.resources.settings import Config, Device, Dtype, GpuKind, Needs, Requirements
from modelyard.tasks import Task

ANY_GPU = GpuKind()
DEFAULT_CPU = "250m"
RUNTIME_BYTES = 2 * GIB
# A denoiser's activations and the decoding of an image, at 1,024 pixels.
IMAGE_GENERATION_BYTES = 4 * GIB
# The recordings that may be open or being decoded, and their requests' bodies.
RECORDINGS_BYTES = GIB
HOSTED_MEMORY = "1Gi"
COMPILER_BYTES = 2 * GIB
# vLLM has one process for its API server, and one for each GPU.
VLLM_PROCESS_BYTES = 2 * GIB
# vLLM copies a checkpoint to its GPUs tensor by tensor, so this much of the weights is in memory at most.
VLLM_LOADING_BYTES = 4 * GIB
# In bytes per second: the slowest storage that a start allows for.
SLOWEST_READ = 50e6
VLLM_START_SECONDS = 1200
CPU_CACHE_TOKENS = 16384
MOST_TOKENS = 2**26
# The built-in engine's token budget for a step.
BATCHED_TOKENS: dict[Device, int] = {"cpu": 256, "gpu": 2048}
# The number of sequences that fit at once in layers with a fixed size per sequence: a state or a window.
SEQUENCES_WITH_STATE: dict[Device, int] = {"cpu": 16, "gpu": 32}
# The built-in engine keeps this many more states for its prefix cache.
CACHED_STATES: dict[Device, int] = {"cpu": 16, "gpu": 8}
# A window can reach into one more block of 16 tokens at each end.
WINDOW_SLACK = 32
# Bytes per weight, including the quantization scales.
QUANTIZED_BYTES = {"int8": 1.0, "int4": 0.625}
BYTES_PER_VALUE = {"float32": 4, "float16": 2, "bfloat16": 2}
# The adapters of config.maxLoraRank that fit in a pod's memory at once, and that setting's default.
ADAPTER_SLOTS, LORA_RANK = 4, 64
# Per rank, an adapter has about this times the square root of its model's parameters: 26 for 135M, 29 for 8B.
LORA_WIDTH = 32


def effective_config(facts: ModelFacts, *layers: Config | None) -> Config:
    """Merges configs, later ones winning, and caps maxTotalTokens at the model's context length."""
    config = reduce(Config.overridden_by, layers, Config())
    longest = max(16, facts.context_tokens or config.max_total_tokens)
    return config.model_copy(update={"max_total_tokens": min(config.max_total_tokens, longest)})


def normalized_config(config: Config, device: Device) -> Config:
    """Rewrites a config so that two which mean the same compare equal."""
    may_speculate = device == "cpu" and config.engine != "vllm"
    config = config.model_copy(
        update={
            "vllm_args": config.vllm_args or None,
            "share_prefix_cache": config.share_prefix_cache or None,
            "speculation": config.speculation if config.speculates or may_speculate else None,
        }
    )
    unset = config.model_copy(update={"cache_tokens": None})
    if device == "cpu" and cache_tokens(config, device) == cache_tokens(unset, device):
        config = unset
    hosts = sorted(set(config.image_hosts or ()))
    return config.model_copy(update={"image_hosts": hosts or None, "options": config.options or None})


def _parameters(facts: ModelFacts) -> int:
    return facts.parameters or facts.weight_bytes // BYTES_PER_VALUE.get(facts.dtype or "", 2)


def adapter_parameters(facts: ModelFacts, config: Config) -> int:
    """The parameters of the adapters that a pod keeps in memory, if each adapts every linear layer."""
    return ADAPTER_SLOTS * (config.max_lora_rank or 0) * LORA_WIDTH * math.isqrt(_parameters(facts))


def with_adapters(facts: ModelFacts, adapters: Iterable[ModelFacts]) -> ModelFacts:
    """The facts of all that one pod loads: a model, and its adapters or its draft model."""
    every = [facts, *adapters]
    together = {
        "parameters": sum(map(_parameters, every)),
        "weight_bytes": sum(one.weight_bytes for one in every),
        "cache_values_per_token": sum(one.cache_values_per_token or 0 for one in every) or None,
        "why_not_vllm": next((one.why_not_vllm for one in every if one.why_not_vllm), None),
    }
    return facts.model_copy(update=together)


def cache_tokens(config: Config, device: Device) -> int:
    """The KV cache's minimum size in tokens. On a GPU, the cache also takes the VRAM that is left."""
    return max(config.max_total_tokens, config.cache_tokens or (CPU_CACHE_TOKENS if device == "cpu" else 0))


def cache_copies(kv_heads: int | None, ranks: int) -> int:
    """How often tensor-parallel ranks keep each KV head between them, since each needs at least one."""
    return max(1, ranks // (kv_heads or ranks))


def window_cache_tokens(window: int, tokens: int, device: Device) -> int:
    """How many tokens the sliding-window layers hold in a KV cache of `tokens`."""
    return min(tokens, SEQUENCES_WITH_STATE[device] * (window + WINDOW_SLACK) + BATCHED_TOKENS[device])


def tokens_that_fit(values: float, full: int, sliding: int, window: int, device: Device) -> int:
    """How many tokens fit in `values` numbers. `full` and `sliding` are values per token, by layer type."""
    if not full + sliding:
        return MOST_TOKENS
    tokens = int(values // (full + sliding))
    if (in_window := window_cache_tokens(window, MOST_TOKENS, device)) < tokens:
        return int((values - sliding * in_window) // full) if full else MOST_TOKENS
    return tokens


def resolve_dtype(
    asked: Dtype, quantization: str, checkpoint: str | None, device: Device, *, has_bfloat16: bool
) -> str:
    """The dtype that a model is loaded in, and so sized for.

    `auto` never moves between the 16-bit types: what was trained in bfloat16 overflows in float16.
    """
    if asked != "auto":
        return asked
    # The quantized kernels are fast in bfloat16 alone, on any device.
    if quantization != "none" or (checkpoint == "bfloat16" and has_bfloat16):
        return "bfloat16"
    # CPUs compute float16 several times more slowly than float32.
    return "float16" if checkpoint == "float16" and device == "gpu" else "float32"


def bytes_per_value(facts: ModelFacts, config: Config, device: Device, gpu: GpuKind = ANY_GPU) -> int:
    # A pod may land on a CPU that cannot compute in 16 bits.
    has_bfloat16 = device == "gpu" and gpu.bfloat16 is not False
    return BYTES_PER_VALUE[
        resolve_dtype(config.dtype, config.quantization, facts.dtype, device, has_bfloat16=has_bfloat16)
    ]


def effective_requirements(*layers: Requirements | None) -> Requirements:
    merged = reduce(Requirements.overridden_by, layers, Requirements())
    # If a later layer names a way to its GPU, it clears that of earlier layers.
    for layer in filter(None, layers):
        ways = layer.model_dump(include={"gpu_resource", "device_class", "resource_claim"}, by_alias=False)
        if any(ways.values()):
            merged = merged.model_copy(update=ways)
    return merged


@dataclass(frozen=True)
class Sizes:
    """A model's weights and KV cache in bytes, under one config on one kind of device."""

    facts: ModelFacts
    config: Config
    device: Device
    gpu: GpuKind = ANY_GPU
    # The GPUs of one pod.
    gpus: int = 1

    @property
    def width(self) -> int:
        return bytes_per_value(self.facts, self.config, self.device, self.gpu)

    @property
    def loaded_weights(self) -> int:
        """The bytes of the loaded weights and adapters. Only vLLM keeps a quantized checkpoint packed."""
        is_packed = self.facts.quantization and self.config.engine == "vllm"
        own = self.facts.weight_bytes if is_packed else _parameters(self.facts) * self.width
        return own + adapter_parameters(self.facts, self.config) * self.width

    @property
    def weights(self) -> float:
        """The weights' bytes after config.quantization."""
        saved = self.width - QUANTIZED_BYTES.get(self.config.quantization, self.width)
        return self.loaded_weights - (self.facts.linear_parameters or 0) * saved

    @property
    def _offloads(self) -> bool:
        return any(one.replace("_", "-").startswith("--cpu-offload") for one in self.config.vllm_args or ())

    def per_gpu(self, needs: Needs) -> int | None:
        """The weights' bytes on each GPU, or None if the GPUs need not hold them."""
        gpus = needs.gpus * (needs.nodes_per_replica or 1)
        return round(self.weights / gpus) if gpus and not self._offloads else None

    @property
    def _states(self) -> int:
        cached = 0 if self.config.engine == "vllm" else CACHED_STATES[self.device]
        return (self.facts.state_bytes or 0) * (SEQUENCES_WITH_STATE[self.device] + cached)

    @property
    def _cached_value_bytes(self) -> int:
        ranks = max(1, self.gpus) if self.config.engine == "vllm" else 1
        return self.width * cache_copies(self.facts.kv_heads, ranks)

    @property
    def cache(self) -> int:
        facts, tokens = self.facts, cache_tokens(self.config, self.device)
        in_window = window_cache_tokens(facts.window_tokens or 0, tokens, self.device)
        values = (facts.cache_values_per_token or 0) * tokens + (
            facts.window_values_per_token or 0
        ) * in_window
        return (
            values * self._cached_value_bytes
            + self._states
            + (IMAGE_GENERATION_BYTES if facts.task is Task.TEXT2IMAGE else 0)
        )

    def tokens_in(self, free_bytes: float) -> int:
        """The most KV cache tokens that fit in `free_bytes` bytes."""
        facts, values = self.facts, (free_bytes - self._states) / self._cached_value_bytes
        full, sliding = facts.cache_values_per_token or 0, facts.window_values_per_token or 0
        return tokens_that_fit(values, full, sliding, facts.window_tokens or 0, self.device)

    def memory_without_cache(self, gpus: int, nodes: int = 1) -> float:
        config, is_vllm = self.config, self.config.engine == "vllm"
        # For a text model, the built-in engine runs no compiler.
        is_on = is_vllm and self.device == "cpu" if config.compile is None else config.compile
        compiles = is_on and (is_vllm or self.facts.task is not Task.TEXT2TEXT)
        processes = VLLM_PROCESS_BYTES * (1 + max(1, gpus)) if is_vllm else 0
        # Counts unquantized weights, since a checkpoint in another dtype is converted
        # whole before quantizing.
        weights = 1.1 * self.loaded_weights / nodes
        return (
            (min(weights, gpus * VLLM_LOADING_BYTES) if is_vllm and gpus and not self._offloads else weights)
            + RUNTIME_BYTES
            + (RECORDINGS_BYTES if self.facts.task is Task.SPEECH2TEXT else 0)
            + processes
            + (COMPILER_BYTES if compiles else 0)
        )


def _default_cpu(facts: ModelFacts, config: Config, gpus: int) -> str:
    """One core per GPU to launch its kernels, and with vLLM one more for the API server."""
    if not gpus or facts.task is not Task.TEXT2TEXT:
        return DEFAULT_CPU
    return str(1 + gpus) if config.engine == "vllm" else "1"


def _cpu(asked: Requirements, default: str) -> str:
    """The CPU request. A default is capped at the CPU limit, since Kubernetes refuses a higher one."""
    limit = [format_cpu(asked.cpu_limit)] if asked.cpu_limit else []
    return format_cpu(asked.cpu) if asked.cpu else min([default, *limit], key=parse_millicores)


def estimate(
    facts: ModelFacts, config: Config, device: Device, *layers: Requirements | None, gpu: GpuKind = ANY_GPU
) -> Needs:
    """One pod's needs. A value in `layers` wins over the estimate, and later layers over earlier ones."""
    asked = effective_requirements(*layers)
    gpus = (asked.gpus or gpu.count) if device == "gpu" else 0
    nodes, sizes = asked.nodes_per_replica or 1, Sizes(facts, config, device, gpu, gpus)
    vram = (sizes.weights + max(0.25 * sizes.weights, sizes.cache)) / (max(1, gpus) * nodes) + RUNTIME_BYTES
    vram = max(vram, facts.minimum_vram_bytes or 0)
    memory = sizes.memory_without_cache(gpus, nodes)
    if device == "cpu":
        memory = max(memory + sizes.cache / nodes, facts.minimum_vram_bytes or 0)
    is_wider_on_old_gpus = bytes_per_value(facts, config, device, GpuKind(bfloat16=False)) > sizes.width
    return Needs(
        gpus=gpus,
        vram=format_size(parse_size(asked.vram) if asked.vram else vram) if gpus else None,
        memory=format_size(parse_size(asked.memory) if asked.memory else memory),
        cpu=_cpu(asked, _default_cpu(facts, config, gpus)),
        cpu_limit=format_cpu(asked.cpu_limit) if asked.cpu_limit else None,
        bfloat16=(gpu.bfloat16 and is_wider_on_old_gpus) or None,
        nodes_per_replica=nodes if nodes > 1 else None,
        gpu_resource=asked.gpu_resource if gpus else None,
        device_class=asked.device_class if gpus else None,
        resource_claim=asked.resource_claim if gpus else None,
    )


def start_seconds(weight_bytes: float, engine: str) -> int:
    """How long a running pod may take to get ready."""
    return round(weight_bytes / SLOWEST_READ + (VLLM_START_SECONDS if engine == "vllm" else 0))


def hosted_needs(*layers: Requirements | None) -> Needs:
    asked = effective_requirements(*layers)
    return Needs(
        gpus=0,
        memory=format_size(parse_size(asked.memory or HOSTED_MEMORY)),
        cpu=_cpu(asked, "100m"),
        cpu_limit=format_cpu(asked.cpu_limit) if asked.cpu_limit else None,
    )


def claim_size(facts: ModelFacts) -> str:
    """The size of the model's PVC, with a tenth extra for the file system."""
    return format_size(math.ceil(facts.total_bytes * 1.1 / GIB) * GIB)
