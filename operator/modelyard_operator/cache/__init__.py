"""What the operator knows of the cluster: its objects, their groups, and what pods have answered."""

from modelyard_operator.cache.groups import GroupIndex
from modelyard_operator.cache.measurements import Measurements
from modelyard_operator.cache.routes import RouteIndex
from modelyard_operator.cache.store import ObjectStore


class Cache:
    def __init__(self) -> None:
        self.groups, self.routes, self.measurements = GroupIndex(), RouteIndex(), Measurements()
        self.store = ObjectStore(self.groups.update, self.routes.update, self.measurements.update)
