"""What a status says of standby, and of a running pod that waits for room."""

from collections.abc import Iterator

from modelyard.resources.reasons import Reason
from modelyard_operator.observed.state import ClusterState
from modelyard_operator.plan.deployments.desired_pod import DesiredPod
from modelyard_operator.plan.deployments.rollout import Rollout
from modelyard_operator.plan.result import ReadyCondition
from modelyard_operator.settings import Settings

NO_STANDBY = "It scales to zero in place of standby, since"


def standby_condition(rollout: Rollout, condition: ReadyCondition, cluster: ClusterState) -> ReadyCondition:
    wait = cluster.waits.get((cluster.namespace, rollout.wanted or ""))
    late = wait if wait and wait.node and wait.is_late else None
    cause = late and (late.blockers or "models that cannot scale to zero hold the rest")
    if late and condition.reason is Reason.LOADING:
        return ReadyCondition.with_fix(
            Reason.WAITING_FOR_ROOM, f"A pod on the node {late.node} has no room to load: {cause}."
        )
    if condition.reason is not Reason.SERVING:
        return condition
    reports = cluster.standby_reports(cluster.running(rollout.serving))
    if reports and all(one and one.state == "Standby" for one in reports):
        condition = ReadyCondition.with_fix(Reason.STANDBY)
    if late:
        where = f"in the ResourceQuota {late.quota}" if late.quota else f"on the node {late.node}"
        return ReadyCondition(
            condition.reason,
            f"{condition.message} Its requests wait for room {where}: {cause}.",
        )
    return condition


def standby_notes(rollout: Rollout, cluster: ClusterState, settings: Settings) -> Iterator[str]:
    spec, desired = rollout.deployment.spec, rollout.desired
    pods = cluster.pods_of(wanted) if (wanted := cluster.running(rollout.wanted)) else ()
    if any(cluster.standby[pod.id.uid].is_unanswered for pod in pods if pod.id.uid in cluster.standby):
        yield "A pod does not take the operator's orders. Check its port 9090, and the operator's log."
    if not (spec.standby_seconds(settings.standby_seconds) and isinstance(desired, DesiredPod)):
        return
    reports = cluster.standby_reports(cluster.running(rollout.serving))
    if refusal := cluster.resize_refusals.get((cluster.namespace, rollout.serving or "")):
        yield f"{NO_STANDBY} the cluster cannot resize its pods: {refusal}"
    elif any(one and one.can_sleep is False for one in reports):
        yield f"{NO_STANDBY} its app does not have the methods sleep and wake_up."
    elif desired.request.standby:
        return
    elif desired.request.needs.nodes_per_replica:
        yield f"{NO_STANDBY} its replicas span nodes."
    elif desired.request.needs.gpus:
        yield (
            f"{NO_STANDBY} no other pod could use its GPU. Share the GPU by time-slicing, MPS or "
            "requirements.resourceClaim."
        )
