"""Which workloads run, and with how many pods."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace

from modelyard_operator.manifests import workloads
from modelyard_operator.manifests.envelope import Manifest
from modelyard_operator.observed.world import World
from modelyard_operator.plan.handover import Rollout
from modelyard_operator.plan.outcome import Plan
from modelyard_operator.plan.routes import Route, routed_now
from modelyard_operator.plan.targets import Target
from modelyard_operator.settings import Settings


def _grouped(routes: Sequence[Route], key: Callable[[Route], str | None]) -> defaultdict[str, list[Route]]:
    groups = defaultdict(list)
    for route in routes:
        if name := key(route):
            groups[name].append(route)
    return groups


def with_handovers(routes: Sequence[Route], world: World, settings: Settings, outcome: Plan) -> list[Route]:
    wanting, handovers = _grouped(routes, lambda route: route.wanted), {}
    for name, holders in _grouped(routes, lambda route: route.held).items():
        first = max(holders, key=lambda route: route.deployment.spec.replicas)
        new = world.running(first.wanted)
        # A twin that stays, or goes elsewhere, must not lose its pods.
        all_agree = name not in wanting and all(route.wanted == first.wanted for route in holders)
        if not (new and isinstance(first.target, Target) and all_agree) or new.id.name in handovers:
            continue
        if not any(route.serving == new.id.name and new.ready for route in routes):
            rollout = Rollout(world.workloads[name], new, first.target.demand, world, settings)
            handovers[new.id.name] = rollout.advance(outcome)
    return [replace(route, handover=handovers.get(route.wanted or "")) for route in routes]


def wanted_workloads(routes: Sequence[Route], world: World) -> dict[str, Manifest]:
    def leaving(route: Route) -> str | None:
        """Until its Service has moved, since that write may fail."""
        old = routed_now(route.deployment, world)
        return old.id.name if old and old.id.name != route.wanted else None

    holding, manifests = _grouped(routes, leaving), {}
    for name, wanting in _grouped(routes, lambda route: route.wanted).items():
        counts = [route.deployment.spec.replicas for route in wanting]
        if holding[name]:
            # A twin that is on its way out keeps the pods that it has.
            counts.append(
                min(world.workloads[name].wanted, max(one.deployment.spec.replicas for one in holding[name]))
            )
        target, handover = wanting[0].target, wanting[0].handover
        assert isinstance(target, Target)
        owners = [route.deployment for route in wanting + holding[name]]
        replicas = 0 if handover and handover.failure else max(counts)
        manifests[name] = workloads.workload(target.pod, owners, replicas, handover)
    return manifests


def hold_old_workloads(routes: Sequence[Route], stuck: set[str], world: World, outcome: Plan) -> None:
    """`stuck` names the deployments whose new workload is not on its way."""
    wanted = {route.wanted for route in routes}
    for name, holders in _grouped(routes, lambda route: route.held).items():
        old, new = world.workloads[name], world.running(holders[0].wanted)
        outcome.keep(old.id)
        replicas = max(route.deployment.spec.replicas for route in holders)
        # As it is recorded, not as it is planned, so that a restart finds the reason for the missing pods.
        if holders[0].handover and new and new.handover and not new.handover.failure:
            replicas = min(replicas, new.handover.keeps)
        elif not any(route.deployment.metadata.name in stuck for route in holders):
            replicas = min(replicas, max(1, old.wanted))
        if name not in wanted and replicas != old.wanted:
            outcome.resizes[name] = replicas
