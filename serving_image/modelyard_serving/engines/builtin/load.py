"""Chooses once how a model runs: its code, its model runner and its core."""

from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING

import torch
from transformers import AutoConfig

from modelyard.errors import ModelError
from modelyard.resources.reasons import Reason
from modelyard.resources.schema import Json
from modelyard.resources.settings import Config
from modelyard_common.heap import trim_heap
from modelyard_common.launch import ServingSpec
from modelyard_serving.device import (
    checkpoint_dtype,
    choose_dtype,
    devices_for,
    dtype_name,
    limit_kernel_caches,
    limit_threads,
    limit_vram,
    serving_device,
)
from modelyard_serving.engines.builtin.attention.backend import AttentionSpec
from modelyard_serving.engines.builtin.core import BatchingCore, EngineCore
from modelyard_serving.engines.builtin.kv_cache.block_pool import blocks_for
from modelyard_serving.engines.builtin.models.decoder.checkpoint import Checkpoint
from modelyard_serving.engines.builtin.models.decoder.layout import CPU_FAMILIES, FAMILIES, layout_of
from modelyard_serving.engines.builtin.models.decoder.loading import DecoderLoader, is_in_checkpoint
from modelyard_serving.engines.builtin.models.decoder.model import Decoder
from modelyard_serving.engines.builtin.models.device_kernels import DeviceKernels
from modelyard_serving.engines.builtin.models.interface import Model, NotBatchableError
from modelyard_serving.engines.builtin.runner.base import ModelRunner
from modelyard_serving.engines.builtin.runner.cpu import CpuModelRunner
from modelyard_serving.engines.builtin.speculation.draft_model import DraftModelProposer
from modelyard_serving.engines.builtin.speculation.ngram import NgramProposer
from modelyard_serving.engines.builtin.speculation.proposer import Proposer
from modelyard_serving.engines.builtin.standby import Standby, probe
from modelyard_serving.engines.interface import VisionEncoder, eos_tokens
from modelyard_serving.engines.lora.layers import LoraLayers

if TYPE_CHECKING:
    from modelyard_serving.engines.builtin.models.transformers.model import TransformersModel

Draft = tuple[ModelRunner, list[AttentionSpec]]


@dataclass(frozen=True)
class LoadedModel:
    core: EngineCore
    max_total_tokens: int
    vocabulary_size: int
    eos_tokens: frozenset[int]
    description: Json
    vision_encoder: VisionEncoder | None
    adapters: LoraLayers
    standby: Standby | None = None


def _runner_for(device: torch.device) -> type[ModelRunner]:
    if device.type == "cpu":
        return CpuModelRunner
    # Imported here, since only torch's CUDA build includes Triton.
    from modelyard_serving.engines.builtin.runner.cuda import CudaModelRunner

    return CudaModelRunner


def _read_model(
    spec: ServingSpec, device: torch.device, kernels: DeviceKernels
) -> tuple[Model, "TransformersModel | None"]:
    """Returns what runs the batches, and the transformers model if there is one, which may be the same."""
    settings, devices = spec.config, devices_for(device, spec.gpus)
    config = AutoConfig.from_pretrained(spec.folder, trust_remote_code=settings.trust_remote_code)
    dtype = choose_dtype(settings.dtype, checkpoint_dtype(spec.folder), device, settings.quantization)
    has_own_code = settings.trust_remote_code and hasattr(config, "auto_map")
    cpu_families = CPU_FAMILIES if kernels.has_library() and not has_own_code else ()
    layout = None if has_own_code else layout_of(config, FAMILIES + cpu_families)
    is_supported = layout and layout.is_supported(settings.max_total_tokens)
    if layout and is_supported and is_in_checkpoint(layout, checkpoint := Checkpoint(spec.folder)):
        return DecoderLoader(spec, layout, checkpoint, dtype, devices, kernels).load(), None
    # Here and below, transformers' modeling code is imported only for a model that needs it.
    from modelyard_serving.engines.builtin.models.transformers.model import read_module
    from modelyard_serving.engines.builtin.models.transformers.own_decoder import with_own_decoder

    whole, decoder = with_own_decoder(read_module(spec, config, dtype), spec, devices, kernels, cpu_families)
    return decoder or whole, whole


