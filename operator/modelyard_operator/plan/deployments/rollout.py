"""Which workload a ModelDeployment's URL leads to."""

from dataclasses import dataclass, field, replace

from modelyard import ModelDeployment
from modelyard.resources.reasons import Phase
from modelyard_common.labels import WORKLOAD
from modelyard_operator.manifests.names import service_name
from modelyard_operator.observed.children import Handover, Workload
from modelyard_operator.observed.state import ClusterState
from modelyard_operator.plan.deployments import checks
from modelyard_operator.plan.deployments.desired_pod import DesiredPod
from modelyard_operator.plan.imports.file_servers import FileServers, source_problem
from modelyard_operator.plan.result import ReadyCondition


@dataclass(frozen=True)
class Rollout:
    deployment: ModelDeployment
    desired: DesiredPod | ReadyCondition
    # The workload that the URL leads to: the wanted one, or an older one until the wanted one is ready.
    serving: str | None
    handover: Handover | None = None
    unsettled: checks.Unsettled = field(default_factory=dict)
    # Why the wanted workload may get no traffic yet, and whether it never will, and so needs no pods.
    unchecked: ReadyCondition | None = None
    is_rejected: bool = False
    # Why the wanted workload's pods cannot copy the model's files.
    no_source: ReadyCondition | None = None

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
    deployment: ModelDeployment,
    desired: DesiredPod | ReadyCondition,
    file_servers: FileServers,
    cluster: ClusterState,
) -> Rollout:
    old = routed_now(deployment, cluster)
    may_be_asked = not deployment.spec.is_paused
    if isinstance(desired, ReadyCondition):
        return Rollout(deployment, desired, old.id.name if old and may_be_asked else None)
    name, unsettled = desired.pod.workload, checks.unsettled(desired, file_servers, cluster)
    # A new workload must pass its own checks, and have the adapters that are being served.
    required = [] if old and old.id.name == name else [None, *cluster.adapters_of(old)]
    # The rollout for a first adapter is of no use until one has been imported.
    is_premature = old and not (old.takes_adapters or any(one.adapter for one in desired.runs))
    if old and (
        waiting := checks.worst(desired.unimported, desired.unimported if is_premature else required)
    ):
        return Rollout(deployment, waiting, old.id.name if may_be_asked else None)
    new = cluster.running(name)
    rollout = Rollout(
        deployment, desired, name, unsettled=unsettled, no_source=source_problem(new, file_servers, cluster)
    )
    if unchecked := checks.worst(unsettled, required):
        keeps_old = old and (old.has_served or _pods_to_take_over(deployment, old, new))
        is_rejected = checks.is_rejected(desired, required, cluster)
        serving = old.id.name if old and keeps_old else None
        return replace(rollout, serving=serving, unchecked=unchecked, is_rejected=is_rejected)
    is_early = old and (new.ready if new else 0) < _pods_to_take_over(deployment, old, new)
    return replace(rollout, serving=old.id.name) if old and is_early else rollout
