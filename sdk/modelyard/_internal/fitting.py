"""Fills in maxTotalTokens and the number of GPUs, when left out, from the model and the hardware."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce

from modelyard._internal import sizing
from modelyard._internal.nodes import Node
from modelyard.quantities import format_size, parse_size
from modelyard.resources.model_deployment import ModelDeploymentSpec
from modelyard.resources.model_import import ModelFacts, ModelImportSpec, TextFeatures
from modelyard.resources.pod import PodSettings
from modelyard.resources.settings import Config, Device, GpuKind, Needs, Requirements
from modelyard.tasks import Task

# Powers of two, since tensor parallelism must divide a model's heads.
GPU_COUNTS = (1, 2, 4, 8, 16)
# Both engines leave a tenth of a GPU alone.
USABLE_VRAM = 0.9
TOKEN_STEP = 1024


@dataclass(frozen=True)
class Wanted:
    """A model, and the settings of its import and its deployment, each layered into one."""

    facts: ModelFacts
    # Its `model_fields_set` tells whether maxTotalTokens was given.
    config: Config
    requirements: Requirements

    @classmethod
    def of(cls, facts: ModelFacts, *specs: ModelImportSpec | ModelDeploymentSpec) -> "Wanted":
        config = reduce(Config.overridden_by, (spec.config for spec in specs), Config())
        return cls(facts, config, sizing.effective_requirements(*(spec.requirements for spec in specs)))

    def least_needs(self, device: Device, gpu: GpuKind) -> Needs:
        """What it takes to run at all, before maxTotalTokens grows into the memory that is there."""
        config = sizing.effective_config(self.facts, self.config)
        return sizing.estimate(self.facts, config, device, self.requirements, gpu=gpu)


def _smallest_that_fits(
    wanted: Wanted, pod: PodSettings, nodes: Sequence[Node], resource: str, *, is_mixed: bool
) -> GpuKind | None:
    is_open = wanted.facts.task is Task.TEXT2TEXT and not (
        wanted.requirements.gpus or wanted.requirements.vram
    )
    for count in GPU_COUNTS if is_open else [wanted.requirements.gpus or 1]:
        needs: dict[bool | None, Needs] = {}
        # A node with no label comes first: a pod may land there, and nothing is known of its GPUs.
        for node in sorted(nodes, key=lambda node: (node.vram or 0, node.has_bfloat16)):
            bfloat16 = (is_mixed or None) if node.has_bfloat16 else False
            if bfloat16 not in needs:
                needs[bfloat16] = wanted.least_needs("gpu", GpuKind(count=count, bfloat16=bfloat16))
            if node.uncordoned().admits(pod, needs[bfloat16], resource):
                return GpuKind(
                    vram=format_size(node.vram) if node.vram else None, count=count, bfloat16=bfloat16
                )
    return None


def choose_gpu(
    wanted: Wanted, pod: PodSettings, nodes: Sequence[Node], resource: str, earlier: GpuKind | None = None
) -> GpuKind | None:
    """The fewest and then the smallest GPUs that fit. It stays with `earlier`'s size while that fits."""
    offering = [node for node in nodes if node.devices.get(resource)]
    old = [not node.has_bfloat16 for node in offering]
    same_size = [
        node for node in offering if earlier and node.vram == (earlier.vram and parse_size(earlier.vram))
    ]
    for candidates in (same_size, offering):
        if kind := _smallest_that_fits(
            wanted, pod, candidates, resource, is_mixed=any(old) or bool(earlier and earlier.bfloat16)
        ):
            return kind
    return earlier or (GpuKind(bfloat16=False) if old and all(old) else None)


def _longest_context(wanted: Wanted) -> int | None:
    """None if maxTotalTokens is not to grow."""
    facts, config = wanted.facts, wanted.config
    features = (config.engine == "builtin" and facts.features) or TextFeatures()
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
    """The config in effect, and what its pod needs. That still fits wherever `least_needs` was found to."""
    facts, asked, gpu = wanted.facts, wanted.requirements, gpu or sizing.ANY_GPU
    config, least = sizing.effective_config(facts, wanted.config), wanted.least_needs(device, gpu)
    if not (longest := _longest_context(wanted)):
        return config, least
    sizes = sizing.Sizes(facts, config, device, gpu)
    vram = parse_size(asked.vram or gpu.vram or least.vram or "0")
    if device == "gpu":
        tokens = sizes.tokens_in(least.gpus * (USABLE_VRAM * vram - sizing.RUNTIME_BYTES) - sizes.weights)
    elif asked.memory:
        tokens = sizes.tokens_in(parse_size(asked.memory) - sizes.memory_without_cache(0))
    else:
        tokens = sizing.cache_tokens(config, device)
    tokens = min(longest, 2**24, tokens // TOKEN_STEP * TOKEN_STEP)
    if tokens <= config.max_total_tokens:
        return config, least
    config = config.model_copy(update={"max_total_tokens": tokens})
    if device == "cpu" or asked.vram:
        return config, least
    grown = sizing.Sizes(facts, config, device, gpu)
    used = ((grown.weights + grown.cache) / least.gpus + sizing.RUNTIME_BYTES) / USABLE_VRAM
    return config, least.model_copy(
        update={"vram": format_size(min(vram, max(used, parse_size(least.vram or "0"))))}
    )
