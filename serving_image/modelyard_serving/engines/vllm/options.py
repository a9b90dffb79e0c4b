"""Maps a serving spec to the options and variables of `vllm serve`. Every rank of a replica gets the same."""

import json
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from pathlib import Path

import torch
from transformers import AutoConfig, PreTrainedConfig

from modelyard.resources.schema import Json
from modelyard.wire.openai import MOST_TOP_LOGPROBS
from modelyard_common.launch import ServingSpec
from modelyard_common.sizing import RUNTIME_BYTES, SEQUENCES_WITH_STATE, cache_copies, cache_tokens
from modelyard_serving.device import checkpoint_dtype, choose_dtype, dtype_name, serving_device, vram_share
from modelyard_serving.engines.vllm.lora import VllmLora
from modelyard_serving.models.pretrained import accepts_images
from modelyard_serving.store.model_config import attention_of, cache_layout, layer_types

MAX_RUNNING = {"cpu": 64, "cuda": 256}
# vLLM keeps a block or two of the KV cache for itself.
SPARE_TOKENS = 512
BLACKWELL = 10
# The part of a GPU that vLLM uses by default.
UTILIZATION = 0.92


@dataclass(frozen=True)
class ServedModel:
    """The model that vLLM is to load, with its device and dtype."""

    spec: ServingSpec
    config: PreTrainedConfig
    device: torch.device
    dtype: torch.dtype

    @classmethod
    def of(cls, spec: ServingSpec) -> "ServedModel":
        config = AutoConfig.from_pretrained(spec.folder, trust_remote_code=spec.config.trust_remote_code)
        device = serving_device(spec)
        return cls(
            spec, config, device, choose_dtype(spec.config.dtype, checkpoint_dtype(spec.folder), device)
        )

    @cached_property
    def lora(self) -> VllmLora:
        return VllmLora(self.spec, self.config)

    @cached_property
    def text_configs(self) -> list[Json]:
        """The model's, and then its draft model's."""
        drafts = [AutoConfig.from_pretrained(self.spec.draft_folder)] if self.spec.draft_folder else []
        return [one.get_text_config().to_dict() for one in (self.config, *drafts)]

    @property
    def fits_context(self) -> bool:
        # With LongRoPE, vLLM would keep to the short context that the model began with.
        rope = getattr(self.config.get_text_config(), "rope_parameters", None) or {}
        return bool(self.spec.fits_context) and rope.get("rope_type") != "longrope"

    @property
    def variables(self) -> dict[str, str]:
        """Only Blackwell needs kernels that an image may lack. Elsewhere, vLLM may not call out."""
        is_blackwell = self.device.type == "cuda" and torch.cuda.get_device_capability(0)[0] >= BLACKWELL
        offline = {} if is_blackwell else {"FLASHINFER_CUBINS_REPOSITORY": "", "FLASHINFER_NO_DOWNLOAD": "1"}
        # That mode adds the routes to sleep and wake, on a socket that only this container has.
        return offline | ({"VLLM_SERVER_DEV_MODE": "1"} if self.spec.sleeps else {})

    @property
    def compiles(self) -> bool:
        return self.spec.config.compile is not False

    @property
    def weight_bytes(self) -> int:
        return sum(file.stat().st_size for file in Path(self.spec.folder).iterdir() if file.is_file())


def _parallel_sizes(model: ServedModel) -> tuple[int, int]:
    """The tensor-parallel size, which must suit each model's heads, and the pipeline's for the rest."""
    gpus = model.spec.gpus if model.device.type == "cuda" else 1
    shapes = [shape for one in model.text_configs if (shape := attention_of(one))]
    ranks = max(
        size
        for size in range(1, gpus + 1)
        if gpus % size == 0
        and all(
            one.query_heads % size == 0 and 0 in (one.kv_heads % size, size % one.kv_heads) for one in shapes
        )
    )
    # A pipeline sends far less between nodes than tensor parallelism would.
    return ranks, gpus // ranks * (model.spec.nodes or 1)