def _load_runner(
    spec: ServingSpec, runner_class: type[ModelRunner] | None
) -> tuple[ModelRunner, "TransformersModel | None"]:
    device = serving_device(spec)
    limit_vram(device, spec.vram_bytes)
    runner_class = runner_class or _runner_for(device)
    model, whole = _read_model(spec, device, runner_class.kernels)
    return runner_class(model), whole


def _attention_specs(runner: ModelRunner, max_total_tokens: int) -> list[AttentionSpec]:
    """Each layer's attention spec. It also allocates a two-block KV cache, or raises NotBatchableError."""
    if isinstance(runner.model, Decoder):
        runner.allocate_kv_cache(specs := runner.model.attention_specs, 2)
        return specs
    from modelyard_serving.engines.builtin.models.transformers.batching_check import check_batching

    return check_batching(runner, max_total_tokens)


def _load_draft(spec: ServingSpec, main: ModelRunner) -> Draft:
    own = spec.model_copy(
        update={"folder": spec.draft_folder, "adapters": (), "adapter_parameters": None, "gpus": 1}
    )
    runner, _ = _load_runner(own, type(main))
    try:
        if runner.model.has_state:
            raise NotBatchableError("its layers keep a state")
        specs = _attention_specs(runner, spec.config.max_total_tokens)
    except NotBatchableError as cause:
        raise ModelError(
            Reason.UNSUPPORTED_CONFIG, f"speculation.modelRef cannot draft, since {cause}."
        ) from None
    # The draft model reuses the main model's block tables, which may have no sliding-window tables.
    return runner, [replace(one, frees_blocks=False) for one in specs]


def _proposer(runner: ModelRunner, draft: ModelRunner | None, config: Config) -> Proposer | None:
    speculates = config.speculates if config.speculation else runner.speculates_by_default()
    if runner.model.has_state or not speculates:
        return None
    if draft:
        return DraftModelProposer(config.draft_tokens, runner, draft)
    return NgramProposer(config.draft_tokens, runner.memory_bound_rows)


def _batching_core(runner: ModelRunner, drafting: Draft | None, spec: ServingSpec) -> BatchingCore:
    draft, draft_specs = drafting or (None, [])
    specs = _attention_specs(runner, spec.config.max_total_tokens)
    num_blocks = blocks_for(runner.kv_cache_tokens([*specs, *draft_specs], spec))
    runner.allocate_kv_cache(specs, num_blocks)
    runner.compile(spec)
    if draft:
        draft.allocate_kv_cache(draft_specs, num_blocks)
        draft.compile(spec)
    return BatchingCore(runner, _proposer(runner, draft, spec.config))


def _core_and_vision(
    runner: ModelRunner, whole: "TransformersModel | None", draft: Draft | None, spec: ServingSpec
) -> tuple[EngineCore, VisionEncoder | None, str]:
    if whole is None:
        return _batching_core(runner, draft, spec), None, "none"
    from modelyard_serving.engines.builtin.models.transformers.cores import core_and_vision

    return core_and_vision(runner, whole, spec, partial(_batching_core, runner, draft, spec))


def load_model(spec: ServingSpec, runner_class: type[ModelRunner] | None = None) -> LoadedModel:
    """Loads and warms up the model. `runner_class` overrides the device's default model runner."""
    limit_kernel_caches()
    threads = limit_threads()
    runner, whole = _load_runner(spec, runner_class)
    model = runner.model
    trim_heap()
    with torch.inference_mode():
        draft = _load_draft(spec, runner) if spec.draft_folder else None
        core, vision_encoder, images = _core_and_vision(runner, whole, draft, spec)
        probe(core)
        standby = Standby(spec, core, [runner, *filter(None, [draft and draft[0]])]) if spec.sleeps else None
    description = {
        "engine": "builtin",
        "device": model.device.type,
        "dtype": dtype_name(model.dtype),
        "threads": threads,
        "pictures": images,
    }
    ends = eos_tokens(model.config, model.generation_config)
    return LoadedModel(
        core,
        spec.config.max_total_tokens,
        model.config.vocab_size,
        ends,
        description,
        vision_encoder,
        model.adapters,
        standby,
    )
