"""The rule for which models give way to one that waits, and how."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from modelyard_operator.observed.pods import Pod
from modelyard_operator.observed.sharing import Wait
from modelyard_operator.plan.preemption.candidates import Candidate
from modelyard_operator.settings import Settings

MOST_NAMED = 5
STRANGER = "a model of another namespace"
UNVERIFIED = "it was called only with keys that none of its pods has had"
ELSEWHERE = "idle models of other namespaces give way only with the chart's preemption.acrossNamespaces"

# What a candidate has of the scarce resources.
Amount = Callable[[Candidate], Counter[str]]


@dataclass(frozen=True)
class Victims:
    to_zero: Sequence[Candidate] = ()
    to_standby: Sequence[Candidate] = ()

    def __iter__(self) -> Iterator[Candidate]:
        return iter((*self.to_zero, *self.to_standby))

    def __len__(self) -> int:
        return len(self.to_zero) + len(self.to_standby)


@dataclass(frozen=True)
class Decision:
    waiter: Candidate
    wait: Wait
    victims: Victims = Victims()
    # The node on which victims go on standby. None for all of their pods.
    node: str | None = None
    # The waiter's running pod, if it has its room now.
    wakes: Pod | None = None


def fewest(missing: Counter[str], held: Amount, candidates: Sequence[Candidate]) -> list[Candidate]:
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


@dataclass(frozen=True)
class Contest:
    """One waiter, and the models that hold what it lacks."""

    waiter: Candidate
    is_overdue: bool
    missing: Counter[str]
    others: Sequence[Candidate]
    held: Amount
    # What each would hold on standby.
    on_standby: Amount
    settings: Settings

    def _kept(self, one: Candidate) -> Counter[str]:
        return self.on_standby(one) & self.held(one) if one.has_standby else Counter()

    def _freed(self, one: Candidate) -> Counter[str]:
        return self.held(one) - self._kept(one)

    def _name(self, other: Candidate) -> str:
        return other.deployments[0].metadata.name if other.namespace == self.waiter.namespace else STRANGER

    def _refusal(self, other: Candidate) -> str | None:
        """Why waiting longer would not make `other` give way."""
        if other.namespace != self.waiter.namespace and not self.settings.preempts_across_namespaces:
            return ELSEWHERE
        if self.waiter.is_unverified:
            return UNVERIFIED
        if other.priority > self.waiter.priority:
            return f"{self._name(other)} has a higher autoscaling.priority"
        if other.is_idle:
            return None
        if self.waiter.max_wait_seconds == math.inf:
            return f"{self._name(other)} is in use"
        if not self.waiter.can_sleep:
            return f"{self._name(other)} is in use, and pauses only for a model with minReplicas: 0"
        if other.is_settled and not other.has_standby:
            return f"{self._name(other)} is in use, and has no standby to pause in"
        return None

    def _objection(self, other: Candidate) -> str | None:
        """Why `other` does not give way now."""
        if (refusal := self._refusal(other)) or other.is_idle:
            return refusal
        if not other.is_settled:
            return f"{self._name(other)} is starting or being changed"
        if not self.is_overdue:
            return f"{self._name(other)} is in use, and pauses once this has waited for maxWaitSeconds"
        if other.has_had_its_turn:
            return None
        return f"{self._name(other)} keeps its turn, so that swapping takes at most a fifth of the time"

    def victims(self) -> Victims:
        """Pods on standby go to zero only for what would be missing even with all others on standby."""
        hoped = [one for one in self.others if not self._refusal(one)]
        beyond = self.missing - sum(map(self._freed, hoped), Counter())
        willing = [one for one in hoped if not self._objection(one)]
        gone = fewest(beyond, self._kept, [one for one in hoped if one.is_idle])
        if beyond and not gone:
            return Victims()
        rest = self.missing - sum(map(self.held, gone), Counter())
        leaving = fewest(rest, self._freed, [one for one in willing if one not in gone])
        return Victims(
            [*gone, *(one for one in leaving if not one.has_standby)],
            [one for one in leaving if one.has_standby],
        )

    def objections(self) -> set[str]:
        """Why those that would free enough do not give way."""
        in_the_way = fewest(self.missing, self._freed, self.others) or fewest(
            self.missing, self.held, self.others
        )
        return set(filter(None, map(self._objection, in_the_way)))


def blockers(contests: Iterable[Contest]) -> str | None:
    return (
        "; ".join(sorted({one for contest in contests for one in contest.objections()})[:MOST_NAMED]) or None
    )
