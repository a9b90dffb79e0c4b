"""Prometheus metrics of text generation: the time to first token and between tokens."""

from collections.abc import Callable

from prometheus_client import CollectorRegistry, Histogram

from modelyard_serving.server.request_metrics import SECONDS, export_request_counts


class TextMetrics:
    def __init__(self, counts: Callable[[], tuple[int, int]], registry: CollectorRegistry) -> None:
        self.first_token_seconds = Histogram(
            "modelyard_first_token_seconds",
            "Time to a reply's first token.",
            registry=registry,
            buckets=SECONDS,
        )
        self.between_tokens_seconds = Histogram(
            "modelyard_between_tokens_seconds",
            "A finished reply's mean time from one token to the next.",
            registry=registry,
            buckets=(0.005, *SECONDS[:8]),
        )
        export_request_counts(counts, registry)
