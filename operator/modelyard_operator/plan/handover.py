"""A rollout with no GPU to spare: the old workload gives way step by step, and comes back on a failure."""

import math
from dataclasses import dataclass
from datetime import timedelta

from modelyard.launch import Failure
from modelyard.resources.reasons import Phase, Reason
from modelyard_operator.observed.children import Handover, Workload
from modelyard_operator.observed.pods import Pod
from modelyard_operator.observed.world import World
from modelyard_operator.plan.demands import Demand
from modelyard_operator.plan.diagnosis import diagnose, refusal
from modelyard_operator.plan.outcome import Plan, Verdict
from modelyard_operator.plan.scheduling import scheduler_says
from modelyard_operator.settings import Settings


@dataclass(frozen=True)
class Rollout:
    old: Workload
    new: Workload
    demand: Demand
    world: World
    settings: Settings

    def _gpus(self, pod: Pod) -> int:
        return int(pod.limits.get(self.settings.gpu_resource, 0))

    def _placed(self, workload: Workload, *, also_leaving: bool = False) -> list[Pod]:
        return [
            pod
            for pod in self.world.pods_of(workload, also_leaving=also_leaving)
            if pod.node and not pod.ended
        ]

    def _is_starting(self) -> bool:
        return not all(pod.ready for pod in self._placed(self.new))

    def _in_the_way(self) -> Pod | None:
        """An old pod that has what the new one waits for, on a node that the new one could use."""
        resource, refused = self.settings.gpu_resource, self.new.refusal or ""
        # Whoever is leaving frees a GPU anyway.
        if self._is_starting() or any(pod.id.terminating and self._gpus(pod) for pod in self.world.pods):
            return None
        said = " ".join(map(scheduler_says, self.world.pods_of(self.new)))
        lacks_gpu = f"Insufficient {resource}" in said or (
            "exceeded quota" in refused and resource in refused
        )
        # One that does not serve gives up anything.
        lacks_anything = "Insufficient" in said and not self.old.ready
        blocking = [
            pod for pod in self._placed(self.old) if lacks_anything or (lacks_gpu and self._gpus(pod))
        ]
        usable = {
            node.name
            for node in self.world.nodes
            if node.admits(self.demand.pod, self.demand.needs, resource)
        }
        return next((pod for pod in blocking if pod.node in usable), None)

    def _step(self, blocker: Pod, before: Handover | None) -> Handover:
        replicas = before.keeps if before else min(self.old.wanted, self.demand.deployment.spec.replicas)
        given = max(1, math.ceil(self.demand.needs.gpus / max(1, self._gpus(blocker))))
        return Handover(keeps=max(0, replicas - given), ready=self.new.ready, since=self.world.now)

    def _failure(self, handover: Handover, outcome: Plan) -> Verdict | None:
        now, settings = self.world.now, self.settings
        problem = diagnose(self.world.pods_of(self.new), self.demand.needs, self.world, settings)
        if problem and problem.reason.phase is Phase.FAILED:
            return problem
        if outcome.has_passed(handover.since + timedelta(seconds=settings.handover_seconds), now):
            return Verdict.with_fix(Reason.ROLLOUT_TIMED_OUT)
        # Someone else took the GPU, or it was not all that was missing.
        patience = timedelta(seconds=settings.scheduling_seconds)
        if (
            handover.cleared
            and not self._is_starting()
            and outcome.has_passed(handover.cleared + patience, now)
        ):
            return problem or (refusal(self.new.refusal) if self.new.refusal else None)
        return None

    def advance(self, outcome: Plan) -> Handover | None:
        handover = self.new.handover
        if handover and handover.failure:
            return handover
        if (handover is None or self.new.ready > handover.ready) and (blocker := self._in_the_way()):
            return self._step(blocker, handover)
        if handover is None:
            return None
        if self.new.ready <= handover.ready and (failed := self._failure(handover, outcome)):
            return handover.model_copy(
                update={"failure": Failure(reason=failed.reason, message=failed.message)}
            )
        if not handover.cleared and len(self._placed(self.old, also_leaving=True)) <= handover.keeps:
            return handover.model_copy(update={"cleared": self.world.now})
        return handover
