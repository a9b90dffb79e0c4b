"""The replicas of an autoscaled ModelDeployment, and what its status says while it sleeps and wakes."""

from dataclasses import replace

from modelyard import ModelDeployment
from modelyard.resources.model_deployment import ModelDeploymentStatus
from modelyard.resources.reasons import Phase, Reason
from modelyard_operator.observed.state import ClusterState
from modelyard_operator.plan.deployments.rollout import Rollout
from modelyard_operator.plan.result import Verdict


def _is_rolling(deployment: ModelDeployment, status: ModelDeploymentStatus, cluster: ClusterState) -> bool:
    """Sleeping now would give up the workload that works for one that may not."""
    available = status.condition("Available")
    old_one_serves = status.phase is not Phase.READY and available is not None and available.status == "True"
    return old_one_serves or any(
        one.handover and deployment.metadata.uid in one.id.owners for one in cluster.workloads.values()
    )


def _scaled(deployment: ModelDeployment, cluster: ClusterState) -> ModelDeployment:
    if (rules := deployment.spec.autoscaling) is None:
        return deployment
    metadata, status = deployment.metadata, deployment.status or ModelDeploymentStatus()
    before = status.desired_replicas
    generation, replicas = cluster.scales.get(metadata.uid or "", (None, 0))
    if generation != metadata.generation or before is None:
        replicas = deployment.spec.replicas if before is None else before
    # A new spec is tried out at once, so that status says whether it works.
    is_untried = status.observed_generation != metadata.generation or status.workload is None
    if is_untried or _is_rolling(deployment, status, cluster):
        replicas = max(1, replicas)
    # Nothing would wake it. One that sleeps already is left so through a gateway's outage.
    if not (cluster.gateway_url and (cluster.gateways or before == 0)):
        replicas = max(1, replicas)
    spec = deployment.spec.model_copy(update={"replicas": rules.within(replicas)})
    return deployment.model_copy(update={"spec": spec})


def with_autoscaled_replicas(cluster: ClusterState) -> ClusterState:
    """Only the plan's copy of a spec changes, so no GitOps tool has anything to undo."""
    return replace(
        cluster, deployments={name: _scaled(one, cluster) for name, one in cluster.deployments.items()}
    )


def may_sleep(deployment: ModelDeployment, cluster: ClusterState) -> bool:
    rules = deployment.spec.autoscaling
    return rules is not None and rules.min_replicas == 0 and cluster.gateway_url is not None


def autoscaled_verdict(rollout: Rollout, verdict: Verdict, cluster: ClusterState) -> Verdict:
    """Ready holds through sleeping, waking and growing, since the spec is in effect all along."""
    deployment, serving = rollout.deployment, cluster.running(rollout.serving)
    rules, status = deployment.spec.autoscaling, deployment.status or ModelDeploymentStatus()
    if rules is None or rollout.previous or rollout.wanted is None:
        return verdict
    before = (
        status.condition("Ready") if status.observed_generation == deployment.metadata.generation else None
    )
    earlier = next((reason for reason in Reason if before and reason == before.reason), None)
    if verdict.reason is Reason.SCALED_TO_ZERO:
        # One that could not start keeps saying why, until the next request tries it again.
        gave_up = status.phase in (Phase.FAILED, Phase.PENDING) and status.workload == rollout.serving
        # Only a status that was about a pod has requirements.
        if before and earlier and earlier is not Reason.WAITING_FOR_ROOM and gave_up and status.requirements:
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
    if was_asleep and verdict.reason in (Reason.LOADING, Reason.SERVING):
        return Verdict.with_fix(Reason.WAKING)
    return verdict
