"""Fills in the engine, maxTotalTokens and the number of GPUs, from the model and the hardware."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import reduce

from modelyard.quantities import format_size, parse_size
from modelyard.resources.model_deployment import ModelDeploymentSpec
from modelyard.resources.model_import import ModelFacts, ModelImportSpec, TextFeatures
from modelyard.resources.pod import PodSettings
from modelyard.resources.settings import (
    Config,
    Device,
    GpuKind,
    Needs,
    Requirements,
    vllm_setting,
)
from modelyard.tasks import Task
from modelyard_common import sizing
from modelyard_common.cloud_gpus import SAME_SIZE
from modelyard_common.engines import needs_vllm
from modelyard_common.nodes import Node, mig_vram

# Powers of two, since those divide most models' heads, as tensor parallelism must.
GPU_COUNTS = (1, 2, 4, 8, 16)
# Both engines leave a tenth of a GPU's memory unused.
USABLE_VRAM = 0.9
TOKEN_STEP = 1024
ONLY_OLD = GpuKind(bfloat16=False)


@dataclass(frozen=True)
class Wanted:
    """A model's facts, with the config and requirements of its import and its deployment merged."""

    facts: ModelFacts
    # Its `model_fields_set` tells whether maxTotalTokens was given.
    config: Config
    requirements: Requirements
    # A user's own app handles a quantized checkpoint itself, so `auto` never gives it vLLM.
    has_own_app: bool = False

    @classmethod
    def of(cls, facts: ModelFacts, *specs: ModelImportSpec | ModelDeploymentSpec) -> "Wanted":
        config = reduce(Config.overridden_by, (spec.config for spec in specs), Config())
        requirements = sizing.effective_requirements(*(spec.requirements for spec in specs))
        return cls(
            facts, config, requirements, any(isinstance(spec, ModelImportSpec) and spec.app for spec in specs)
        )

    @property
    def needs_vllm(self) -> bool:
        nodes = self.requirements.nodes_per_replica or 1
        return self.facts.task is Task.TEXT2TEXT and bool(
            needs_vllm(self.facts.quantization) or vllm_setting(self.config, nodes)
        )

    @property
    def suits_vllm(self) -> bool:
        """Whether vLLM serves this model with these settings, on a GPU."""
        asked = self.requirements
        processes = sizing.RUNTIME_BYTES + sizing.VLLM_PROCESS_BYTES * (1 + (asked.gpus or 1))
        return (
            self.facts.task is Task.TEXT2TEXT
            and not self.facts.why_not_vllm
            and self.config.quantization == "none"
            and (not asked.memory or parse_size(asked.memory) >= processes)
        )

    def has_choice_of_engine(self, device: Device) -> bool:
        return self.config.engine == "auto" and device == "gpu" and self.suits_vllm and not self.needs_vllm

    def with_engine(self, device: Device, *, offers_vllm: bool) -> "Wanted":
        """Resolves `engine: auto`. It is vLLM if the model needs that, or if that is on offer and fits."""
        if self.config.engine != "auto":
            return self
        takes_vllm = self.needs_vllm or (offers_vllm and self.has_choice_of_engine(device))
        engine = "vllm" if takes_vllm and not self.has_own_app else "builtin"
        return replace(self, config=self.config.model_copy(update={"engine": engine}))

    def least_needs(self, device: Device, gpu: GpuKind) -> Needs:
        """The pod's minimum needs, before maxTotalTokens is raised to fill the available memory."""
        config = sizing.effective_config(self.facts, self.config)
        return sizing.estimate(self.facts, config, device, self.requirements, gpu=gpu)


def _label(node: Node, resource: str) -> str | None:
    return format_size(vram) if (vram := node.vram_of(resource)) else None


def _smallest_that_fits(
    wanted: Wanted, pod: PodSettings, nodes: Sequence[Node], resource: str, *, is_mixed: bool
) -> GpuKind | None:
    asked, own = wanted.requirements, wanted.requirements.gpu_resource or resource
    # A process can use only one MIG device.
    is_open = wanted.facts.task is Task.TEXT2TEXT and not (asked.gpus or asked.vram or mig_vram(own))
    for count in GPU_COUNTS if is_open else [asked.gpus or 1]:
        needs: dict[bool | None, Needs] = {}
        fitting = []
        # A node with no VRAM label sorts first: a pod may land there, and its GPUs may be of any size.
        for node in sorted(nodes, key=lambda node: (node.vram or 0, node.has_bfloat16)):
            bfloat16 = (is_mixed or None) if node.has_bfloat16 else False
            if bfloat16 not in needs:
                needs[bfloat16] = wanted.least_needs("gpu", GpuKind(count=count, bfloat16=bfloat16))
            is_whole = count == 1 or node.has_whole_gpus(own)
            if is_whole and node.uncordoned().admits(pod, needs[bfloat16], resource):
                fitting.append((node, bfloat16))
        if fitting:
            (smallest, bfloat16), shared = fitting[0], any(node.shares(own) for node, _ in fitting)
            return GpuKind(vram=_label(smallest, own), count=count, bfloat16=bfloat16, shared=shared or None)
    return None


