"""The account of each node and its shared GPUs: which waiting pod gets room, and who gives way for it."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable
from functools import cache

from modelyard_common.nodes import Node
from modelyard_operator.observed.pods import Pod
from modelyard_operator.observed.resources import CLAIMED_GPUS
from modelyard_operator.observed.sharing import SharingState, Wait
from modelyard_operator.plan.preemption.candidates import Candidate, candidates_of, waiting_candidates
from modelyard_operator.plan.preemption.holdings import Holdings
from modelyard_operator.plan.preemption.quotas import plan_quota_preemptions
from modelyard_operator.plan.preemption.victims import Contest, Decision, Victims, blockers
from modelyard_operator.plan.scheduling import lacking_resources
from modelyard_operator.settings import Settings

# How long a running pod waits, beyond any promised wait, before its status says why.
LATE_SECONDS = 2


def _lack(wanted: Counter[str], free: Counter[str]) -> Counter[str]:
    return Counter({name: amount - free[name] for name, amount in wanted.items() if amount > free[name]})


class _Ledger:
    """Tracks each node's capacity once leaving pods are gone, less what earlier waiters will take."""

    def __init__(self, state: SharingState, candidates: list[Candidate], settings: Settings) -> None:
        self._state, self._settings, self._holdings = state, settings, Holdings(state)
        self._preemptible, self._vacated = defaultdict[str, list[Candidate]](list), set(state.vacated_nodes)
        self._free = {node.name: self._allocatable(node) for node in state.nodes}
        # The part of `_free` that is still in use, and what each pod will hold, by its uid.
        self._leaving, self._held = defaultdict[str, Counter[str]](Counter), dict[str, Counter[str]]()
        for name, requests in state.foreign_requests.items():
            self._free.get(name, Counter()).subtract(requests or {})
        for _, pod in state.pods:
            if pod.node in self._free and not pod.ended:
                self._held[pod.id.uid] = held = self._holdings.now(pod)
                self._free[pod.node].subtract(held)
                self._shrink(pod, self._holdings.soon(pod))
                if pod.id.terminating or pod.requests - held:
                    self._vacated.add(pod.node)
        for candidate in (one for one in candidates if one.can_sleep):
            for name in {pod.node for pod in candidate.pods if pod.node}:
                self._preemptible[name].append(candidate)
            if candidate.is_going_to_sleep:
                self._release(candidate)

    def _allocatable(self, node: Node) -> Counter[str]:
        claimable = sum(one.devices for one in self._state.device_slices if one.node == node.name)
        memory = self._state.memory_ceilings.get(node.name, node.memory)
        own = {"cpu": node.cpu, "memory": memory, CLAIMED_GPUS: claimable}
        return Counter(own | node.devices | self._holdings.gpus[node.name])

    def _shrink(self, pod: Pod, to: Counter[str]) -> None:
        if pod.node in self._free and (freed := self._held[pod.id.uid] - to):
            self._held[pod.id.uid] = self._held[pod.id.uid] - freed
            self._free[pod.node].update(freed)
            self._leaving[pod.node].update(freed)
            self._vacated.add(pod.node)

    def _release(self, candidate: Candidate) -> None:
        for pod in candidate.pods:
            self._shrink(pod, Counter())
        for name in {pod.node for pod in candidate.pods if pod.node}:
            self._preemptible[name].remove(candidate)

    def contested_nodes(self, waiter: Candidate, pod: Pod) -> list[str]:
        return [
            one.name
            for one in waiter.nodes_for(pod)
            if self._preemptible[one.name] or one.name in self._vacated
        ]

    def _contest(self, waiter: Candidate, pod: Pod, node: str, missing: Counter[str]) -> Contest:
        def on_node(amount: Callable[[Pod], Counter[str]]) -> Callable[[Candidate], Counter[str]]:
            return cache(lambda one: sum((amount(own) for own in one.pods if own.node == node), Counter()))

        return Contest(
            waiter,
            waiter.waited_seconds(pod) >= waiter.max_wait_seconds,
            missing,
            [] if waiter.is_extra(pod) else [one for one in self._preemptible[node] if one is not waiter],
            on_node(lambda own: self._held[own.id.uid]),
            on_node(self._holdings.on_standby),
            self._settings,
        )

    def _give_way(self, victims: Victims, node: str) -> None:
        for victim in victims.to_zero:
            self._release(victim)
        for pod in (pod for one in victims.to_standby for pod in one.pods if pod.node == node):
            self._shrink(pod, self._holdings.on_standby(pod))

    def _missing(self, pod: Pod, node: str) -> Counter[str] | None:
        """The resources that the pod lacks on the node. None if the node is refused for another reason."""
        if (missing := _lack(pod.requests, self._free[node])) or node in self._vacated:
            return missing
        # The pod fits by our count, so pods or claims that the operator cannot see hold the rest.
        unseen = lacking_resources(pod) if self._state.foreign_requests[node] is None else {CLAIMED_GPUS}
        # Standby costs little, so those models give way one at a time until the pod fits.
        has_standby = any(one.has_standby for one in self._preemptible[node])
        lacking = (one for one in pod.requests.items() if one[0] in unseen)
        return Counter({name: 1 if has_standby else amount for name, amount in lacking}) or None

    def place(self, waiter: Candidate, pod: Pod) -> Decision:
        known = (one for one in self.contested_nodes(waiter, pod) if one in self._state.foreign_requests)
        missing = {node: lack for node in known if (lack := self._missing(pod, node)) is not None}
        contests = {node: self._contest(waiter, pod, node, lack) for node, lack in missing.items()}
        chosen = ((node, contest.victims()) for node, contest in contests.items())
        if not (choices := [(node, victims) for node, victims in chosen if victims or not missing[node]]):
            return Decision(waiter, Wait(blockers=blockers(contests.values())))
        node, victims = min(choices, key=lambda choice: _harm(choice[1]))
        self._give_way(victims, node)
        self._free[node].subtract(pod.requests)
        return Decision(waiter, Wait(capacity_is_coming=True), victims, node)

    def wake(self, waiter: Candidate, pod: Pod) -> Decision:
        if (node := pod.node or "") not in self._free:
            return Decision(waiter, Wait(capacity_is_coming=True))
        free, growth = self._free[node], self._holdings.awake(pod) - self._holdings.now(pod)
        contest = self._contest(waiter, pod, node, _lack(growth, free))
        victims = contest.victims()
        if contest.missing and not victims:
            promised = waiter.max_wait_seconds if pod.ready and waiter.max_wait_seconds < math.inf else 0
            is_late = waiter.waited_seconds(pod) > promised + LATE_SECONDS
            return Decision(waiter, Wait(blockers=blockers([contest]), node=node, is_late=is_late))
        self._give_way(victims, node)
        free.subtract(growth)
        self._held[pod.id.uid] = self._held[pod.id.uid] + growth
        has_room = not victims and all(free[name] >= self._leaving[node][name] for name in growth)
        return Decision(waiter, Wait(capacity_is_coming=True), victims, node, pod if has_room else None)


