"""What a ModelDeployment's status says."""

from modelyard.labels import WORKLOAD
from modelyard.quantities import percent
from modelyard.resources.model_deployment import ModelDeploymentStatus
from modelyard.resources.reasons import Reason
from modelyard_operator.manifests.names import service_name
from modelyard_operator.observed.children import Workload
from modelyard_operator.observed.kinds import Kind
from modelyard_operator.observed.pods import Pod
from modelyard_operator.observed.state import ClusterState
from modelyard_operator.plan.conditions import condition, conditions
from modelyard_operator.plan.deployments.desired_pod import DesiredPod
from modelyard_operator.plan.deployments.rollout import Rollout
from modelyard_operator.plan.diagnosis import diagnose, downloaded_bytes, refusal, rejection
from modelyard_operator.plan.result import Verdict
from modelyard_operator.settings import Settings


def _stage(pods: list[Pod]) -> str:
    """Of the pod that is furthest on its way."""
    if any(pod.running for pod in pods if not pod.ready):
        return "is loading the model"
    is_placed = any(pod.node for pod in pods if not (pod.ready or pod.ended))
    return "is pulling its image or starting" if is_placed else "is being scheduled"


def _starting(
    desired: DesiredPod, workload: Workload | None, wanted: int, cluster: ClusterState, settings: Settings
) -> Verdict:
    if workload and workload.refusal:
        return refusal(workload.refusal)
    pods = cluster.pods_of(workload) if workload else []
    if problem := diagnose(pods, desired.request.needs, cluster, settings):
        return problem
    done = downloaded_bytes(pods, cluster)
    total = max(files.facts.total_bytes for files in desired.files)
    stage = _stage(pods) if done is None else f"has downloaded {percent(done, total)}"
    ready = workload.ready if workload else 0
    return Verdict(Reason.LOADING, f"{ready} of {wanted} pods are ready. A pod {stage}.")


def ready_verdict(rollout: Rollout, cluster: ClusterState, settings: Settings) -> Verdict:
    if isinstance(desired := rollout.desired, Verdict):
        return desired
    name, wanted, handover = desired.pod.workload, rollout.deployment.spec.replicas, rollout.handover
    if refused := rejection(Kind.WORKLOAD, name, cluster):
        return refused
    if wanted == 0:
        return Verdict.with_fix(Reason.SCALED_TO_ZERO)
    workload = cluster.running(name)
    if workload and workload.ready >= wanted:
        device = "GPU" if desired.request.needs.gpus else "CPU"
        return Verdict(
            Reason.SERVING, f"Serving from {workload.ready} {device} pod{'s' * (workload.ready > 1)}."
        )
    if handover and (failure := handover.failure):
        retry = f"The change was rolled back. To try it again as it is, delete the Deployment {name}."
        return Verdict(failure.reason, f"{failure.message} {retry}")
    if handover:
        ready = f"{workload.ready if workload else 0} of {wanted} pods are ready"
        return Verdict(Reason.LOADING, f"{ready}. With no GPU to spare, the old pods give way to them.")
    return _starting(desired, workload, wanted, cluster, settings)


def deployment_status(
    rollout: Rollout, verdict: Verdict, reachable: bool, cluster: ClusterState
) -> ModelDeploymentStatus:
    deployment, serving = rollout.deployment, cluster.running(rollout.serving)
    request = rollout.desired.request if isinstance(rollout.desired, DesiredPod) else None
    available = reachable and serving is not None and serving.ready > 0
    if available and rollout.previous:
        verdict = Verdict(verdict.reason, f"{verdict.message} The previous workload still serves.")
    available |= verdict.reason in (Reason.SLEEPING, Reason.WAKING)
    availability = Verdict(Reason.SERVING, "The URL answers.") if available else verdict
    detected = deployment.status.detected_accelerator if deployment.status else None
    if request:
        detected = request.device if request.asked == "auto" else None
    return ModelDeploymentStatus(
        observed_generation=deployment.metadata.generation,
        phase=verdict.reason.phase,
        conditions=conditions(
            deployment,
            verdict,
            cluster.now,
            condition(deployment, "Available", available, availability, cluster.now),
        ),
        url=f"http://{service_name(deployment.metadata.name)}.{cluster.namespace}.svc" if reachable else None,
        gateway_url=cluster.gateway_url,
        desired_replicas=deployment.spec.replicas if deployment.spec.autoscaling else None,
        replicas=serving.pods if serving else 0,
        ready_replicas=serving.ready if serving else 0,
        selector=f"{WORKLOAD}={rollout.serving or ''}",
        workload=rollout.serving,
        config=serving.config if serving else None,
        requirements=request.needs if request else None,
        detected_accelerator=detected,
    )