def choose_gpu(
    wanted: Wanted, pod: PodSettings, nodes: Sequence[Node], resource: str, earlier: GpuKind | None = None
) -> GpuKind | None:
    """The fewest and then the smallest GPUs that fit. It keeps the size of `earlier` while that fits."""
    if wanted.requirements.resource_claim:
        return GpuKind(shared=True)
    if wanted.requirements.device_class:
        # The DeviceClass may share its devices, so an explicit `vram` is also the pod's VRAM cap.
        return GpuKind(shared=True) if wanted.requirements.vram else None
    own = wanted.requirements.gpu_resource or resource
    offering = [node for node in nodes if node.devices.get(own)]
    old = [not node.has_bfloat16 for node in offering]
    size = parse_size(earlier.vram) if earlier and earlier.vram else 0
    # A new node offers its GPUs before it is labelled, which must not change a known size.
    known = [node for node in offering if node.vram_of(own) or not size]
    same_size = [
        node.with_vram(size)
        for node in known
        if earlier and size / SAME_SIZE <= (node.vram_of(own) or 0) <= SAME_SIZE * size
    ]
    for candidates in (same_size, known):
        if kind := _smallest_that_fits(
            wanted, pod, candidates, resource, is_mixed=any(old) or bool(earlier and earlier.bfloat16)
        ):
            # A pool's GPUs stay shared while it has no node to say so.
            stays_shared = (
                earlier and earlier.shared and kind.count == 1 and any(one.pool for one in same_size)
            )
            return kind.model_copy(update={"shared": True}) if stays_shared else kind
    if old and all(old):
        return earlier or ONLY_OLD
    # The old GPUs have gone, and the model fitted none of them, so no autoscaler is to add one again.
    return GpuKind(bfloat16=True) if earlier == ONLY_OLD else earlier


def _longest_context(wanted: Wanted) -> int | None:
    """The highest value to which maxTotalTokens may be raised, or None if it must stay as it is."""
    facts, config = wanted.facts, wanted.config
    features = (config.engine != "vllm" and facts.features) or TextFeatures()
    # The serial core reads a prompt in one pass, whose memory the estimate does not cover.
    if (
        facts.task is not Task.TEXT2TEXT
        or "max_total_tokens" in config.model_fields_set
        or features.why_serial
    ):
        return None
    return (
        min(filter(None, (facts.context_tokens, features.batched_tokens, config.cache_tokens)), default=None)
        if facts.context_tokens
        else None
    )


def fit(wanted: Wanted, device: Device, gpu: GpuKind | None = None) -> tuple[Config, Needs]:
    """The effective config and its pod's needs. The pod fits on every node where `least_needs` fits."""
    facts, asked, gpu = wanted.facts, wanted.requirements, gpu or sizing.ANY_GPU
    config, least = sizing.effective_config(facts, wanted.config), wanted.least_needs(device, gpu)
    nodes = asked.nodes_per_replica or 1
    if not (longest := _longest_context(wanted)):
        return config, least
    sizes = sizing.Sizes(facts, config, device, gpu, least.gpus)
    vram = parse_size(asked.vram or (not gpu.shared and gpu.vram) or least.vram or "0")
    if device == "gpu":
        tokens = sizes.tokens_in(
            nodes * least.gpus * (USABLE_VRAM * vram - sizing.RUNTIME_BYTES) - sizes.weights
        )
    elif asked.memory:
        tokens = sizes.tokens_in(nodes * (parse_size(asked.memory) - sizes.memory_without_cache(0, nodes)))
    else:
        tokens = sizing.cache_tokens(config, device)
    tokens = min(longest, 2**24, tokens // TOKEN_STEP * TOKEN_STEP)
    if tokens <= config.max_total_tokens:
        return config, least
    config = config.model_copy(update={"max_total_tokens": tokens})
    if device == "cpu" or asked.vram:
        return config, least
    grown = replace(sizes, config=config)
    used = ((grown.weights + grown.cache) / (nodes * least.gpus) + sizing.RUNTIME_BYTES) / USABLE_VRAM
    return config, least.model_copy(
        update={"vram": format_size(min(vram, max(used, parse_size(least.vram or "0"))))}
    )
