"""Where an import's Jobs run. A volume is bound where its first pod runs, and pods elsewhere must copy it."""

from collections.abc import Iterable, Sequence

from modelyard import ModelDeployment, ModelImport
from modelyard.quantities import format_cpu
from modelyard.resources.pod import Affinity, PodSettings
from modelyard.resources.settings import Needs
from modelyard_common.nodes import Node
from modelyard_operator.manifests.jobs import JobPlacement
from modelyard_operator.manifests.placement import placement
from modelyard_operator.observed.state import ClusterState
from modelyard_operator.plan.requests import ResourceRequest
from modelyard_operator.settings import Settings


def _tolerating(pods: Iterable[PodSettings | None]) -> PodSettings:
    distinct = {one: None for pod in pods if pod for one in pod.tolerations or ()}
    return PodSettings.model_construct(tolerations=list(distinct))


def _users(model: ModelImport, cluster: ClusterState) -> list[ModelDeployment]:
    return [
        one for _, one in sorted(cluster.deployments.items()) if model.metadata.name in one.spec.model_refs
    ]


def _cpu_limit(model: ModelImport, cluster: ClusterState) -> str | None:
    """The import's CPU limit, or else a deployment's, which is where `modelyard deploy` sets it."""
    asked = [model.spec.requirements, *(one.spec.requirements for one in _users(model, cluster))]
    return next((format_cpu(one.cpu_limit) for one in asked if one and one.cpu_limit), None)


def anywhere(
    model: ModelImport, cluster: ClusterState, settings: Settings, joins: str | None = None
) -> JobPlacement:
    """Lets a Job run on any node, including the tainted ones that the model's pods tolerate."""
    tolerant = _tolerating(one.spec.pod for one in _users(model, cluster))
    rules = placement(tolerant, settings, on_gpu_node=True, one_node_claim=joins)
    return JobPlacement(rules, joins, cpu_limit=_cpu_limit(model, cluster))


def inspection_placement(model: ModelImport, cluster: ClusterState, settings: Settings) -> JobPlacement:
    volume = model.spec.source.volume
    claim = cluster.source_claims[volume.claim_name] if volume else None
    return anywhere(model, cluster, settings, claim.id.name if claim and claim.one_node else None)


def _about_nodes(pod: PodSettings) -> PodSettings:
    """Keeps only the node affinity, since pod affinity relies on labels that a Job's pod lacks."""
    nodes = pod.affinity.node_affinity if pod.affinity else None
    return pod.model_copy(update={"affinity": Affinity(node_affinity=nodes)})


def _may_have_devices(needs: Needs, cluster: ClusterState) -> list[Node]:
    """The nodes that may have devices of the class. A DeviceClass is usually named after its driver."""
    if not needs.has_claim:
        return list(cluster.nodes)
    named = [one for one in cluster.device_slices if one.driver == needs.device_class]
    names = {one.node for one in named or cluster.device_slices}
    return [node for node in cluster.nodes if node.name in names]


def _gpu_hosts(
    requests: Sequence[ResourceRequest], cluster: ClusterState, settings: Settings
) -> tuple[list[str], Needs | None]:
    """The hostnames that suit all requests, or else the first request, and the needs to rank them by."""
    suitable = [
        (
            {
                node.hostname
                for node in _may_have_devices(one.needs, cluster)
                if node.admits(one.pod, one.needs, settings.gpu_resource)
            },
            one,
        )
        for one in requests
    ]
    if not (suitable := [(hosts, request) for hosts, request in suitable if hosts]):
        return [], None
    first, request = suitable[0]
    return sorted(first.intersection(*(hosts for hosts, _ in suitable)) or first), request.needs


def download_placement(
    model: ModelImport,
    requests: Sequence[ResourceRequest],
    cluster: ClusterState,
    settings: Settings,
) -> JobPlacement:
    on_gpus = [one for one in requests if one.needs.gpus]
    hostnames, first = _gpu_hosts(on_gpus, cluster, settings)
    if hostnames:
        tolerant = _tolerating(one.pod for one in on_gpus)
        rules = placement(tolerant, settings, on_gpu_node=True, needs=first, hostnames=hostnames)
    else:
        # No node suits the model now, but a cluster autoscaler may add one when it sees this pod pending.
        # In a pool, that node has the model's GPU, so the volume is bound in a zone that has them.
        request = (on_gpus or requests)[0]
        in_pool = on_gpus and any(
            node.admits(request.pod, request.needs, settings.gpu_resource) for node in cluster.pool_nodes
        )
        rules = placement(
            _about_nodes(request.pod),
            settings,
            on_gpu_node=bool(on_gpus),
            needs=request.needs if in_pool else None,
        )
    return JobPlacement(rules, cpu_limit=_cpu_limit(model, cluster))
