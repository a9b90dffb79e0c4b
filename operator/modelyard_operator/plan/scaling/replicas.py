"""The replicas of an autoscaled ModelDeployment."""

from dataclasses import replace

from modelyard import ModelDeployment
from modelyard.resources.model_deployment import ModelDeploymentStatus
from modelyard.resources.reasons import Phase
from modelyard_operator.observed.state import ClusterState
from modelyard_operator.plan.deployments.checks import has_open_runs
from modelyard_operator.plan.deployments.desired_pod import DesiredPod
from modelyard_operator.plan.result import ReadyCondition


def _is_rolling(deployment: ModelDeployment, status: ModelDeploymentStatus, cluster: ClusterState) -> bool:
    """Whether a rollout is under way. Sleeping now would trade a working workload for an untested one."""
    available = status.condition("Available")
    is_available = available is not None and available.status == "True"
    old_one_serves = is_available and status.phase is not Phase.READY and not status.fails_alone
    return old_one_serves or any(
        one.handover and deployment.metadata.uid in one.id.owners for one in cluster.workloads.values()
    )


def _with_replicas(deployment: ModelDeployment, replicas: int) -> ModelDeployment:
    return deployment.model_copy(update={"spec": deployment.spec.model_copy(update={"replicas": replicas})})


def _scaled(deployment: ModelDeployment, cluster: ClusterState) -> ModelDeployment:
    if (rules := deployment.spec.autoscaling) is None:
        return deployment
    metadata, status = deployment.metadata, deployment.status or ModelDeploymentStatus()
    before = status.desired_replicas
    generation, replicas = cluster.scales.get(metadata.uid or "", (None, 0))
    if generation != metadata.generation or before is None:
        replicas = deployment.spec.replicas if before is None else before
    if status.workload is None or _is_rolling(deployment, status, cluster):
        replicas = max(1, replicas)
    # Without a gateway nothing could wake the model. One that already sleeps stays asleep through an outage.
    if not (cluster.gateway_url and (cluster.gateways or before == 0)):
        replicas = max(1, replicas)
    return _with_replicas(deployment, rules.within(replicas))


def with_autoscaled_replicas(cluster: ClusterState) -> ClusterState:
    """Applies the autoscaler's counts to a copy of each spec, so that no GitOps tool sees drift."""
    return replace(
        cluster, deployments={name: _scaled(one, cluster) for name, one in cluster.deployments.items()}
    )


def awake_for_new_pod(
    deployment: ModelDeployment, desired: DesiredPod | ReadyCondition, cluster: ClusterState
) -> ModelDeployment:
    """Wakes a sleeping model whose pod, adapters or checks changed, so that status has the result."""
    rules, status = deployment.spec.autoscaling, deployment.status
    if rules is None or deployment.spec.replicas or status is None:
        return deployment
    if isinstance(desired, DesiredPod) and has_open_runs(desired, cluster):
        return _with_replicas(deployment, 1)
    is_same_pod = isinstance(desired, DesiredPod) and desired.pod.workload == status.workload
    if is_same_pod or status.observed_generation == deployment.metadata.generation:
        return deployment
    return _with_replicas(deployment, 1)
