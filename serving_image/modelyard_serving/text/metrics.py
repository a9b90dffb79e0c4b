from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram

from modelyard_serving.shell.accounting import SECONDS
from modelyard_serving.text.generation import Engine


class TextMetrics:
    def __init__(self, engine: Engine, registry: CollectorRegistry) -> None:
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
        running = Gauge("modelyard_requests_running", "Replies being generated.", registry=registry)
        running.set_function(lambda: engine.load()[0])
        waiting = Gauge("modelyard_requests_waiting", "Replies in the queue.", registry=registry)
        waiting.set_function(lambda: engine.load()[1])
