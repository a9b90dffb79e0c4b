"""Outlier detection: ejects a target from its route's split if it fails far more than the other targets."""

import time
from collections import defaultdict, deque
from collections.abc import Callable
from dataclasses import dataclass, field

from modelyard.resources.model_route import Target
from modelyard_gateway.catalog import Catalog
from modelyard_gateway.resources import Route

WINDOW, LEAST_ERRORS, LEAST_RATE = 30, 3, 0.1
# After an ejection, a target is on trial until it has answered this many requests with no error.
TRIAL_REQUESTS = 10
MOST_DOUBLINGS = 3


@dataclass
class _Health:
    # The workload that the errors came from. A new workload starts with a clean record.
    workload: str | None
    errors: deque[bool] = field(default_factory=lambda: deque(maxlen=WINDOW))
    ejections: int = 0
    ejected_until: float = 0

    @property
    def is_ejected(self) -> bool:
        return time.monotonic() < self.ejected_until


def _stands_out(own: _Health, others: list[_Health]) -> bool:
    """Whether the target fails far more than the others. Errors that hit all targets eject none."""
    theirs = [error for other in others for error in other.errors]
    usual = sum(theirs) / max(1, len(theirs))
    is_higher = sum(own.errors) / len(own.errors) > min(LEAST_RATE + 2 * usual, (1 + usual) / 2)
    return bool(others) and is_higher and sum(own.errors) >= LEAST_ERRORS


class OutlierDetector:
    def __init__(self, catalog: Catalog, eject_seconds: float) -> None:
        self._catalog, self._eject_seconds = catalog, eject_seconds
        # Each route with the health of its targets, by namespace and then by the route's name.
        self._by_route: dict[str, dict[str, tuple[Route, dict[Target, _Health]]]] = defaultdict(dict)
        # The routes with a target that is ejected or on trial. A catalog change rechecks only these routes.
        self._ejecting: set[tuple[str, str]] = set()
        # Each listener is called when the result of `report` changes.
        self.listeners: list[Callable[[], None]] = []
        catalog.listeners.append(self._forget_changed)

    def _announce(self) -> None:
        for listener in self.listeners:
            listener()

    def _healths(self, route: Route) -> dict[Target, _Health]:
        """The health of each target. An edit of the route, or a target's new workload, resets it."""
        known, healths = self._by_route[route.namespace].get(route.name, (None, {}))
        if known != route:
            self._by_route[route.namespace][route.name] = route, (healths := {})
        for target in route.targets:
            model = self._catalog.target(route, target)
            workload = model.workload if model else None
            if target not in healths or healths[target].workload != workload:
                healths[target] = _Health(workload)
        return healths

    def _ejected(self, namespace: str, name: str) -> list[str]:
        healths = self._by_route[namespace][name][1]
        return [target.id for target, one in healths.items() if one.ejections]

    def _forget_changed(self, _namespace: str) -> None:
        for key in list(self._ejecting):
            before, route = self._ejected(*key), self._catalog.route(*key)
            if route:
                self._healths(route)
            if not (route and self._ejected(*key)):
                self._ejecting.remove(key)
            if not route or self._ejected(*key) != before:
                self._announce()

    def forget_deleted(self) -> None:
        for namespace, routes in list(self._by_route.items()):
            for name in [one for one in routes if not self._catalog.route(namespace, one)]:
                del routes[name]
            if not routes:
                del self._by_route[namespace]

    def ejected(self, route: Route) -> set[Target]:
        return {target for target, one in self._healths(route).items() if one.is_ejected}

    def record(self, route: Route, target: Target, failed: bool) -> None:
        # A request may outlast an edit of its route.
        healths = self._healths(route) if self._catalog.route(route.namespace, route.name) == route else {}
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
            self._ejecting.add((route.namespace, route.name))
            self._announce()
        elif own.ejections and len(own.errors) >= TRIAL_REQUESTS:
            own.ejections = 0
            self._announce()

    def report(self) -> dict[str, list[str]]:
        """The ids of the targets that are ejected or on trial, by the route's uid."""
        return {
            self._by_route[namespace][name][0].uid: ids
            for namespace, name in self._ejecting
            if (ids := self._ejected(namespace, name))
        }
