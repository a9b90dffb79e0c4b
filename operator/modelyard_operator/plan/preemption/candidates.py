"""A workload as model preemption sees it: its deployments, what it holds, and what it waits for."""

import math
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import datetime

from modelyard import ModelDeployment
from modelyard.resources.model_deployment import ModelDeploymentStatus
from modelyard.resources.reasons import Phase
from modelyard.resources.settings import Needs
from modelyard_common.labels import CLAIM, WORKER_OF, WORKLOAD
from modelyard_common.nodes import Node
from modelyard_operator.observed.pods import Pod
from modelyard_operator.observed.sharing import SharingState
from modelyard_operator.observed.standby import PodStandby
from modelyard_operator.plan.scheduling import lacks_capacity

# A shorter idle time may be just a caller's pause between two requests.
LEAST_IDLE_SECONDS = 4
MAX_WAIT_SECONDS = 30
NO_NEEDS = Needs(gpus=0, memory="0", cpu="0")


def _can_sleep(deployment: ModelDeployment) -> bool:
    return bool(deployment.spec.can_sleep and deployment.status and deployment.status.gateway_url)


def _has_key_hashes(deployment: ModelDeployment) -> bool:
    """Without key hashes, as with a 0.2.0 pod, a valid key is unverified too and could never preempt."""
    gateway = deployment.status.gateway if deployment.status else None
    return gateway is not None and gateway.key_hashes is not None


def _is_settled(deployment: ModelDeployment) -> bool:
    """Whether the deployment serves its current spec or has failed to, with no rollout in progress."""
    status = deployment.status
    if status is None or status.observed_generation != deployment.metadata.generation or status.rollout:
        return False
    if status.fails_alone:
        return status.phase is not Phase.STARTING
    return status.phase is Phase.READY or (status.phase is Phase.FAILED and not status.ready_replicas)


