"""The metrics of an app's load, which the autoscaler reads."""

from collections.abc import Callable

from prometheus_client import CollectorRegistry, Gauge

# The buckets of every latency histogram.
SECONDS = (0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 120, 300)


def export_request_counts(counts: Callable[[], tuple[int, int]], metrics: CollectorRegistry) -> None:
    """Exports two gauges. `counts` returns the number of running and of waiting requests."""
    Gauge("modelyard_requests_running", "Requests being worked on.", registry=metrics).set_function(
        lambda: counts()[0]
    )
    Gauge("modelyard_requests_waiting", "Requests in the queue.", registry=metrics).set_function(
        lambda: counts()[1]
    )
