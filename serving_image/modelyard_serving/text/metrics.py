"""Prometheus metrics of text generation: token counts, time to first token and between tokens."""

from collections.abc import Callable

from prometheus_client import CollectorRegistry, Counter, Histogram

from modelyard_serving.server.request_metrics import SECONDS, export_request_counts


class TextMetrics:
    def __init__(self, counts: Callable[[], tuple[int, int]], registry: CollectorRegistry) -> None:
        def counter(name: str, meaning: str) -> Counter:
            return Counter(f"modelyard_{name}", meaning, registry=registry)

        self.prompt_tokens = counter("prompt_tokens", "Tokens of the prompts that were read.")
        self.cached_tokens = counter("cached_prompt_tokens", "Those of them that came from the cache.")
        self.generated_tokens = counter("generated_tokens", "Tokens of replies.")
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
