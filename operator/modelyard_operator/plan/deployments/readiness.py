"""Whether a ModelDeployment's current spec is in effect, and if not, why."""

from collections import Counter

from modelyard.quantities import percent
from modelyard.resources.reasons import Reason
from modelyard_common.labels import COPYING_SUFFIX
from modelyard_operator.manifests.devices import claim_template_name
from modelyard_operator.observed.children import Workload
from modelyard_operator.observed.kinds import Kind
from modelyard_operator.observed.pods import Pod
from modelyard_operator.observed.state import ClusterState
from modelyard_operator.plan.deployments.desired_pod import DesiredPod
from modelyard_operator.plan.deployments.notes import pods_on_cpu
from modelyard_operator.plan.deployments.policies import policy_rejection
from modelyard_operator.plan.deployments.rollout import Rollout
from modelyard_operator.plan.deployments.workers import workers_refusal
from modelyard_operator.plan.diagnosis import diagnose, downloaded_bytes, rejection
from modelyard_operator.plan.refusals import refusal
from modelyard_operator.plan.result import ReadyCondition
from modelyard_operator.settings import Settings


def _stage(pods: list[Pod], counted_ready: int) -> str:
    """Describes the stage of the pod that is closest to ready."""
    # The cache may show a pod as ready before its Deployment counts it.
    if any(pod.running for pod in pods if not pod.ready) or sum(pod.ready for pod in pods) > counted_ready:
        return "is loading the model"
    is_placed = any(pod.node for pod in pods if not (pod.ready or pod.ended))
    return "is pulling its image or starting" if is_placed else "is being scheduled"


def _starting(
    desired: DesiredPod, workload: Workload | None, wanted: int, cluster: ClusterState, settings: Settings
) -> ReadyCondition:
    if workload and workload.refusal:
        return refusal(workload.refusal)
    pods, ranks = (cluster.pods_of(workload), cluster.ranks_of(workload)) if workload else ([], [])
    if problem := diagnose(ranks, desired.request.needs, cluster, settings):
        return problem
    if workload and (refused := workers_refusal(workload, cluster)):
        return refused
    done = downloaded_bytes(ranks, cluster)
    total = max(files.facts.total_bytes for files in desired.files)
    ready = workload.ready if workload else 0
    verb = "copied" if any(pod.is_copying for pod in ranks) else "downloaded"
    stage = _stage(pods, ready) if done is None else f"has {verb} {percent(done, total)}"
    return ReadyCondition(Reason.LOADING, f"{ready} of {wanted} pods are ready. A pod {stage}.")


def _ready_pods(desired: DesiredPod, workload: Workload, cluster: ClusterState) -> Counter[str]:
    """Counts the ready pods by the device that they run on."""
    if not desired.request.needs.gpus:
        return Counter(CPU=workload.ready)
    # The Deployment may count a pod that is not cached yet, and so has not been asked about its GPU.
    ready = cluster.ready_pods(workload)
    on_cpu = min(ready, len(pods_on_cpu(workload.id.name, cluster)))
    return Counter(GPU=ready - on_cpu, CPU=on_cpu)


def _claim_template_rejection(desired: DesiredPod, cluster: ClusterState) -> ReadyCondition | None:
    needs = desired.request.needs
    name = claim_template_name(desired.pod.model, needs) if needs.device_class else ""
    return rejection(Kind.CLAIM_TEMPLATE, name, cluster)


def ready_condition(rollout: Rollout, cluster: ClusterState, settings: Settings) -> ReadyCondition:
    if isinstance(desired := rollout.desired, ReadyCondition):
        return desired
    name, wanted, handover = desired.pod.workload, rollout.deployment.spec.replicas, rollout.handover
    if refused := rejection(Kind.WORKLOAD, name, cluster) or rejection(
        Kind.WORKLOAD, name + COPYING_SUFFIX, cluster
    ):
        return refused
    if (
        refused := _claim_template_rejection(desired, cluster)
        or policy_rejection(name, cluster)
        or rejection(Kind.SETTINGS, name, cluster)
    ):
        return refused
    if wanted == 0:
        return ReadyCondition.with_fix(Reason.SCALED_TO_ZERO)
    workload = cluster.running(name)
    if rollout.unchecked and rollout.is_rejected:
        is_shared = workload is not None and len(workload.id.owners) > 1
        retry = f" To try it again as it is, delete the Deployment {name}." * (not is_shared)
        return ReadyCondition(rollout.unchecked.reason, rollout.unchecked.message + retry)
    if workload and workload.ready and rollout.unchecked:
        return rollout.unchecked
    if workload and (counts := _ready_pods(desired, workload, cluster)).total() >= wanted:
        pods = (f"{count} {device} pod{'s' * (count > 1)}" for device, count in counts.items() if count)
        workers = f", each with {desired.pod.nodes - 1} more as its workers" * (desired.pod.nodes > 1)
        return ReadyCondition(Reason.SERVING, f"Serving from {' and '.join(pods)}{workers}.")
    if handover and (failure := handover.failure):
        retry = f"The change was rolled back. To try it again as it is, delete the Deployment {name}."
        return ReadyCondition(failure.reason, f"{failure.message} {retry}")
    if handover:
        ready = f"{workload.ready if workload else 0} of {wanted} pods are ready"
        return ReadyCondition(
            Reason.LOADING, f"{ready}. With no GPU to spare, the old pods give way to them."
        )
    return rollout.no_source or _starting(desired, workload, wanted, cluster, settings)
