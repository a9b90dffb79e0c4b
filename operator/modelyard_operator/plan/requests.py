"""What a ModelDeployment's pod requests. It is worked out before the download, to choose that Job's node."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import cast

from modelyard import ModelDeployment
from modelyard.quantities import GIB, format_size, parse_size
from modelyard.resources.model_deployment import ModelDeploymentStatus
from modelyard.resources.model_import import ModelFacts, ModelImportSpec
from modelyard.resources.pod import PodSettings
from modelyard.resources.settings import Accelerator, Config, Device, EngineName, GpuKind, Needs, Requirements
from modelyard.tasks import Task
from modelyard_common import sizing
from modelyard_common.fitting import Wanted, choose_gpu, fit
from modelyard_common.launch import StandbySettings
from modelyard_common.nodes import Node
from modelyard_operator.observed.state import ClusterState
from modelyard_operator.plan.result import ReadyCondition
from modelyard_operator.settings import Settings

# Above this, a model is slow on a CPU, so `accelerator: auto` moves it once a GPU fits it.
LARGE_MODEL_BYTES = 4 * GIB


@dataclass(frozen=True)
class ResourceRequest:
    deployment: ModelDeployment
    asked: Accelerator
    device: Device
    config: Config
    needs: Needs
    # The requirements as the user wrote them in the import and the deployment.
    requirements: Requirements
    gpu: GpuKind | None
    # What `engine: auto` chose, if both engines would do.
    detected_engine: EngineName | None
    weight_bytes_per_gpu: int | None
    # 0 unless adapters come and go while the pods run.
    adapter_parameters: int
    # Whether the engine finds the context length itself.
    fits_context: bool
    standby: StandbySettings | None
    # After its last adapter has gone: the request to use once the pods have to be replaced anyway.
    without_adapters: "ResourceRequest | None" = None

    @property
    def pod(self) -> PodSettings:
        return self.deployment.spec.pod or PodSettings()


def _accelerator(deployment: ModelDeployment, wanted: Wanted, settings: Settings) -> Accelerator:
    if deployment.spec.accelerator != "auto":
        return deployment.spec.accelerator
    asked = wanted.requirements
    names_gpu = asked.gpu_resource or asked.device_class or asked.resource_claim
    return "gpu" if names_gpu else settings.accelerator


def _settled(config: Config, needs: Needs, task: Task) -> Config:
    """Sets `compile: false` where that is the default, so that both spellings share one workload."""
    compiles = task is Task.TEXT2TEXT and (config.engine == "vllm" or needs.gpus == 1)
    return config if compiles or config.compile else config.model_copy(update={"compile": False})


def _gpu_of_app(
    wanted: Wanted, pod: PodSettings, nodes: Sequence[Node], resource: str, earlier: GpuKind | None
) -> GpuKind | None:
    """A user's own app is not sized for the nodes. It gets a GpuKind only if the GPU is shared."""
    count = wanted.requirements.gpus or 1
    asked = wanted.requirements.model_copy(update={"gpus": count})
    gpu = choose_gpu(replace(wanted, requirements=asked), pod, nodes, resource, earlier)
    return GpuKind(count=count, shared=True) if gpu and gpu.shared else None


def _standby(sizes: sizing.Sizes, needs: Needs, *, sleeps: bool) -> StandbySettings | None:
    """No other pod could use what standby frees of a whole GPU, or of a replica that spans nodes."""
    if needs.nodes_per_replica:
        return None
    if needs.gpus:
        return StandbySettings(sleeps=sleeps) if sizes.gpu.shared else None
    return StandbySettings(sleeps=True, cpu=needs.cpu, disk_bytes=round(sizes.weights)) if sleeps else None


def is_large(facts: ModelFacts) -> bool:
    return facts.weight_bytes > LARGE_MODEL_BYTES


def resource_request(
    deployment: ModelDeployment,
    facts: ModelFacts,
    cluster: ClusterState,
    settings: Settings,
    lora_rank: int | None = None,
) -> ResourceRequest:
    defaults, resource = cluster.imports[deployment.spec.model_ref].spec, settings.gpu_resource
    written = Wanted.of(facts, defaults, deployment.spec)
    written = replace(written, config=written.config.model_copy(update={"max_lora_rank": lora_rank}))
    asked = "cpu" if defaults.source.hosted else _accelerator(deployment, written, settings)
    on = partial(_request_on, deployment, written, asked, cluster, settings)
    if asked != "auto":
        return on(asked)
    nodes = [node for node in cluster.possible_nodes if node.devices.get(resource)]
    earlier = deployment.status.detected_accelerator if deployment.status else None
    if earlier == "cpu" and nodes and is_large(facts):
        request = on("gpu")
        if any(node.admits(request.pod, request.needs, resource) for node in nodes):
            return request
    return on(earlier or ("gpu" if nodes else "cpu"))