def _harm(victims: Victims) -> tuple[float, ...]:
    """Fewer victims are better, and then those that have been idle for longer."""
    return len(victims), -min((one.idle_seconds for one in victims), default=0)


def _is_ahead(other: Candidate, waiter: Candidate, pod: Pod) -> bool:
    """Whether `other` has a pod in the same namespace whose turn comes first."""
    return other.namespace == waiter.namespace and any(
        other.place_in_line(one) < waiter.place_in_line(pod) for one in other.pods
    )


def contested_nodes(state: SharingState, settings: Settings) -> set[str]:
    """The nodes whose `foreign_requests` must be fetched before `plan_preemptions` runs."""
    ledger = _Ledger(state, candidates := candidates_of(state), settings)
    return {node for waiter in waiting_candidates(candidates) for node in ledger.contested_nodes(*waiter)}


def plan_preemptions(state: SharingState, settings: Settings) -> list[Decision]:
    """One decision for each pod that waits for capacity, and then those about quotas."""
    ledger = _Ledger(state, candidates := candidates_of(state), settings)
    of_quotas, decisions = plan_quota_preemptions(state, candidates, settings), []
    # Those for whom a quota is being freed. The model that has paused for one would take it back at once.
    expecting = {
        (one.waiter.namespace, one.waiter.workload): one.waiter
        for one in of_quotas
        if one.wait.capacity_is_coming
    }
    for waiter, pod in waiting_candidates(candidates):
        if pod.node and any(_is_ahead(one, waiter, pod) for one in expecting.values()):
            decisions.append(Decision(waiter, Wait(capacity_is_coming=True)))
            continue
        decisions.append(decision := (ledger.wake if pod.node else ledger.place)(waiter, pod))
        if not decision.wait.capacity_is_coming:
            expecting.pop((waiter.namespace, waiter.workload), None)
    return decisions + of_quotas
