"""Indexes ModelRoutes by the ModelDeployments that they depend on, which may be in other namespaces."""

from collections import Counter, defaultdict

from modelyard import ModelRoute
from modelyard_operator.cache.groups import routed_deployments
from modelyard_operator.cache.store import Change
from modelyard_operator.observed.kinds import Kind


def held_names(route: ModelRoute | None) -> set[str]:
    return set((route and route.status and route.status.names) or ())


class RouteIndex:
    def __init__(self) -> None:
        self._namespaces: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
        # The routes whose status holds each model name, by namespace and that name.
        self._holders: dict[tuple[str, str], set[str]] = defaultdict(set)

    def update(self, change: Change) -> None:
        if change.kind is not Kind.ROUTE:
            return
        for key in routed_deployments(change.before) if change.before else ():
            self._namespaces[key] -= Counter([change.namespace])
            if not self._namespaces[key]:
                del self._namespaces[key]
        for key in routed_deployments(change.after) if change.after else ():
            self._namespaces[key][change.namespace] += 1
        for name in held_names(change.before):
            self._holders[change.namespace, name].discard(change.name)
            if not self._holders[change.namespace, name]:
                del self._holders[change.namespace, name]
        for name in held_names(change.after):
            self._holders[change.namespace, name].add(change.name)

    def holder(self, namespace: str, name: str) -> str | None:
        return min(self._holders.get((namespace, name), ()), default=None)

    def affected_by(self, change: Change) -> list[str]:
        is_deployment = change.kind is Kind.DEPLOYMENT
        return list(self._namespaces.get((change.namespace, change.name), ())) if is_deployment else []
