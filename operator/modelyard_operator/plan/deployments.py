"""ModelDeployments: their Services, and what their statuses say."""

from collections.abc import Mapping

from modelyard.labels import WORKLOAD
from modelyard.quantities import percent
from modelyard.resources.model_deployment import ModelDeploymentStatus
from modelyard.resources.reasons import Phase, Reason
from modelyard_operator.manifests import services
from modelyard_operator.manifests.envelope import Manifest
from modelyard_operator.manifests.names import service_name
from modelyard_operator.manifests.slices import wake_slice
from modelyard_operator.observed.children import Workload
from modelyard_operator.observed.pods import Pod
from modelyard_operator.observed.world import World
from modelyard_operator.plan.autoscaling import autoscaled_verdict, may_sleep
from modelyard_operator.plan.conditions import condition, conditions
from modelyard_operator.plan.demands import Demand
from modelyard_operator.plan.diagnosis import diagnose, downloaded_bytes, refusal, rejection
from modelyard_operator.plan.outcome import Plan, Verdict
from modelyard_operator.plan.routes import Route, route
from modelyard_operator.plan.storage import Imports
from modelyard_operator.plan.targets import Target, find_target
from modelyard_operator.plan.workloads import hold_old_workloads, wanted_workloads, with_handovers
from modelyard_operator.settings import Settings


def _stage(pods: list[Pod]) -> str:
    """Of the pod that is furthest on its way."""
    if any(pod.running for pod in pods if not pod.ready):
        return "is loading the model"
    is_placed = any(pod.node for pod in pods if not (pod.ready or pod.ended))
    return "is pulling its image or starting" if is_placed else "is being scheduled"


def _starting(
    target: Target, workload: Workload | None, wanted: int, world: World, settings: Settings
) -> Verdict:
    if workload and workload.refusal:
        return refusal(workload.refusal)
    pods = world.pods_of(workload) if workload else []
    if problem := diagnose(pods, target.demand.needs, world, settings):
        return problem
    done = downloaded_bytes(pods, world)
    total = max(files.facts.total_bytes for files in target.files)
    stage = _stage(pods) if done is None else f"has downloaded {percent(done, total)}"
    ready = workload.ready if workload else 0
    return Verdict(Reason.LOADING, f"{ready} of {wanted} pods are ready. A pod {stage}.")


def _verdict(route: Route, manifests: Mapping[str, Manifest], world: World, settings: Settings) -> Verdict:
    if isinstance(target := route.target, Verdict):
        return target
    name, wanted, handover = target.pod.workload, route.deployment.spec.replicas, route.handover
    if refused := rejection(manifests[name], world):
        return refused
    if wanted == 0:
        return Verdict.with_fix(Reason.SCALED_TO_ZERO)
    workload = world.running(name)
    if workload and workload.ready >= wanted:
        device = "GPU" if target.demand.needs.gpus else "CPU"
        return Verdict(
            Reason.SERVING, f"Serving from {workload.ready} {device} pod{'s' * (workload.ready > 1)}."
        )
    if handover and (failure := handover.failure):
        retry = f"The change was rolled back. To try it again as it is, delete the Deployment {name}."
        return Verdict(failure.reason, f"{failure.message} {retry}")
    if handover:
        ready = f"{workload.ready if workload else 0} of {wanted} pods are ready"
        return Verdict(Reason.LOADING, f"{ready}. With no GPU to spare, the old pods give way to them.")
    return _starting(target, workload, wanted, world, settings)


def _status(route: Route, verdict: Verdict, reachable: bool, world: World) -> ModelDeploymentStatus:
    deployment, serving = route.deployment, world.running(route.serving)
    demand = route.target.demand if isinstance(route.target, Target) else None
    available = reachable and serving is not None and serving.ready > 0
    if available and route.held:
        verdict = Verdict(verdict.reason, f"{verdict.message} The previous workload still serves.")
    available |= verdict.reason in (Reason.SLEEPING, Reason.WAKING)
    availability = Verdict(Reason.SERVING, "The URL answers.") if available else verdict
    detected = deployment.status.detected_accelerator if deployment.status else None
    if demand:
        detected = demand.device if demand.asked == "auto" else None
    return ModelDeploymentStatus(
        observed_generation=deployment.metadata.generation,
        phase=verdict.reason.phase,
        conditions=conditions(
            deployment,
            verdict,
            world.now,
            condition(deployment, "Available", available, availability, world.now),
        ),
        url=f"http://{service_name(deployment.metadata.name)}.{world.namespace}.svc" if reachable else None,
        gateway_url=world.gateway_url,
        desired_replicas=deployment.spec.replicas if deployment.spec.autoscaling else None,
        replicas=serving.pods if serving else 0,
        ready_replicas=serving.ready if serving else 0,
        selector=f"{WORKLOAD}={route.serving or ''}",
        workload=route.serving,
        config=serving.config if serving else None,
        requirements=demand.needs if demand else None,
        detected_accelerator=detected,
    )


def _has_pods(route: Route, manifests: Mapping[str, Manifest], world: World) -> bool:
    """Ready ones, which are not about to go."""
    serving, planned = world.running(route.serving), manifests.get(route.serving or "")
    return bool(
        serving
        and serving.ready
        and (planned.spec["replicas"] if planned else route.deployment.spec.replicas)
    )


def plan_deployments(
    imports: Imports, demands: Mapping[str, Demand], world: World, settings: Settings, outcome: Plan
) -> list[Route]:
    routes = [
        route(one, find_target(one, imports, demands, settings), world)
        for _, one in sorted(world.deployments.items())
    ]
    routes = with_handovers(routes, world, settings, outcome)
    manifests, stuck = wanted_workloads(routes, world), set()
    outcome.objects += manifests.values()
    for one in routes:
        outcome.objects.append(service := services.service(one.deployment, one.serving))
        refused = rejection(service, world)
        verdict = refused or autoscaled_verdict(one, _verdict(one, manifests, world, settings), world)
        reachable = not refused or service.name in world.services
        outcome.statuses.append((one.deployment, _status(one, verdict, reachable, world)))
        if (
            reachable
            and world.gateways
            and may_sleep(one.deployment, world)
            and not _has_pods(one, manifests, world)
        ):
            outcome.objects.append(wake_slice(one.deployment, list(world.gateways)))
        has_failed = verdict.reason.phase is Phase.FAILED and verdict.reason is not Reason.QUOTA_EXCEEDED
        if one.wanted is None or has_failed or (one.handover and one.handover.failure):
            stuck.add(one.deployment.metadata.name)
    hold_old_workloads(routes, stuck, world, outcome)
    return routes