def _request_on(
    deployment: ModelDeployment,
    written: Wanted,
    asked: Accelerator,
    cluster: ClusterState,
    settings: Settings,
    device: Device,
) -> ResourceRequest:
    spec, status = deployment.spec, deployment.status or ModelDeploymentStatus()
    defaults: ModelImportSpec = cluster.imports[spec.model_ref].spec
    facts, hosted = written.facts, defaults.source.hosted
    # A user's own image may have no vLLM.
    is_ours = not (defaults.app or defaults.image or hosted)
    # A model that has run on the built-in engine stays there: vLLM has no /last_hidden_states.
    offers_vllm = is_ours and bool(settings.vllm_image) and status.detected_engine != "builtin"
    wanted = written.with_engine(device, offers_vllm=offers_vllm)
    engine = (
        cast(EngineName, wanted.config.engine) if is_ours and written.has_choice_of_engine(device) else None
    )
    choose, pod = _gpu_of_app if defaults.app else choose_gpu, spec.pod or PodSettings()
    gpu = (
        choose(wanted, pod, cluster.possible_nodes, settings.gpu_resource, status.sized_for)
        if device == "gpu"
        else None
    )
    config, needs = fit(wanted, device, gpu)
    needs = sizing.hosted_needs(written.requirements) if hosted else needs
    config = _settled(sizing.normalized_config(config, device), needs, facts.task)
    sizes = sizing.Sizes(facts, config, device, gpu or sizing.ANY_GPU)
    weights = None if defaults.app else sizes.per_gpu(needs)
    sleeps = bool(spec.standby_seconds(settings.standby_seconds)) and not hosted
    standby = _standby(sizes, needs, sleeps=sleeps)
    if (
        standby
        and standby.sleeps
        and (device, config.engine) == ("gpu", "vllm")
        and not written.requirements.memory
    ):
        # A sleeping vLLM keeps its weights in the host's memory.
        needs = needs.model_copy(update={"memory": format_size(parse_size(needs.memory) + sizes.weights)})
    return ResourceRequest(
        deployment,
        asked,
        device,
        config,
        needs,
        written.requirements,
        gpu,
        engine,
        weights,
        sizing.adapter_parameters(facts, config),
        fits_context=(device, config.engine) == ("gpu", "vllm")
        and "max_total_tokens" not in written.config.model_fields_set,
        standby=standby,
    )


def _with_adapters(
    deployment: ModelDeployment, known: Mapping[str, ModelFacts], cluster: ClusterState, settings: Settings
) -> ResourceRequest:
    spec, model = deployment.spec, cluster.imports[deployment.spec.model_ref].spec
    written = Wanted.of(base := known[spec.model_ref], model, spec)
    together = sizing.with_adapters(base, (known[one] for one in spec.model_refs[1:] if one in known))
    # A user's own server may be an older one, and a replica's worker pods run no server.
    if model.app or model.image or (written.requirements.nodes_per_replica or 1) > 1:
        return resource_request(deployment, together, cluster, settings)
    draft = known.get(written.config.draft_model or "")
    facts = sizing.with_adapters(base, [draft] if draft else [])
    running = cluster.running(deployment.status.workload if deployment.status else None)
    takes_adapters = running is not None and running.takes_adapters
    # Once vLLM serves adapters, one that it cannot serve fails alone.
    if not (takes_adapters and running and running.config and running.config.engine == "vllm"):
        facts = facts.model_copy(update={"why_not_vllm": together.why_not_vllm})
    request = partial(resource_request, deployment, facts, cluster, settings)
    if spec.adapters or written.config.max_lora_rank:
        return request(written.config.max_lora_rank or sizing.LORA_RANK)
    return replace(request(sizing.LORA_RANK), without_adapters=request()) if takes_adapters else request()


def resource_requests(
    inspected: Mapping[str, ModelFacts | ReadyCondition], cluster: ClusterState, settings: Settings
) -> dict[str, ResourceRequest]:
    """The resource request of each deployment whose model has been inspected, by deployment name."""
    known = {name: facts for name, facts in inspected.items() if isinstance(facts, ModelFacts)}
    return {
        name: _with_adapters(deployment, known, cluster, settings)
        for name, deployment in sorted(cluster.deployments.items())
        if deployment.spec.model_ref in known
    }
