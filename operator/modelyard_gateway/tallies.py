"""Counts what becomes of the requests to each target of a route, by which a user judges a canary."""

from modelyard_common.tallies import RouteTallies, Tallies, Tally
from modelyard_gateway.catalog import Catalog
from modelyard_gateway.splitting import Destination


class TargetTallies:
    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        # By a route's namespace, name, uid and generation: each target's last fingerprint, and its tally.
        self._by_route: dict[tuple[str, str, str, int], dict[str, tuple[str | None, Tally]]] = {}

    def of(self, to: Destination, fingerprint: str | None = None) -> Tally:
        """The destination's tally. It starts anew when the target answers with other weights."""
        if not (to.route and to.target):
            return Tally()
        route = to.route
        targets = self._by_route.setdefault((route.namespace, route.name, route.uid, route.generation), {})
        last, tally = targets.get(to.target) or (None, Tally())
        if fingerprint and last and fingerprint != last:
            tally = Tally()
        targets[to.target] = fingerprint or last, tally
        return tally

    def forget_changed(self) -> None:
        for namespace, name, uid, generation in list(self._by_route):
            route = self._catalog.route(namespace, name)
            if not (route and (route.uid, route.generation) == (uid, generation)):
                del self._by_route[namespace, name, uid, generation]

    def report(self) -> Tallies:
        self.forget_changed()
        return Tallies(
            routes={
                uid: RouteTallies(generation=generation, targets={id_: one for id_, (_, one) in own.items()})
                for (_, _, uid, generation), own in self._by_route.items()
            }
        )
