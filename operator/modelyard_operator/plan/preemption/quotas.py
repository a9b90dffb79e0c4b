"""Chooses which models to preempt for a model whose pod a ResourceQuota refuses."""

from collections import Counter
from collections.abc import Iterable
from functools import partial

from modelyard_operator.observed.pods import Pod
from modelyard_operator.observed.quotas import quota_amount
from modelyard_operator.observed.sharing import SharingState, Wait
from modelyard_operator.plan.preemption.candidates import Candidate, candidates_of
from modelyard_operator.plan.preemption.victims import Decision, blockers, fewest, objection
from modelyard_operator.settings import Settings


def _amount(pod: Pod, resource: str) -> int:
    if resource in ("pods", "count/pods"):
        return 1
    if resource.startswith("limits."):
        return quota_amount(resource, pod.limits.get(resource.removeprefix("limits."), "0"))
    return pod.requests[resource.removeprefix("requests.")]


def _counted(resources: Iterable[str], pods: list[Pod]) -> Counter[str]:
    return Counter({name: sum(_amount(pod, name) for pod in pods) for name in resources})


def _decide(waiter: Candidate, neighbors: list[Candidate], settings: Settings) -> Decision:
    state, refusal = waiter.state, waiter.state.quota_refusals[waiter.namespace, waiter.workload]
    if (left := state.quota_left.get((waiter.namespace, refusal.quota))) is None:
        return Decision(waiter, Wait())
    missing = +Counter({name: amount - left.get(name, amount) for name, amount in refusal.requested.items()})
    if not missing:
        return Decision(waiter, Wait(capacity_is_coming=True, quota_has_capacity=True))
    counted = partial(_counted, list(missing))
    leaving = [
        pod
        for namespace, pod in state.pods
        if namespace == waiter.namespace and pod.id.terminating and not pod.ended
    ]
    leaving += (pod for one in neighbors if one.is_going_to_sleep for pod in one.pods)
    missing -= counted(leaving)
    if not missing or waiter.namespace in state.vacated_namespaces:
        return Decision(waiter, Wait(capacity_is_coming=True))
    can_sleep = [one for one in neighbors if one.can_sleep and one.pods and not one.is_going_to_sleep]
    willing = [one for one in can_sleep if not objection(waiter, one, settings)]
    if victims := fewest(missing, lambda one: counted(one.pods), willing):
        return Decision(waiter, Wait(capacity_is_coming=True), victims)
    in_the_way = fewest(missing, lambda one: counted(one.pods), can_sleep)
    return Decision(waiter, Wait(blockers=blockers(waiter, in_the_way, settings)))


def plan_quota_preemptions(state: SharingState, settings: Settings) -> list[Decision]:
    """One decision for each workload that has no pod because of a ResourceQuota."""
    candidates = candidates_of(state) if state.quota_refusals else []
    waiters = [
        one
        for one in candidates
        if (one.namespace, one.workload) in state.quota_refusals
        and not one.pods
        and not all(own.status and own.status.rollout for own in one.deployments)
    ]
    decisions: list[Decision] = []
    for waiter in sorted(waiters, key=lambda one: -one.priority):
        # One preemption at a time per namespace, since a second would count on the same freed quota.
        if any(one.victims and one.waiter.namespace == waiter.namespace for one in decisions):
            decisions.append(Decision(waiter, Wait(capacity_is_coming=True)))
        else:
            neighbors = [one for one in candidates if one.namespace == waiter.namespace]
            decisions.append(_decide(waiter, neighbors, settings))
    return decisions
