"""Gives each request an id, logs it, and exports Prometheus metrics of it."""

import logging
import re
import time
import uuid
from collections.abc import Callable

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram
from starlette.types import ASGIApp, Message, Receive, Scope, Send

logger = logging.getLogger("modelyard_serving.access")

SECONDS = (0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 120, 300)
HEADER = b"x-request-id"


def export_request_counts(counts: Callable[[], tuple[int, int]], metrics: CollectorRegistry) -> None:
    """`counts` says how many requests run, and how many wait."""
    Gauge("modelyard_requests_running", "Requests being worked on.", registry=metrics).set_function(
        lambda: counts()[0]
    )
    Gauge("modelyard_requests_waiting", "Requests in the queue.", registry=metrics).set_function(
        lambda: counts()[1]
    )


def _request_id(scope: Scope) -> bytes:
    given: bytes = dict(scope["headers"]).get(HEADER, b"")
    return given if re.fullmatch(rb"[!-~]{1,200}", given) else uuid.uuid4().hex.encode()


class RequestMetrics:
    """Plain ASGI, since Starlette's BaseHTTPMiddleware hides a client's disconnect."""

    def __init__(self, app: ASGIApp, metrics: CollectorRegistry) -> None:
        self._app = app
        self._requests = Counter(
            "modelyard_requests", "Requests that have ended.", ["route", "status"], registry=metrics
        )
        self._seconds = Histogram(
            "modelyard_request_seconds",
            "Time to the last byte.",
            ["route"],
            registry=metrics,
            buckets=SECONDS,
        )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request_id, began, status = _request_id(scope), time.monotonic(), 500

        async def send_with_id(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                message["headers"] = [*message["headers"], (HEADER, request_id)]
            await send(message)

        try:
            await self._app(scope, receive, send_with_id)
        finally:
            # The route's pattern, never the caller's path, so that labels stay few.
            route, seconds = getattr(scope.get("route"), "path", "other"), time.monotonic() - began
            self._requests.labels(route, status).inc()
            self._seconds.labels(route).observe(seconds)
            if scope["method"] == "POST":
                logger.info("POST %s %d %.3f s id=%s", route, status, seconds, request_id.decode())
