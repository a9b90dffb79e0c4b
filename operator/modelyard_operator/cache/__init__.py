"""The operator's cache: the cluster's objects, indexes on them, and what pods have reported."""

from modelyard_operator.cache.callers import CallerIndex
from modelyard_operator.cache.groups import GroupIndex
from modelyard_operator.cache.measurements import Measurements
from modelyard_operator.cache.routes import RouteIndex
from modelyard_operator.cache.store import ObjectStore
from modelyard_operator.cache.wake_ports import WakePorts


class Cache:
    def __init__(self) -> None:
        self.groups, self.routes, self.measurements = GroupIndex(), RouteIndex(), Measurements()
        self.wake_ports, self.callers = WakePorts(), CallerIndex()
        indexes = self.groups, self.routes, self.measurements, self.wake_ports, self.callers
        self.store = ObjectStore(*(one.update for one in indexes))
