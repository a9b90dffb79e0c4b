"""The Ready condition of a model that sleeps, wakes, or waits for capacity that other models hold."""

from modelyard.resources.model_deployment import ModelDeploymentStatus
from modelyard.resources.reasons import Phase, Reason
from modelyard_operator.observed.state import ClusterState
from modelyard_operator.plan.deployments.rollout import Rollout
from modelyard_operator.plan.result import ReadyCondition
from modelyard_operator.plan.scheduling import lacks_capacity

# A full node may be why the scheduler is left with only a cordoned node, or one that lacks the volume.
NO_CAPACITY = (Reason.UNSCHEDULABLE, Reason.NOT_ENOUGH_MEMORY, Reason.NODE_CORDONED, Reason.VOLUME_ELSEWHERE)
# These reasons are temporary, and say nothing about whether the next wake will succeed.
PASSING = (Reason.WAITING_FOR_ROOM, Reason.QUOTA_EXCEEDED)
COMING = ReadyCondition(Reason.LOADING, "A pod waits for the room that another model is giving up.")


def capacity_condition(rollout: Rollout, condition: ReadyCondition, cluster: ClusterState) -> ReadyCondition:
    workload, status = cluster.running(rollout.wanted), rollout.deployment.status
    if rollout.previous or workload is None or workload.ready:
        return condition
    is_quota = (
        condition.reason is Reason.QUOTA_EXCEEDED
        and workload.quota_refusal
        and not cluster.ranks_of(workload)
    )
    if not (condition.reason in NO_CAPACITY or (is_quota and cluster.may_free_quota)):
        return condition
    if wait := cluster.waits.get((cluster.namespace, workload.id.name)):
        if wait.blockers:
            lack = "The namespace's ResourceQuota is full" if is_quota else "No node has room"
            cause = f"{lack}, and no model gives way: {wait.blockers}."
            return ReadyCondition.with_fix(Reason.WAITING_FOR_ROOM, cause)
        return COMING if wait.capacity_is_coming else condition
    # The preemptor has not decided yet. Until it does, the status stays as it was.
    before = status.condition("Ready") if status and status.workload == workload.id.name else None
    if before and before.reason == Reason.WAITING_FOR_ROOM:
        return ReadyCondition(Reason.WAITING_FOR_ROOM, before.message)
    if is_quota:
        return condition if before and before.reason == Reason.QUOTA_EXCEEDED else COMING
    is_waking = before and status and status.pods_reason in (Reason.SLEEPING, Reason.WAKING)
    return COMING if is_waking and any(map(lacks_capacity, cluster.ranks_of(workload))) else condition


def autoscaled_condition(
    rollout: Rollout, condition: ReadyCondition, cluster: ClusterState
) -> ReadyCondition:
    """Keeps Ready true while a model sleeps, wakes or scales up, since its spec is in effect throughout."""
    deployment, serving = rollout.deployment, cluster.running(rollout.serving)
    rules, status = deployment.spec.autoscaling, deployment.status or ModelDeploymentStatus()
    if rules is None or rollout.previous or rollout.wanted is None:
        return condition
    is_same_pod = (
        status.observed_generation == deployment.metadata.generation or status.workload == rollout.wanted
    )
    before = status.condition("Ready") if is_same_pod else None
    earlier = next((reason for reason in Reason if before and reason == status.pods_reason), None)
    if condition.reason is Reason.SCALED_TO_ZERO:
        # A model that failed to start keeps its reason until the next request retries it.
        gave_up = (
            status.phase in (Phase.FAILED, Phase.PENDING)
            and status.workload == rollout.serving
            and not status.fails_alone
        )
        # A status has `requirements` only if planning got as far as a pod.
        if before and earlier and earlier not in PASSING and gave_up and status.requirements:
            return ReadyCondition(earlier, before.message)
        return ReadyCondition.with_fix(Reason.SLEEPING)
    was_asleep = earlier in (Reason.SLEEPING, Reason.WAKING)
    is_stale = was_asleep and not cluster.ready_pods(serving)
    if serving and serving.ready >= max(1, rules.min_replicas) and not is_stale:
        cannot_sleep = rules.min_replicas == 0 and not cluster.gateway_url
        awake = " It stays awake, since it is not on the gateway." if cannot_sleep else ""
        growing = f"Serving from {serving.ready} of {deployment.spec.replicas} pods. {condition.message}"
        message = condition.message if condition.reason in (Reason.SERVING, Reason.LOADING) else growing
        return ReadyCondition(Reason.SERVING, message + awake)
    if was_asleep and rules.min_replicas == 0 and condition.reason in (Reason.LOADING, Reason.SERVING):
        return ReadyCondition.with_fix(Reason.WAKING)
    return condition
