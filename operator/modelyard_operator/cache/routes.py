"""Which namespaces have a ModelRoute that depends on a ModelDeployment, which may be in another."""

from collections import Counter, defaultdict

from modelyard_operator.cache.groups import routed_deployments
from modelyard_operator.cache.store import Change
from modelyard_operator.observed.kinds import Kind


class RouteIndex:
    def __init__(self) -> None:
        self._namespaces: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)

    def update(self, change: Change) -> None:
        if change.kind is not Kind.ROUTE:
            return
        for key in routed_deployments(change.before) if change.before else ():
            self._namespaces[key] -= Counter([change.namespace])
            if not self._namespaces[key]:
                del self._namespaces[key]
        for key in routed_deployments(change.after) if change.after else ():
            self._namespaces[key][change.namespace] += 1

    def affected_by(self, change: Change) -> list[str]:
        is_deployment = change.kind is Kind.DEPLOYMENT
        return list(self._namespaces.get((change.namespace, change.name), ())) if is_deployment else []
