"""Which workload a ModelDeployment's URL leads to."""

from dataclasses import dataclass

from modelyard import ModelDeployment
from modelyard.labels import WORKLOAD
from modelyard.resources.reasons import Phase
from modelyard_operator.manifests.names import service_name
from modelyard_operator.observed.children import Handover, Workload
from modelyard_operator.observed.world import World
from modelyard_operator.plan.outcome import Verdict
from modelyard_operator.plan.targets import Target


@dataclass(frozen=True)
class Route:
    deployment: ModelDeployment
    target: Target | Verdict
    # The workload that the URL leads to: the target's, or an older one until that is ready.
    serving: str | None
    handover: Handover | None = None

    @property
    def wanted(self) -> str | None:
        return self.target.pod.workload if isinstance(self.target, Target) else None

    @property
    def held(self) -> str | None:
        return self.serving if self.serving != self.wanted else None


def _pods_to_take_over(deployment: ModelDeployment, old: Workload, new: Workload | None) -> int:
    status = deployment.status
    was_stopped = status is not None and (status.phase is Phase.STOPPED or status.desired_replicas == 0)
    # One that has no ready pod just now is still the way back.
    worth_keeping = (old.has_served and not was_stopped) or (new is not None and new.handover is not None)
    return min(deployment.spec.replicas, max(old.ready, int(worth_keeping)))


def routed_now(deployment: ModelDeployment, world: World) -> Workload | None:
    service = world.services.get(service_name(deployment.metadata.name))
    return world.running(service.id.labels.get(WORKLOAD) if service else None) or world.running(
        deployment.status.workload if deployment.status else None
    )


def route(deployment: ModelDeployment, target: Target | Verdict, world: World) -> Route:
    old = routed_now(deployment, world)
    if isinstance(target, Verdict):
        may_be_asked = deployment.spec.replicas or deployment.spec.autoscaling
        return Route(deployment, target, old.id.name if old and may_be_asked else None)
    new = world.running(target.pod.workload)
    if old and (new.ready if new else 0) < _pods_to_take_over(deployment, old, new):
        return Route(deployment, target, old.id.name)
    return Route(deployment, target, target.pod.workload)
