"""ModelDeployments: which workloads run, and which one each URL leads to."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

from modelyard import ModelDeployment
from modelyard.resources.model_deployment import ModelDeploymentStatus
from modelyard.resources.reasons import Reason
from modelyard_operator.manifests import services, workloads
from modelyard_operator.manifests.envelope import Manifest
from modelyard_operator.manifests.names import service_name
from modelyard_operator.observed.children import Workload
from modelyard_operator.observed.labels import WORKLOAD
from modelyard_operator.observed.world import World
from modelyard_operator.plan.conditions import condition
from modelyard_operator.plan.diagnosis import diagnose, rejection
from modelyard_operator.plan.imports import Imported
from modelyard_operator.plan.outcome import Plan, Verdict
from modelyard_operator.plan.targets import Target, find_target
from modelyard_operator.settings import Settings


@dataclass(frozen=True)
class Route:
    deployment: ModelDeployment
    target: Target | Verdict
    # The workload that the URL leads to: the target's, or an older one until that is ready.
    serving: str | None


def _running(name: str | None, world: World) -> Workload | None:
    workload = world.workloads.get(name or "")
    return workload if workload and not workload.id.terminating else None


def _route(deployment: ModelDeployment, target: Target | Verdict, world: World) -> Route:
    service = world.services.get(service_name(deployment.metadata.name))
    old = _running(service.id.labels.get(WORKLOAD) if service else None, world) or _running(
        deployment.status.workload if deployment.status else None, world
    )
    wanted = deployment.spec.replicas
    if isinstance(target, Verdict):
        return Route(deployment, target, old.id.name if old and wanted else None)
    new = _running(target.pod.workload, world)
    if old and (new.ready if new else 0) < min(wanted, old.ready):
        return Route(deployment, target, old.id.name)
    return Route(deployment, target, target.pod.workload)


def _workloads(routes: list[Route], world: World) -> dict[str, Manifest]:
    pods, wanted_by, held_by = {}, defaultdict(list), defaultdict(list)
    for route in routes:
        name = None
        if isinstance(route.target, Target):
            name = route.target.pod.workload
            pods[name] = route.target.pod
            wanted_by[name].append(route.deployment)
        if route.serving != name:
            held_by[route.serving].append(route.deployment)
    manifests = {}
    for name, pod in pods.items():
        counts = [deployment.spec.replicas for deployment in wanted_by[name]]
        if held_by[name]:
            # A twin that is on its way out keeps the pods that it has.
            counts.append(world.workloads[name].wanted)
        manifests[name] = workloads.workload(pod, wanted_by[name] + held_by[name], max(counts))
    return manifests


def _verdict(route: Route, manifests: Mapping[str, Manifest], world: World) -> Verdict:
    if isinstance(route.target, Verdict):
        return route.target
    name, wanted = route.target.pod.workload, route.deployment.spec.replicas
    if refused := rejection(manifests[name], world):
        return refused
    if wanted == 0:
        return Verdict(Reason.SCALED_TO_ZERO, Reason.SCALED_TO_ZERO.meaning)
    workload = _running(name, world)
    ready = workload.ready if workload else 0
    if ready >= wanted:
        device = "GPU" if route.target.needs.gpus else "CPU"
        return Verdict(Reason.SERVING, f"Serving from {ready} {device} pod{'s' * (ready > 1)}.")
    if workload and workload.refusal:
        return Verdict(Reason.REJECTED, workload.refusal)
    problem = diagnose(world.pods_of(workload)) if workload else None
    return problem or Verdict(Reason.LOADING, f"{ready} of {wanted} pods are ready.")


def _status(route: Route, verdict: Verdict, reachable: bool, world: World) -> ModelDeploymentStatus:
    deployment = route.deployment
    target = route.target if isinstance(route.target, Target) else None
    serving = _running(route.serving, world)
    available = reachable and serving is not None and serving.ready > 0
    if available and not (target and target.pod.workload == route.serving):
        verdict = Verdict(verdict.reason, f"{verdict.message} The previous workload still serves.")
    availability = Verdict(Reason.SERVING, "The URL answers.") if available else verdict
    earlier = deployment.status.detected_accelerator if deployment.status else None
    return ModelDeploymentStatus(
        observed_generation=deployment.metadata.generation,
        phase=verdict.reason.phase,
        conditions=[
            condition(deployment, "Ready", verdict.reason is Reason.SERVING, verdict, world.now),
            condition(deployment, "Available", available, availability, world.now),
        ],
        url=f"http://{service_name(deployment.metadata.name)}.{world.namespace}.svc" if reachable else None,
        replicas=serving.pods if serving else 0,
        ready_replicas=serving.ready if serving else 0,
        selector=f"{WORKLOAD}={route.serving or ''}",
        workload=route.serving,
        config=serving.config if serving else None,
        requirements=target.needs if target else None,
        detected_accelerator=target.detected if target else earlier,
    )


def plan_deployments(
    imports: Mapping[str, Imported | Verdict], world: World, settings: Settings, outcome: Plan
) -> None:
    routes = [
        _route(one, find_target(one, imports, world, settings), world)
        for _, one in sorted(world.deployments.items())
    ]
    manifests = _workloads(routes, world)
    outcome.objects += manifests.values()
    for route in routes:
        service = services.service(route.deployment, route.serving)
        outcome.objects.append(service)
        if serving := _running(route.serving, world):
            outcome.keep(serving.id)
        refused = rejection(service, world)
        reachable = not refused or service.name in world.services
        verdict = refused or _verdict(route, manifests, world)
        outcome.statuses.append((route.deployment, _status(route, verdict, reachable, world)))
