"""Outlier detection: takes a target whose errors stand out from the others' out of its route's split."""

import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field

from modelyard.resources.model_route import Target
from modelyard_gateway.catalog import Catalog, Route

WINDOW, LEAST_ERRORS, LEAST_RATE = 30, 3, 0.1
# A target that is tried again is back for good after this many answers with no error.
TRIAL_REQUESTS = 10
MOST_DOUBLINGS = 3


@dataclass
class _Health:
    # The workload that it is about. A new one starts with a clean record.
    workload: str | None
    errors: deque[bool] = field(default_factory=lambda: deque(maxlen=WINDOW))
    ejections: int = 0
    ejected_until: float = 0

    @property
    def is_ejected(self) -> bool:
        return time.monotonic() < self.ejected_until


def _stands_out(own: _Health, others: list[_Health]) -> bool:
    """An outage of all targets, or a request that fails everywhere, ejects none."""
    theirs = [error for other in others for error in other.errors]
    usual = sum(theirs) / max(1, len(theirs))
    is_higher = sum(own.errors) / len(own.errors) > min(LEAST_RATE + 2 * usual, (1 + usual) / 2)
    return bool(others) and is_higher and sum(own.errors) >= LEAST_ERRORS


class OutlierDetector:
    def __init__(self, catalog: Catalog, eject_seconds: float) -> None:
        self._catalog, self._eject_seconds = catalog, eject_seconds
        self._by_route: dict[Route, dict[Target, _Health]] = {}
        # Each is called when `report` would give something else.
        self.listeners: list[Callable[[], None]] = []
        catalog.listeners.append(self._forget_changed)

    def _workload(self, route: Route, target: Target) -> str | None:
        model = self._catalog.target(route, target)
        return model.workload if model else None

    def _announce(self) -> None:
        for listener in self.listeners:
            listener()

    def _forget_changed(self, namespace: str) -> None:
        before = self.report()
        for route, healths in list(self._by_route.items()):
            if self._catalog.route(route.namespace, route.name) != route:
                del self._by_route[route]
            for target in (one for one in healths if (one.namespace or route.namespace) == namespace):
                if (workload := self._workload(route, target)) != healths[target].workload:
                    healths[target] = _Health(workload)
        if self.report() != before:
            self._announce()

    def _healths(self, route: Route) -> dict[Target, _Health]:
        if route not in self._by_route:
            self._by_route[route] = {one: _Health(self._workload(route, one)) for one in route.targets}
        return self._by_route[route]

    def is_ejected(self, route: Route, target: Target) -> bool:
        return self._healths(route)[target].is_ejected

    def record(self, route: Route, target: Target, failed: bool) -> None:
        healths = self._by_route.get(route, {})
        if (own := healths.get(target)) is None or own.is_ejected:
            return
        own.errors.append(failed)
        others = [one for other, one in healths.items() if other != target and not one.is_ejected]
        if failed and others and (own.ejections or _stands_out(own, others)):
            own.ejected_until = time.monotonic() + self._eject_seconds * 2 ** min(
                own.ejections, MOST_DOUBLINGS
            )
            own.ejections += 1
            own.errors.clear()
            self._announce()
        elif own.ejections and len(own.errors) >= TRIAL_REQUESTS:
            own.ejections = 0
            self._announce()

    def report(self) -> dict[str, list[str]]:
        """By the route's uid: the targets that are out, or on trial."""
        return {
            route.uid: ids
            for route, healths in self._by_route.items()
            if (ids := [target.id for target, one in healths.items() if one.ejections])
        }
