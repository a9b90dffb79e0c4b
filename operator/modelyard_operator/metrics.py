"""The operator's Prometheus metrics."""

from collections import Counter as Tally
from collections.abc import Callable, Iterable, Iterator

from prometheus_client import Counter, Gauge, Histogram
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from modelyard.resources.manifest import KINDS, AnyKind
from modelyard.resources.reasons import Phase

SECONDS = (0.001, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, 30)

RECONCILE_SECONDS = Histogram(
    "modelyard_operator_reconcile_seconds", "Time to plan one model and write the result.", buckets=SECONDS
)
ERRORS = Counter("modelyard_operator_errors", "Failed plans, writes, watches and polls.", ["step"])
WRITES = Counter("modelyard_operator_writes", "Writes to the API server, the Lease's aside.")
LEADER = Gauge("modelyard_operator_leader", "1 in the replica that holds the Lease.")
for _step in ("plan", "write", "watch", "poll"):
    ERRORS.labels(_step)


class ResourcesByPhase(Collector):
    def __init__(self, resources: Callable[[], Iterable[AnyKind]]) -> None:
        self._resources = resources

    def collect(self) -> Iterator[GaugeMetricFamily]:
        family = GaugeMetricFamily(
            "modelyard_operator_resources", "Resources by phase.", labels=["kind", "phase"]
        )
        tally = Tally[tuple[str, Phase]](
            (one.kind, (one.status and one.status.phase) or Phase.PENDING) for one in self._resources()
        )
        for kind in KINDS:
            for phase in Phase:
                family.add_metric([kind, phase.value], tally[kind, phase])
        yield family
