"""The order in which a ModelRoute's deployments are tried for one request."""

import hashlib
import math
import random
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from modelyard.resources.model_route import Target
from modelyard.resources.prices import Price
from modelyard_gateway.callers.directory import Identity
from modelyard_gateway.catalog import Catalog
from modelyard_gateway.outliers import OutlierDetector
from modelyard_gateway.resources import Model, Route


@dataclass(frozen=True)
class Destination:
    model: Model
    adapter: str = ""
    # True if the gateway resolved the body's `model`, which must then be rewritten for the pod.
    names_model: bool = False
    # The ModelRoute that the request came through, and this deployment's target id in that route.
    route: Route | None = None
    target: str | None = None
    # Tells outlier detection whether the request failed at this destination.
    record: Callable[[bool], None] = lambda _: None
    # The ModelCaller that is charged, and whether the client's keys must be kept from the pod.
    identity: Identity | None = None
    hides_keys: bool = False

    @property
    def billed_name(self) -> str:
        """The name under which the caller knows it."""
        if route := self.own_route:
            return route.name
        return f"{self.model.name}:{self.adapter}" if self.adapter else self.model.name

    @property
    def price(self) -> Price | None:
        # A caller pays only for what its own namespace has chosen.
        if self.identity and not self.own_route and self.model.namespace != self.identity.caller.namespace:
            return Price()
        return (self.own_route and self.own_route.price) or self.model.price

    @property
    def own_route(self) -> Route | None:
        """The route, unless it belongs to another namespace than the caller does."""
        is_foreign = self.route and self.identity and self.route.namespace != self.identity.caller.namespace
        return None if is_foreign else self.route


def _distance(key: bytes, target: Target) -> float:
    """Weighted rendezvous hashing: all gateways agree, and a new weight moves the fewest conversations."""
    draw = int.from_bytes(hashlib.sha256(key + target.id.encode()).digest()[:6])
    return -math.log((draw + 1) / (2**48 + 1)) / target.weight


def destinations(
    route: Route, conversation: bytes | None, catalog: Catalog, outliers: OutlierDetector
) -> list[Destination]:
    """The destinations in the order to try: the chosen target, the fallbacks, then the other targets."""
    key = route.name.encode() + (conversation or random.randbytes(16))
    ejected = outliers.ejected(route)
    targets = sorted(
        (one for one in route.targets if catalog.target(route, one)),
        key=lambda one: (one in ejected, _distance(key, one)),
    )
    by_id: dict[str, Destination] = {}
    for one in (*targets[:1], *route.fallbacks, *targets[1:]):
        if model := catalog.target(route, one):
            record = partial(outliers.record, route, one)
            by_id.setdefault(one.id, Destination(model, one.adapter, True, route, one.id, record))
    return list(by_id.values())
