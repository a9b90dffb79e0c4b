"""The gateway's Prometheus metrics. Only a name that a resource has becomes a label."""

from prometheus_client import Counter, Gauge, Histogram

MODEL = ["model_namespace", "deployment"]

REQUESTS = Counter(
    "modelyard_gateway_requests", "Requests that have ended.", [*MODEL, "adapter", "model_route", "status"]
)
RESUMED = Counter("modelyard_gateway_resumed_streams", "Streams that another pod has resumed.", MODEL)
RETRIES = Counter("modelyard_gateway_retries", "Requests sent again after a pod gave no answer.", MODEL)
FALLBACKS = Counter("modelyard_gateway_fallbacks", "Requests that a route passed on from this model.", MODEL)
HELD = Gauge("modelyard_gateway_held_requests", "Requests that wait for a pod.")
COLD_START_SECONDS = Histogram(
    "modelyard_gateway_cold_start_seconds",
    "Time from the first held request to a ready pod.",
    MODEL,
    buckets=(1, 2.5, 5, 10, 20, 40, 80, 160, 320, 640),
)
WATCH_ERRORS = Counter("modelyard_gateway_watch_errors", "Failed lists and watches.")
USAGE_ERRORS = Counter("modelyard_gateway_usage_errors", "Failed writes of the callers' usage.")
