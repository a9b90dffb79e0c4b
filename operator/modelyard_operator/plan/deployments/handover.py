"""A rollout with no spare GPU: the old workload scales down step by step, and back up on a failure."""

import math
from dataclasses import dataclass
from datetime import timedelta

from modelyard.resources.reasons import Phase, Reason
from modelyard_common.launch import Failure
from modelyard_operator.observed.children import Handover, Workload
from modelyard_operator.observed.pods import Pod
from modelyard_operator.observed.state import ClusterState
from modelyard_operator.plan.deployments.workers import is_whole
from modelyard_operator.plan.diagnosis import diagnose
from modelyard_operator.plan.refusals import refusal
from modelyard_operator.plan.requests import ResourceRequest
from modelyard_operator.plan.result import Plan, ReadyCondition, StepResult
from modelyard_operator.plan.scheduling import NO_DEVICE, held_by_volume, scheduler_says
from modelyard_operator.settings import Settings


@dataclass(frozen=True)
class HandoverPlanner:
    old: Workload
    new: Workload
    request: ResourceRequest
    cluster: ClusterState
    settings: Settings
    # Until the new workload has passed its checks, its ready pods count as starting.
    is_unchecked: bool
    may_copy: bool

    @property
    def _resource(self) -> str:
        return self.request.needs.gpu_resource or self.settings.gpu_resource

    def _gpus(self, pod: Pod) -> int:
        """How many GPUs the pod holds of the kind that the new workload asks for."""
        if self.request.needs.resource_claim:
            return int(bool(pod.vram))
        return pod.claimed_gpus if self.request.needs.device_class else int(pod.limits.get(self._resource, 0))

    def _placed(self, workload: Workload, *, also_leaving: bool = False) -> list[Pod]:
        return [
            pod
            for pod in self.cluster.ranks_of(workload, also_leaving=also_leaving)
            if pod.node and not pod.ended
        ]

    @property
    def _full_node(self) -> str | None:
        """The node on which a new pod runs, and gets no room on the GPU that it shares."""
        wait = self.cluster.waits.get((self.cluster.namespace, self.new.id.name))
        return wait.node if wait and not wait.capacity_is_coming else None

    def _is_starting(self) -> bool:
        if self._full_node:
            return False
        leaders = self.cluster.pods_of(self.new)
        return any(
            (self.is_unchecked or not pod.ready) and is_whole(self.new, pod, self.cluster) for pod in leaders
        )

    def _in_the_way(self) -> Pod | None:
        """An old pod that holds what the new workload lacks, on a node that the new workload could use."""
        resource, refused = self._resource, self.new.refusal or ""
        # A terminating pod is about to free a GPU anyway.
        if self._is_starting() or any(pod.id.terminating and self._gpus(pod) for pod in self.cluster.pods):
            return None
        if node := self._full_node:
            return next((pod for pod in self._placed(self.old) if pod.node == node and pod.vram), None)
        ranks = self.cluster.ranks_of(self.new)
        # Another node has room, and is about to get a pod that copies the files.
        if self.may_copy and any(map(held_by_volume, ranks)):
            return None
        said = " ".join(map(scheduler_says, ranks))
        lacks_gpu = (
            f"Insufficient {resource}" in said
            or NO_DEVICE in said
            or ("exceeded quota" in refused and resource in refused)
        )
        # An old workload with no ready pod gives up any resource, not only GPUs.
        lacks_anything = "Insufficient" in said and not self.old.ready
        blocking = [
            pod for pod in self._placed(self.old) if lacks_anything or (lacks_gpu and self._gpus(pod))
        ]
        usable = {
            node.name
            for node in self.cluster.nodes
            if node.admits(self.request.pod, self.request.needs, self.settings.gpu_resource)
        }
        return next((pod for pod in blocking if pod.node in usable), None)

    def _step(self, blocker: Pod, before: Handover | None) -> Handover:
        replicas = before.keeps if before else min(self.old.wanted, self.request.deployment.spec.replicas)
        wanted, held = self.request.needs.gpus * self.new.nodes, max(1, self._gpus(blocker)) * self.old.nodes
        given = max(1, math.ceil(wanted / held))
        return Handover(keeps=max(0, replicas - given), ready=self.new.ready, since=self.cluster.now)

    def _failure(self, handover: Handover) -> StepResult[ReadyCondition | None]:
        now, settings = self.cluster.now, self.settings
        problem = diagnose(self.cluster.ranks_of(self.new), self.request.needs, self.cluster, settings)
        if problem and problem.reason.phase is Phase.FAILED:
            return problem, Plan()
        deadlines = [handover.since + timedelta(seconds=settings.handover_seconds)]
        if now >= deadlines[0]:
            return ReadyCondition.with_fix(Reason.ROLLOUT_TIMED_OUT), Plan()
        # The old pods have gone, but another pod took the GPU, or something else was missing too.
        if handover.cleared and not self._is_starting():
            deadlines.append(handover.cleared + timedelta(seconds=settings.scheduling_seconds))
            if now >= deadlines[1] and (cause := problem or (self.new.refusal and refusal(self.new.refusal))):
                return cause, Plan()
        return None, Plan(deadlines=deadlines)

    def advance(self) -> StepResult[Handover | None]:
        handover = self.new.handover
        if handover and handover.failure:
            return handover, Plan()
        if (handover is None or self.new.ready > handover.ready) and (blocker := self._in_the_way()):
            return self._step(blocker, handover), Plan()
        if handover is None:
            return None, Plan()
        failed, waiting = self._failure(handover) if self.new.ready <= handover.ready else (None, Plan())
        if failed:
            failure = Failure(reason=failed.reason, message=failed.message)
            return handover.model_copy(update={"failure": failure}), waiting
        if (
            not handover.cleared
            and len(self._placed(self.old, also_leaving=True)) <= handover.keeps * self.old.nodes
        ):
            return handover.model_copy(update={"cleared": self.cluster.now}), waiting
        return handover, waiting