def _kv_cache_bytes(model: ServedModel) -> int | None:
    """The KV cache's size for each rank. None lets vLLM take the VRAM that is left."""
    spec, on_gpu = model.spec, model.device.type == "cuda"
    if on_gpu and not spec.config.cache_tokens:
        return None
    ranks, stages = _parallel_sizes(model)
    tokens, sequences = (
        cache_tokens(spec.config, "cpu") + SPARE_TOKENS,
        SEQUENCES_WITH_STATE["gpu" if on_gpu else "cpu"],
    )

    def sizes(config: Json) -> tuple[int, int]:
        """Of the attention layers' cache, and of the other layers' states, on all ranks."""
        if not (one := cache_layout(config)):
            return 0, 0
        values = (one.full_values + one.window_values) * cache_copies(one.kv_heads, ranks)
        return tokens * values * model.dtype.itemsize, one.state_bytes * sequences

    target, *drafts = model.text_configs
    (cache, states), layers = sizes(target), getattr(model.config.get_text_config(), "num_hidden_layers", 1)
    # Rounded up, since the layers may not divide evenly among the stages. The last has all of a draft.
    stage = (cache + states) * -(-layers // stages) // layers + sum(sum(sizes(one)) for one in drafts)
    if spec.config.uses_mtp:
        # The prediction head is one more layer with full attention.
        stage += cache // max(1, sum("linear" not in one for one in layer_types(target)))
    return stage // ranks or None


def _max_num_seqs(model: ServedModel) -> int:
    """On a GPU, vLLM refuses to start if a hybrid model's cache lacks a state for each sequence."""
    spec, most = model.spec, MAX_RUNNING[model.device.type]
    layout = cache_layout(model.config.get_text_config().to_dict())
    if model.device.type != "cuda" or not (layout and layout.state_bytes):
        return most
    gpus = spec.gpus * (spec.nodes or 1)
    vram = torch.cuda.get_device_properties(0).total_memory * (vram_share(spec.vram_bytes) or UTILIZATION)
    free = vram - RUNTIME_BYTES - (spec.weight_bytes_per_gpu or model.weight_bytes / gpus)
    states = int((_kv_cache_bytes(model) or free) * gpus // layout.state_bytes)
    return min(most, max(SEQUENCES_WITH_STATE["gpu"], states))


def _speculative_config(spec: ServingSpec) -> str | None:
    if not spec.config.speculates:
        return None
    assert spec.config.speculation
    methods: dict[str, Json] = {
        "ngram": {"method": "ngram", "prompt_lookup_min": 2, "prompt_lookup_max": 5},
        "draft": {"method": "draft_model", "model": spec.draft_folder},
        "mtp": {"method": "mtp"},
    }
    return json.dumps(
        {**methods[spec.config.speculation.method], "num_speculative_tokens": spec.config.draft_tokens}
    )


def options(model: ServedModel) -> list[str]:
    spec, config, on_gpu = model.spec, model.spec.config, model.device.type == "cuda"
    (ranks, stages), sees = _parallel_sizes(model), accepts_images(spec.folder, model.config)
    values: dict[str, object] = {
        "dtype": dtype_name(model.dtype),
        "max-model-len": -1 if model.fits_context else config.max_total_tokens,
        "max-num-seqs": _max_num_seqs(model),
        "tensor-parallel-size": ranks,
        "pipeline-parallel-size": stages if stages > 1 else None,
        "kv-cache-memory-bytes": _kv_cache_bytes(model),
        "gpu-memory-utilization": vram_share(spec.vram_bytes) if on_gpu else None,
        "scheduling-policy": "priority",
        "speculative-config": _speculative_config(spec),
        # Without this limit, vLLM would reserve memory for the longest video.
        "limit-mm-per-prompt": json.dumps({"video": 0, "audio": 0}) if sees else None,
        # vLLM counts the sampled token among the logprobs.
        "max-logprobs": MOST_TOP_LOGPROBS + 1,
        # The routes have already applied the model's own sampling defaults.
        "generation-config": "vllm",
        # The grammars are written for llguidance.
        "structured-outputs-config.backend": "guidance",
    }
    flags = {
        # Enables the route that takes and returns token ids.
        "enable-scale-out": True,
        "enable-prompt-tokens-details": True,
        "disable-uvicorn-access-log": True,
        "language-model-only": not sees,
        "trust-remote-code": config.trust_remote_code,
        "enable-sleep-mode": spec.sleeps and on_gpu,
        "enforce-eager": not model.compiles,
    }
    return [
        spec.folder,
        *(f"--{name}={value}" for name, value in values.items() if value is not None),
        *(f"--{name}" for name, is_set in flags.items() if is_set),
        *(model.lora.options() if spec.takes_adapters else ()),
        *(config.vllm_args or ()),
    ]


def max_num_seqs(arguments: list[str]) -> int:
    """The last --max-num-seqs among the arguments, which may come from vllmArgs."""
    words = [word for one in arguments for word in one.replace("_", "-").split("=", 1)]
    return int([value for name, value in pairwise(words) if name == "--max-num-seqs"][-1])
