"""Loads a model, and picks its model runner and its core: batching, serial or both."""

import logging
from dataclasses import dataclass, replace

import torch

from modelyard._internal.launch import ServingSpec
from modelyard.errors import ModelError
from modelyard.resources.reasons import Reason
from modelyard.resources.schema import Json
from modelyard.resources.settings import Config
from modelyard.wire.sampling import Sampling
from modelyard_serving.device import choose_device, dtype_name, limit_kernel_caches, limit_threads, limit_vram
from modelyard_serving.engines.builtin.attention.backend import AttentionSpec
from modelyard_serving.engines.builtin.core import BatchingCore, EngineCore
from modelyard_serving.engines.builtin.model_runner.base import ModelRunner
from modelyard_serving.engines.builtin.model_runner.batching_check import check_batching, enable_batching
from modelyard_serving.engines.builtin.model_runner.cpu import CpuModelRunner
from modelyard_serving.engines.builtin.model_runner.transformers_model import NotBatchableError
from modelyard_serving.engines.builtin.serial_core import SerialCore
from modelyard_serving.engines.builtin.speculation.draft_model import DraftModelProposer
from modelyard_serving.engines.builtin.speculation.ngram import NgramProposer
from modelyard_serving.engines.builtin.speculation.proposer import Proposer
from modelyard_serving.engines.builtin.vision.encoder import BATCHED_FAMILIES, ModelVisionEncoder
from modelyard_serving.engines.builtin.vision.mixed_core import MixedCore
from modelyard_serving.engines.builtin.weights.loading import load_weights
from modelyard_serving.engines.interface import EngineRequest, VisionEncoder, eos_tokens
from modelyard_serving.engines.sequence import Sequence
from modelyard_serving.engines.vision.preprocessor import load_vision
from modelyard_serving.memory import trim_heap

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class LoadedModel:
    core: EngineCore
    max_total_tokens: int
    vocabulary_size: int
    eos_tokens: frozenset[int]
    description: Json
    vision_encoder: VisionEncoder | None


def _runner_for(device: torch.device) -> type[ModelRunner]:
    if device.type == "cpu":
        return CpuModelRunner
    # Only torch's CUDA build brings Triton.
    from modelyard_serving.engines.builtin.model_runner.cuda import CudaModelRunner

    return CudaModelRunner


def load_runner(spec: ServingSpec, runner_class: type[ModelRunner] | None = None) -> ModelRunner:
    device = choose_device(spec.accelerator)
    limit_vram(device, spec.vram_bytes)
    runner_class = runner_class or _runner_for(device)
    return runner_class(load_weights(spec, device, runner_class.kernels))


def _load_draft(spec: ServingSpec, main: ModelRunner) -> tuple[ModelRunner, list[AttentionSpec]]:
    own = spec.model_copy(update={"folder": spec.draft_folder, "adapters": (), "gpus": 1})
    runner = load_runner(own, type(main))
    try:
        if runner.state_cache.layers:
            raise NotBatchableError("its layers keep a state")
        # It reads the main model's block tables, and that may have none for a window.
        return runner, [replace(one, frees_blocks=False) for one in check_batching(runner, own)]
    except NotBatchableError as cause:
        raise ModelError(
            Reason.UNSUPPORTED_CONFIG, f"speculation.modelRef cannot draft, since {cause}."
        ) from None


def _proposer(runner: ModelRunner, draft: ModelRunner | None, config: Config) -> Proposer | None:
    if runner.state_cache.layers or not (
        config.speculates if config.speculation else runner.speculates_by_default()
    ):
        return None
    if draft:
        return DraftModelProposer(config.draft_tokens, runner, draft)
    return NgramProposer(config.draft_tokens, runner.memory_bound_rows)


def _core(runner: ModelRunner, spec: ServingSpec) -> EngineCore:
    draft, draft_specs = _load_draft(spec, runner) if spec.draft_folder else (None, [])
    try:
        enable_batching(runner, spec, draft_specs)
    except NotBatchableError as cause:
        logger.warning("This model answers one request at a time, since %s.", cause)
        return SerialCore(runner, str(cause), bool(spec.config.compile))
    if draft:
        draft.allocate_kv_cache(draft_specs, runner.kv_cache.num_blocks)
    by_default = runner.compiles_by_default(spec) and not runner.state_cache.layers
    if spec.config.compile and runner.state_cache.layers:
        runner.compiled.fail("a model whose layers keep a state is not compiled")
    elif spec.config.compile or (spec.config.compile is None and by_default):
        runner.compile(spec)
        if draft and draft.compiles_by_default(spec):
            draft.compile(spec)
    return BatchingCore(runner, _proposer(runner, draft, spec.config))


def _warm_up(core: EngineCore) -> None:
    sequence = Sequence(EngineRequest([0, 1, 2], 2, Sampling(seed=0), frozenset()))
    core.add(sequence)
    while sequence.num_output_tokens < 2:
        for _, result in core.step():
            if isinstance(result, Exception):
                raise result
    core.remove(sequence)


def load_model(spec: ServingSpec, runner_class: type[ModelRunner] | None = None) -> LoadedModel:
    """`runner_class` replaces the device's own."""
    limit_kernel_caches()
    threads = limit_threads()
    runner = load_runner(spec, runner_class)
    model, text_config = runner.model, runner.model.config.get_text_config()
    own_attention = text_config._attn_implementation
    trim_heap()
    with torch.inference_mode():
        core = _core(runner, spec)
        _warm_up(core)
    is_serial = isinstance(core, SerialCore)
    batched = model.config.model_type in BATCHED_FAMILIES and not is_serial
    vision_encoder, images = load_vision(
        spec.folder,
        model.config,
        lambda: ModelVisionEncoder(
            spec.folder, model, runner.weights.adapters, spec.config.max_total_tokens, batched=batched
        ),
    )
    if vision_encoder and not (batched or is_serial):
        serial = SerialCore(runner, "it has pictures", wants_compile=False)
        core = MixedCore(model, own_attention, core, serial)
    description = {
        "engine": "builtin",
        "device": model.device.type,
        "dtype": dtype_name(model.dtype),
        "threads": threads,
        "pictures": images or ("continuous" if batched else "serial"),
    }
    ends = eos_tokens(text_config, model.generation_config)
    return LoadedModel(
        core, spec.config.max_total_tokens, text_config.vocab_size, ends, description, vision_encoder
    )
