"""Where an import's Jobs run. A volume is bound where its first pod runs, and the model has to follow."""

from collections.abc import Iterable, Sequence

from modelyard import ModelImport
from modelyard.resources.pod import Affinity, PodSettings
from modelyard_operator.manifests.jobs import Site
from modelyard_operator.manifests.placement import placement
from modelyard_operator.observed.children import Move
from modelyard_operator.observed.world import World
from modelyard_operator.plan.demands import Demand
from modelyard_operator.settings import Settings


def _tolerating(pods: Iterable[PodSettings | None]) -> PodSettings:
    distinct = {one: None for pod in pods if pod for one in pod.tolerations or ()}
    return PodSettings.model_construct(tolerations=list(distinct))


def any_site(model: ModelImport, world: World, settings: Settings, joins: str | None = None) -> Site:
    """Any node that one of the model's pods could run on, and others too."""
    users = (
        one for _, one in sorted(world.deployments.items()) if model.metadata.name in one.spec.model_refs
    )
    tolerant = _tolerating(one.spec.pod for one in users)
    return Site(placement(tolerant, settings, on_gpu_node=True, one_node_claim=joins), joins)


def inspection_site(model: ModelImport, world: World, settings: Settings) -> Site:
    volume = model.spec.source.volume
    claim = world.source_claims[volume.claim_name] if volume else None
    return any_site(model, world, settings, claim.id.name if claim and claim.one_node else None)


def _about_nodes(pod: PodSettings) -> PodSettings:
    """Rules about other pods go by labels that a Job's pod lacks."""
    nodes = pod.affinity.node_affinity if pod.affinity else None
    return pod.model_copy(update={"affinity": Affinity(node_affinity=nodes)})


def _gpu_hosts(demands: Sequence[Demand], world: World, settings: Settings) -> tuple[list[str], str | None]:
    """The nodes that suit all of them or else the first, and the VRAM by which to rank those."""
    suitable = [
        (
            {node.hostname for node in world.nodes if node.admits(one.pod, one.needs, settings.gpu_resource)},
            one,
        )
        for one in demands
    ]
    if not (suitable := [(hosts, demand) for hosts, demand in suitable if hosts]):
        return [], None
    first, demand = suitable[0]
    return sorted(first.intersection(*(hosts for hosts, _ in suitable)) or first), demand.needs.vram


def download_site(demands: Sequence[Demand], move: Move | None, world: World, settings: Settings) -> Site:
    stranded = (one for one in demands if move and one.deployment.metadata.uid == move.deployment)
    if demand := next(stranded, None):
        # Its GPU would wait for these files anyway, and only the scheduler knows where one is free.
        own, needs = _about_nodes(demand.pod), demand.needs
        return Site(placement(own, settings, on_gpu_node=needs.gpus > 0, vram=needs.vram), reserves=needs)
    on_gpus = [one for one in demands if one.needs.gpus]
    hostnames, vram = _gpu_hosts(on_gpus, world, settings)
    if hostnames:
        tolerant = _tolerating(one.pod for one in on_gpus)
        return Site(placement(tolerant, settings, on_gpu_node=True, vram=vram, hostnames=hostnames))
    # A node that suits it may yet be added, by an autoscaler that sees this pod wait.
    return Site(placement(_about_nodes((on_gpus or demands)[0].pod), settings, on_gpu_node=bool(on_gpus)))
