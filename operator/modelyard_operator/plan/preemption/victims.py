"""Chooses which models to preempt for a model whose pod no node has capacity for."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from modelyard_common.nodes import Node
from modelyard_operator.observed.pods import Pod
from modelyard_operator.observed.resources import CLAIMED_GPUS
from modelyard_operator.observed.sharing import SharingState, Wait
from modelyard_operator.plan.preemption.candidates import Candidate, candidates_of, waiting_candidates
from modelyard_operator.plan.scheduling import lacking_resources
from modelyard_operator.settings import Settings

MOST_NAMED = 5
STRANGER = "a model of another namespace"
UNVERIFIED = "it was called only with keys that none of its pods has had"
ELSEWHERE = "idle models of other namespaces give way only with the chart's preemption.acrossNamespaces"


@dataclass(frozen=True)
class Decision:
    waiter: Candidate
    wait: Wait
    victims: Sequence[Candidate] = ()


def fewest(
    missing: Counter[str], held: Callable[[Candidate], Counter[str]], candidates: Sequence[Candidate]
) -> list[Candidate]:
    """The candidates to preempt to free `missing`: the longest idle first, and none that is not needed.

    Returns an empty list if all of them together would not free enough.
    """

    def suffice(leaving: Sequence[Candidate]) -> bool:
        return not missing - sum(map(held, leaving), Counter())

    chosen = sorted(candidates, key=lambda one: -one.idle_seconds)
    if not suffice(chosen):
        return []
    for spared in chosen[::-1]:
        if suffice(rest := [one for one in chosen if one is not spared]):
            chosen = rest
    return chosen


def objection(waiter: Candidate, other: Candidate, settings: Settings) -> str | None:
    """Why `other` may not be preempted for `waiter`, or None if it may."""
    is_neighbor = other.namespace == waiter.namespace
    if not (is_neighbor or settings.preempts_across_namespaces):
        return ELSEWHERE
    if waiter.is_unverified:
        return UNVERIFIED
    name = other.deployments[0].metadata.name if is_neighbor else STRANGER
    if other.priority > waiter.priority:
        return f"{name} has a higher autoscaling.priority"
    return None if other.is_idle else f"{name} is in use"


def blockers(waiter: Candidate, others: Iterable[Candidate], settings: Settings) -> str | None:
    """Says why `others`, which would free enough capacity, are not preempted."""
    objections = sorted(set(filter(None, (objection(waiter, one, settings) for one in others))))
    return "; ".join(objections[:MOST_NAMED]) or None


class _Ledger:
    """Tracks each node's capacity once terminating pods are gone, less what earlier waiters will take."""

    def __init__(self, state: SharingState, candidates: list[Candidate], settings: Settings) -> None:
        self._state, self._settings = state, settings
        self._preemptible, self._vacated = defaultdict[str, list[Candidate]](list), set(state.vacated_nodes)
        self._free = {node.name: self._allocatable(node) for node in state.nodes}
        for name, requests in state.foreign_requests.items():
            self._free.get(name, Counter()).subtract(requests or {})
        for _, pod in state.pods:
            if pod.node in self._free and not pod.ended:
                if pod.id.terminating:
                    self._vacated.add(pod.node)
                else:
                    self._free[pod.node].subtract(pod.requests)
        for candidate in (one for one in candidates if one.can_sleep):
            for name in {pod.node for pod in candidate.pods if pod.node}:
                self._preemptible[name].append(candidate)
            if candidate.is_going_to_sleep:
                self._release(candidate)

    def _allocatable(self, node: Node) -> Counter[str]:
        claimable = sum(one.devices for one in self._state.device_slices if one.node == node.name)
        return Counter({"cpu": node.cpu, "memory": node.memory, CLAIMED_GPUS: claimable, **node.devices})

    def _release(self, candidate: Candidate) -> None:
        for name in self._free.keys() & {pod.node for pod in candidate.pods}:
            self._free[name].update(candidate.held_on(name))
            self._preemptible[name].remove(candidate)
            self._vacated.add(name)

    def contested_nodes(self, waiter: Candidate, pod: Pod) -> list[str]:
        return [
            one.name
            for one in waiter.nodes_for(pod)
            if self._preemptible[one.name] or one.name in self._vacated
        ]

    def _missing(self, pod: Pod, node: str) -> Counter[str] | None:
        """The resources that the pod lacks on the node. None if the node is refused for another reason."""
        free = self._free[node]
        missing = Counter(
            {name: amount - free[name] for name, amount in pod.requests.items() if amount > free[name]}
        )
        if missing or node in self._vacated:
            return missing
        # The pod fits by our count, so pods or claims that the operator cannot see hold the rest.
        unseen = lacking_resources(pod) if self._state.foreign_requests[node] is None else {CLAIMED_GPUS}
        return Counter({name: amount for name, amount in pod.requests.items() if name in unseen}) or None

    def _fewest(self, missing: Counter[str], node: str, candidates: Sequence[Candidate]) -> list[Candidate]:
        return fewest(missing, lambda one: one.held_on(node), candidates)

    def decide(self, waiter: Candidate, pod: Pod) -> Decision:
        known = (one for one in self.contested_nodes(waiter, pod) if one in self._state.foreign_requests)
        missing = {node: lack for node in known if (lack := self._missing(pod, node)) is not None}
        choices: list[tuple[str, list[Candidate]]] = []
        for node, lack in missing.items():
            willing = [
                one
                for one in self._preemptible[node]
                if one is not waiter and not objection(waiter, one, self._settings)
            ]
            if (victims := self._fewest(lack, node, willing)) or not lack:
                choices.append((node, victims))
        if not choices:
            others = (
                one for node in missing for one in self._fewest(missing[node], node, self._preemptible[node])
            )
            return Decision(waiter, Wait(blockers=blockers(waiter, others, self._settings)))
        node, victims = min(
            choices,
            key=lambda choice: (len(choice[1]), -min((one.idle_seconds for one in choice[1]), default=0)),
        )
        for victim in victims:
            self._release(victim)
        self._free[node].subtract(pod.requests)
        return Decision(waiter, Wait(capacity_is_coming=True), victims)


def contested_nodes(state: SharingState, settings: Settings) -> set[str]:
    """The nodes whose `foreign_requests` must be fetched before `plan_preemptions` runs."""
    ledger = _Ledger(state, candidates := candidates_of(state), settings)
    return {node for waiter in waiting_candidates(candidates) for node in ledger.contested_nodes(*waiter)}


def plan_preemptions(state: SharingState, settings: Settings) -> list[Decision]:
    """One decision for each workload that waits for capacity."""
    ledger = _Ledger(state, candidates := candidates_of(state), settings)
    return [ledger.decide(*waiter) for waiter in waiting_candidates(candidates)]
