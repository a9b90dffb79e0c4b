"""Which workload a ModelDeployment's URL leads to."""

from dataclasses import dataclass

from modelyard import ModelDeployment
from modelyard.resources.reasons import Phase
from modelyard_common.labels import WORKLOAD
from modelyard_operator.manifests.names import service_name
from modelyard_operator.observed.children import Handover, Workload
from modelyard_operator.observed.state import ClusterState
from modelyard_operator.plan.deployments.desired_pod import DesiredPod
from modelyard_operator.plan.result import ReadyCondition


@dataclass(frozen=True)
class Rollout:
    deployment: ModelDeployment
    desired: DesiredPod | ReadyCondition
    # The workload that the URL leads to: the wanted one, or an older one until the wanted one is ready.
    serving: str | None
    handover: Handover | None = None

    @property
    def wanted(self) -> str | None:
        """The workload of the current spec."""
        return self.desired.pod.workload if isinstance(self.desired, DesiredPod) else None

    @property
    def previous(self) -> str | None:
        """The older workload that serves until the wanted one is ready."""
        return self.serving if self.serving != self.wanted else None


def _pods_to_take_over(deployment: ModelDeployment, old: Workload, new: Workload | None) -> int:
    status = deployment.status
    was_stopped = status is not None and (status.phase is Phase.STOPPED or status.desired_replicas == 0)
    # An old workload that has served is kept for a rollback, even if none of its pods is ready right now.
    worth_keeping = (old.has_served and not was_stopped) or (new is not None and new.handover is not None)
    return min(deployment.spec.replicas, max(old.ready, int(worth_keeping)))


def selected_workload(deployment: ModelDeployment, cluster: ClusterState) -> Workload | None:
    """The workload whose pods the deployment's Service selects."""
    service = cluster.services.get(service_name(deployment.metadata.name))
    return cluster.running(service.id.labels.get(WORKLOAD) if service else None)


def routed_now(deployment: ModelDeployment, cluster: ClusterState) -> Workload | None:
    """The workload that the Service selects, or else the one in status, as when the Service was deleted."""
    reported = deployment.status.workload if deployment.status else None
    return selected_workload(deployment, cluster) or cluster.running(reported)


def rollout_of(
    deployment: ModelDeployment, desired: DesiredPod | ReadyCondition, cluster: ClusterState
) -> Rollout:
    old = routed_now(deployment, cluster)
    if isinstance(desired, ReadyCondition):
        may_be_asked = deployment.spec.replicas or deployment.spec.autoscaling
        return Rollout(deployment, desired, old.id.name if old and may_be_asked else None)
    new = cluster.running(desired.pod.workload)
    if old and (new.ready if new else 0) < _pods_to_take_over(deployment, old, new):
        return Rollout(deployment, desired, old.id.name)
    return Rollout(deployment, desired, desired.pod.workload)
