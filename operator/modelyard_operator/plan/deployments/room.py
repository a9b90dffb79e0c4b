"""What status says of a pod that waits for the room that other models hold."""

from modelyard.resources.reasons import Reason
from modelyard_operator.observed.state import ClusterState
from modelyard_operator.plan.deployments.rollout import Rollout
from modelyard_operator.plan.result import Verdict
from modelyard_operator.plan.scheduling import lacks_room

# A full node may be why the scheduler has only a cordoned one left, or one with another volume.
NO_ROOM = (Reason.UNSCHEDULABLE, Reason.NOT_ENOUGH_MEMORY, Reason.NODE_CORDONED, Reason.VOLUME_ELSEWHERE)
COMING = Verdict(Reason.LOADING, "A pod waits for the room that another model is giving up.")


def room_verdict(rollout: Rollout, verdict: Verdict, cluster: ClusterState) -> Verdict:
    workload, status = cluster.running(rollout.wanted), rollout.deployment.status
    if verdict.reason not in NO_ROOM or rollout.previous or workload is None or workload.ready:
        return verdict
    if wait := cluster.waits.get((cluster.namespace, workload.id.name)):
        if wait.blockers:
            cause = f"No node has room, and no model gives way: {wait.blockers}."
            return Verdict.with_fix(Reason.WAITING_FOR_ROOM, cause)
        return COMING if wait.room_is_coming else verdict
    # Preemption looks within a moment. Until then, status stays as it was.
    before = status.condition("Ready") if status and status.workload == workload.id.name else None
    if before and before.reason == Reason.WAITING_FOR_ROOM:
        return Verdict(Reason.WAITING_FOR_ROOM, before.message)
    is_waking = before and before.reason in (Reason.SLEEPING, Reason.WAKING)
    return COMING if is_waking and any(map(lacks_room, cluster.ranks_of(workload))) else verdict