@dataclass(eq=False)
class Candidate:
    """One workload. Deployments with the same config share it, and so are preempted only together."""

    namespace: str
    workload: str
    state: SharingState
    deployments: list[ModelDeployment] = field(default_factory=list)
    # The workload's pods that have not ended and are not terminating.
    pods: list[Pod] = field(default_factory=list)
    # The running pods that wait for room to load or to wake, terminating ones too.
    waking: list[Pod] = field(default_factory=list)

    @property
    def uids(self) -> list[str]:
        return [one.metadata.uid or "" for one in self.deployments]

    @property
    def priority(self) -> int:
        return max(
            one.spec.autoscaling.priority or 0 if one.spec.autoscaling else 0 for one in self.deployments
        )

    @property
    def can_sleep(self) -> bool:
        return self.state.has_gateway and all(map(_can_sleep, self.deployments))

    @property
    def is_going_to_sleep(self) -> bool:
        replicas = self.state.replicas
        return self.can_sleep and self.is_settled and all(replicas.get(uid) == 0 for uid in self.uids)

    @property
    def _standby(self) -> list[PodStandby]:
        return list(filter(None, (self.state.standby.get(pod.id.uid) for pod in self.pods)))

    @property
    def _loaded(self) -> list[PodStandby]:
        return [one for one in self._standby if one.report.can_sleep is not None]

    @property
    def has_standby(self) -> bool:
        """Whether it gives way by going on standby, and not by scaling to zero."""
        is_refused = (self.namespace, self.workload) in self.state.resize_refusals
        return not is_refused and bool(self._loaded) and all(one.report.can_sleep for one in self._loaded)

    @property
    def max_wait_seconds(self) -> float:
        default = (
            MAX_WAIT_SECONDS if any(pod.standby and pod.standby.sleeps for pod in self.pods) else math.inf
        )
        rules = (one.spec.autoscaling for one in self.deployments)
        return min((one and one.max_wait_seconds) or default for one in rules)

    def waited_seconds(self, pod: Pod) -> float:
        if own := self.state.standby.get(pod.id.uid):
            return own.waited_seconds(self.state.now)
        return (
            (self.state.date - datetime.fromisoformat(pod.created)).total_seconds() if self.state.date else 0
        )

    def place_in_line(self, pod: Pod) -> tuple[int, float, str]:
        """Lower for the pod that gets capacity sooner: by priority, then the longest wait."""
        return -self.priority, -self.waited_seconds(pod), pod.created

    @property
    def is_growing(self) -> bool:
        return any(one.report.waited_seconds is not None for one in self._standby)

    @property
    def is_settled(self) -> bool:
        return all(map(_is_settled, self.deployments))

    @property
    def has_had_its_turn(self) -> bool:
        return all(one.has_had_its_turn(self.state.now) for one in self._loaded if one.is_awake)

    @property
    def is_unverified(self) -> bool:
        """Whether all of its awake deployments were woken only by requests with unverified API keys."""
        awake = [one for one in self.deployments if self.state.replicas.get(one.metadata.uid or "") != 0]
        return bool(awake) and all(
            one.metadata.uid in self.state.unverified and _has_key_hashes(one) for one in awake
        )

    @property
    def idle_seconds(self) -> float:
        if self.has_standby:
            return min(one.idle_seconds(self.state.now) for one in self._loaded)
        return min(self.state.idle_seconds.get(uid, 0) for uid in self.uids)

    @property
    def is_idle(self) -> bool:
        """A pod with standby judges by itself, from how long it takes to wake."""
        is_unused = self.idle_seconds > 0 if self.has_standby else self.idle_seconds >= LEAST_IDLE_SECONDS
        return is_unused and self.is_settled

    @property
    def waiting_pod(self) -> Pod | None:
        """The oldest pod that no node has capacity for. None if a whole replica is already scheduled."""
        statuses = [one.status for one in self.deployments if one.status]
        ranks = max((one.requirements and one.requirements.nodes_per_replica) or 1 for one in statuses)
        # In a rollout, only the serving workload may preempt others. It then hands over to the new one.
        is_rolling_out = all(one.workload != self.workload for one in statuses)
        if sum(pod.node is not None for pod in self.pods) >= ranks or is_rolling_out:
            return None
        return min(
            filter(lacks_capacity, self.pods), key=lambda pod: (pod.created, pod.id.name), default=None
        )

    def is_extra(self, pod: Pod) -> bool:
        """Whether it is a further replica that has yet to load."""
        return not pod.ready and any(one.ready for one in self.pods)

    def nodes_for(self, pod: Pod) -> list[Node]:
        """The nodes that the pod's scheduling rules and volumes allow."""
        if pod.node:
            return [node for node in self.state.nodes if node.name == pod.node]
        claim, volumes = (
            pod.id.labels.get(CLAIM),
            () if pod.copies else self.state.volume_nodes.get((self.namespace, self.workload), ()),
        )
        joined = {
            other.node
            for namespace, other in (self.state.pods if claim else ())
            if namespace == self.namespace
            and other.id.labels.get(CLAIM) == claim
            and other.node
            and not other.ended
        }
        return [
            node
            for node in self.state.nodes
            if pod.placement is not None
            and node.admits(pod.placement, NO_NEEDS, "")
            and (not joined or node.name in joined)
            and all(map(node.matches, volumes))
        ]


def candidates_of(state: SharingState) -> list[Candidate]:
    pods, waking, candidates = defaultdict(list), defaultdict(list), dict[tuple[str, str], Candidate]()
    for namespace, pod in state.pods:
        owner = namespace, pod.id.labels.get(WORKER_OF) or pod.id.labels.get(WORKLOAD)
        if not (pod.ended or pod.id.terminating):
            pods[owner].append(pod)
        if (own := state.standby.get(pod.id.uid)) and own.wants_room:
            waking[owner].append(pod)
    for deployment in state.deployments:
        namespace, status = deployment.metadata.namespace or "", deployment.status or ModelDeploymentStatus()
        for workload in filter(None, (status.workload, status.rollout.workload if status.rollout else None)):
            key = namespace, workload
            candidates.setdefault(
                key, Candidate(*key, state, pods=pods[key], waking=waking[key])
            ).deployments.append(deployment)
    return [candidates[key] for key in sorted(candidates)]


def waiting_candidates(candidates: list[Candidate]) -> list[tuple[Candidate, Pod]]:
    """The waiting workloads in the order in which they get capacity."""
    waiting = [(one, pod) for one in candidates if (pod := one.waiting_pod) and not one.is_going_to_sleep]
    waiting += ((one, pod) for one in candidates for pod in one.waking)
    return sorted(waiting, key=lambda pair: pair[0].place_in_line(pair[1]))
