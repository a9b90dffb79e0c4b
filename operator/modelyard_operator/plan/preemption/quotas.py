"""Chooses which models to preempt for a model whose pod a ResourceQuota refuses, or does not let grow."""

from collections import Counter
from collections.abc import Callable, Iterable
from functools import partial

from modelyard_operator.observed.pods import Pod
from modelyard_operator.observed.quotas import quota_amount
from modelyard_operator.observed.sharing import SharingState, Wait
from modelyard_operator.plan.preemption.candidates import Candidate
from modelyard_operator.plan.preemption.holdings import Holdings
from modelyard_operator.plan.preemption.victims import Contest, Decision, blockers
from modelyard_operator.settings import Settings


def _amount(pod: Pod, requests: Counter[str], resource: str) -> int:
    if resource in ("pods", "count/pods"):
        return 1
    if resource.startswith("limits."):
        return quota_amount(resource, pod.limits.get(resource.removeprefix("limits."), "0"))
    return requests[resource.removeprefix("requests.")]


def _counted(
    resources: Iterable[str], requests: Callable[[Pod], Counter[str]], pods: list[Pod]
) -> Counter[str]:
    return Counter({name: sum(_amount(pod, requests(pod), name) for pod in pods) for name in resources})


def _decide(waiter: Candidate, neighbors: list[Candidate], settings: Settings) -> Decision:
    state, refusal = waiter.state, waiter.state.quota_refusals[waiter.namespace, waiter.workload]
    if (left := state.quota_left.get((waiter.namespace, refusal.quota))) is None:
        return Decision(waiter, Wait())
    missing = +Counter({name: amount - left.get(name, amount) for name, amount in refusal.requested.items()})
    if not missing:
        return Decision(waiter, Wait(capacity_is_coming=True, quota_has_capacity=not waiter.pods))
    counted, holdings = partial(_counted, list(missing)), Holdings(state)
    present = [pod for namespace, pod in state.pods if namespace == waiter.namespace and not pod.ended]
    going = {pod.id.uid for one in neighbors if one.is_going_to_sleep for pod in one.pods}
    staying = [pod for pod in present if not (pod.id.terminating or pod.id.uid in going)]
    missing -= counted(lambda pod: pod.requests, present) - counted(
        lambda pod: holdings.soon(pod) & pod.requests, staying
    )
    is_shrinking = any(pod.standby and pod.standby.is_shrinking for pod in present)
    if not missing or is_shrinking or waiter.namespace in state.vacated_namespaces:
        return Decision(waiter, Wait(capacity_is_coming=True))
    waited = max(map(waiter.waited_seconds, waiter.pods), default=0)
    contest = Contest(
        waiter,
        waited >= waiter.max_wait_seconds,
        missing,
        [
            one
            for one in neighbors
            if one.can_sleep and one.pods and not one.is_going_to_sleep and one is not waiter
        ],
        lambda one: counted(holdings.soon, one.pods),
        lambda one: counted(holdings.on_standby, one.pods),
        settings,
    )
    if victims := contest.victims():
        return Decision(waiter, Wait(capacity_is_coming=True), victims)
    node = next((pod.node for pod in waiter.pods), None)
    wait = Wait(blockers=blockers([contest]), node=node, quota=refusal.quota, is_late=contest.is_overdue)
    return Decision(waiter, wait)


def plan_quota_preemptions(
    state: SharingState, candidates: list[Candidate], settings: Settings
) -> list[Decision]:
    """One decision for each workload whose only pod, or whose wake, a ResourceQuota refuses."""
    waiters = [
        one
        for one in candidates
        if (one.namespace, one.workload) in state.quota_refusals
        and (not one.pods or one.is_growing)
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
