"""What status says of a model that sleeps, wakes, or waits for the room that other models hold."""

from modelyard.resources.model_deployment import ModelDeploymentStatus
from modelyard.resources.reasons import Phase, Reason
from modelyard_operator.observed.state import ClusterState
from modelyard_operator.plan.deployments.rollout import Rollout
from modelyard_operator.plan.result import Verdict
from modelyard_operator.plan.scheduling import lacks_room

# A full node may be why the scheduler has only a cordoned one left, or one with another volume.
NO_ROOM = (Reason.UNSCHEDULABLE, Reason.NOT_ENOUGH_MEMORY, Reason.NODE_CORDONED, Reason.VOLUME_ELSEWHERE)
# These say nothing of the next wake.
PASSING = (Reason.WAITING_FOR_ROOM, Reason.QUOTA_EXCEEDED)
COMING = Verdict(Reason.LOADING, "A pod waits for the room that another model is giving up.")


def room_verdict(rollout: Rollout, verdict: Verdict, cluster: ClusterState) -> Verdict:
    workload, status = cluster.running(rollout.wanted), rollout.deployment.status
    if rollout.previous or workload is None or workload.ready:
        return verdict
    is_quota = (
        verdict.reason is Reason.QUOTA_EXCEEDED and workload.quota_refusal and not cluster.ranks_of(workload)
    )
    if not (verdict.reason in NO_ROOM or (is_quota and cluster.may_free_quota)):
        return verdict
    if wait := cluster.waits.get((cluster.namespace, workload.id.name)):
        if wait.blockers:
            lack = "The namespace's ResourceQuota is full" if is_quota else "No node has room"
            cause = f"{lack}, and no model gives way: {wait.blockers}."
            return Verdict.with_fix(Reason.WAITING_FOR_ROOM, cause)
        return COMING if wait.room_is_coming else verdict
    # Preemption looks within a moment. Until then, status stays as it was.
    before = status.condition("Ready") if status and status.workload == workload.id.name else None
    if before and before.reason == Reason.WAITING_FOR_ROOM:
        return Verdict(Reason.WAITING_FOR_ROOM, before.message)
    if is_quota:
        return verdict if before and before.reason == Reason.QUOTA_EXCEEDED else COMING
    is_waking = before and before.reason in (Reason.SLEEPING, Reason.WAKING)
    return COMING if is_waking and any(map(lacks_room, cluster.ranks_of(workload))) else verdict


def autoscaled_verdict(rollout: Rollout, verdict: Verdict, cluster: ClusterState) -> Verdict:
    """Ready holds through sleeping, waking and growing, since the spec is in effect all along."""
    deployment, serving = rollout.deployment, cluster.running(rollout.serving)
    rules, status = deployment.spec.autoscaling, deployment.status or ModelDeploymentStatus()
    if rules is None or rollout.previous or rollout.wanted is None:
        return verdict
    is_same_pod = (
        status.observed_generation == deployment.metadata.generation or status.workload == rollout.wanted
    )
    before = status.condition("Ready") if is_same_pod else None
    earlier = next((reason for reason in Reason if before and reason == before.reason), None)
    if verdict.reason is Reason.SCALED_TO_ZERO:
        # One that could not start keeps saying why, until the next request tries it again.
        gave_up = status.phase in (Phase.FAILED, Phase.PENDING) and status.workload == rollout.serving
        # Only a status that was about a pod has requirements.
        if before and earlier and earlier not in PASSING and gave_up and status.requirements:
            return Verdict(earlier, before.message)
        return Verdict.with_fix(Reason.SLEEPING)
    was_asleep = earlier in (Reason.SLEEPING, Reason.WAKING)
    is_stale = was_asleep and not cluster.ready_pods(serving)
    if serving and serving.ready >= max(1, rules.min_replicas) and not is_stale:
        cannot_sleep = rules.min_replicas == 0 and not cluster.gateway_url
        awake = " It stays awake, since it is not on the gateway." if cannot_sleep else ""
        growing = f"Serving from {serving.ready} of {deployment.spec.replicas} pods. {verdict.message}"
        message = verdict.message if verdict.reason in (Reason.SERVING, Reason.LOADING) else growing
        return Verdict(Reason.SERVING, message + awake)
    if was_asleep and rules.min_replicas == 0 and verdict.reason in (Reason.LOADING, Reason.SERVING):
        return Verdict.with_fix(Reason.WAKING)
    return verdict
