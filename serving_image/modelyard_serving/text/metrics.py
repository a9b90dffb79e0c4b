"""Prometheus metrics of text generation: the time to first token and between tokens."""

from collections.abc import Callable

from prometheus_client import CollectorRegistry, Gauge, Histogram

from modelyard_serving.admission.callers import TARGET_LABELS, RequestUsage
from modelyard_serving.admission.metrics import SECONDS, export_request_counts
from modelyard_serving.engines.interface import Engine


class TextMetrics:
    def __init__(self, counts: Callable[[], tuple[int, int]], registry: CollectorRegistry) -> None:
        self.first_token_seconds = Histogram(
            "modelyard_first_token_seconds",
            "Time to a reply's first token.",
            TARGET_LABELS,
            registry=registry,
            buckets=SECONDS,
        )
        self.first_token_seconds.labels("", "")
        self.between_tokens_seconds = Histogram(
            "modelyard_between_tokens_seconds",
            "A finished reply's mean time from one token to the next.",
            registry=registry,
            buckets=(0.005, *SECONDS[:8]),
        )
        export_request_counts(counts, registry)

    def observe_first_token(self, usage: RequestUsage, seconds: float) -> None:
        if not usage.is_check:
            self.first_token_seconds.labels(*usage.target_labels).observe(seconds)


def export_for_inference_extension(engine: Engine, registry: CollectorRegistry) -> None:
    """Exports gauges under vLLM's names, which the Gateway API Inference Extension reads by default."""
    gauges: dict[str, tuple[str, Callable[[], float]]] = {
        "num_requests_running": ("Requests being worked on.", lambda: engine.request_counts()[0]),
        "num_requests_waiting": ("Requests in the queue.", lambda: engine.request_counts()[1]),
        "kv_cache_usage_perc": (
            "The part of the KV cache that is in use, from 0 to 1.",
            engine.kv_cache_usage,
        ),
    }
    for name, (meaning, read) in gauges.items():
        Gauge(f"vllm:{name}", meaning, registry=registry).set_function(read)
