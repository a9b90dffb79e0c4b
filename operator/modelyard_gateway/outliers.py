"""Outlier detection: takes a target whose errors stand out from the others' out of its route's split."""

import time
from collections import defaultdict, deque
from collections.abc import Callable
from dataclasses import dataclass, field

from modelyard.resources.model_route import Target
from modelyard_gateway.catalog import Catalog
from modelyard_gateway.resources import Route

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
        # By namespace, and then by the route's name.
        self._by_route: dict[str, dict[str, tuple[Route, dict[Target, _Health]]]] = defaultdict(dict)
        # Those with a target that is out or on trial. Only they are looked at when the catalog changes.
        self._ejecting: set[tuple[str, str]] = set()
        # Each is called when `report` would give something else.
        self.listeners: list[Callable[[], None]] = []
        catalog.listeners.append(self._forget_changed)

    def _announce(self) -> None:
        for listener in self.listeners:
            listener()

    def _healths(self, route: Route) -> dict[Target, _Health]:
        """An edit of the route, or a target's new workload, starts a clean record."""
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
        """Frees the records of the routes that have gone."""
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
        """By the route's uid: the targets that are out, or on trial."""
        return {
            self._by_route[namespace][name][0].uid: ids
            for namespace, name in self._ejecting
            if (ids := self._ejected(namespace, name))
        }
