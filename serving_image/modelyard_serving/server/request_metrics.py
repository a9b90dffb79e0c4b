"""Gives each request an id, logs and traces it, and exports Prometheus metrics of it."""

import logging
import re
import time
import uuid
from contextlib import AbstractContextManager, nullcontext
from datetime import UTC, datetime

from prometheus_client import CollectorRegistry, Counter, Histogram
from pydantic_core import to_json
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from modelyard.resources.schema import Json
from modelyard.wire.base import PROBE_PATHS, ROUTE_HEADER
from modelyard_common.tracing import TRACER, Span
from modelyard_serving.admission.callers import TARGET_LABELS, Callers, RequestUsage, counting_usage
from modelyard_serving.admission.identity import RESOURCE_NAME
from modelyard_serving.admission.metrics import SECONDS
from modelyard_serving.server.spans import describe_request

# Each line of the access log is a JSON object.
ACCESS_LOG = logging.getLogger("modelyard_serving.access")

HEADER = b"x-request-id"
# nginx's status for a client that has left. Only metrics and logs show it.
CLIENT_GONE = 499
# Any client can make up a ModelRoute's name, so further ones are counted as `other`.
MOST_ROUTES = 256


def _request_id(scope: Scope) -> bytes:
    given: bytes = dict(scope["headers"]).get(HEADER, b"")
    return given if re.fullmatch(rb"[!-~]{1,200}", given) else uuid.uuid4().hex.encode()


def _log(request: Json, usage: RequestUsage, seconds: float) -> None:
    first = usage.first_token_at
    line = {
        "time": datetime.now(UTC),
        **request,
        "caller": usage.caller.name or None,
        "adapter": usage.adapter or None,
        "model_route": usage.route or None,
        "prompt_tokens": usage.prompt_tokens,
        "cached_tokens": usage.cached_tokens,
        "completion_tokens": usage.generated_tokens,
        "first_token_seconds": first and round(first - usage.began, 4),
        "seconds": round(seconds, 4),
    }
    ACCESS_LOG.info("%s", to_json(line).decode())


def _span(scope: Scope) -> AbstractContextManager[Span]:
    return TRACER.span("request", "SERVER", Headers(scope=scope))


class RequestMetrics:
    """Plain ASGI middleware, since Starlette's BaseHTTPMiddleware hides a client's disconnect."""

    def __init__(self, app: ASGIApp, metrics: CollectorRegistry, callers: Callers, model: str) -> None:
        self._app, self._callers, self._model = app, callers, model
        self._routes: set[str] = set()
        self._requests = Counter(
            "modelyard_requests",
            "Requests that have ended.",
            ["route", "status", *callers.label_names, *TARGET_LABELS],
            registry=metrics,
        )
        self._seconds = Histogram(
            "modelyard_request_seconds",
            "Time to the last byte.",
            ["route"],
            registry=metrics,
            buckets=SECONDS,
        )

    def _model_route(self, scope: Scope) -> str:
        if not RESOURCE_NAME.fullmatch(name := Headers(scope=scope).get(ROUTE_HEADER, "")):
            return ""
        if len(self._routes) < MOST_ROUTES:
            self._routes.add(name)
        return name if name in self._routes else "other"

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request_id, status, is_over = _request_id(scope), 500, False

        async def receive_or_note_leaving() -> Message:
            nonlocal status, is_over
            message = await receive()
            if message["type"] == "http.disconnect" and not is_over:
                status, is_over = CLIENT_GONE, True
            return message

        async def send_with_id(message: Message) -> None:
            nonlocal status, is_over
            if message["type"] == "http.response.start":
                status = status if is_over else message["status"]
                message["headers"] = [*message["headers"], (HEADER, request_id)]
            elif not message.get("more_body"):
                is_over = True
            await send(message)

        is_probe = scope["path"] in PROBE_PATHS
        usage = RequestUsage(route=self._model_route(scope))
        with counting_usage(usage), nullcontext(Span()) if is_probe else _span(scope) as span:
            if not self._callers.label_names:
                usage.caller = self._callers[""]
            try:
                await self._app(scope, receive_or_note_leaving, send_with_id)
            finally:
                usage.end()
                # The route's pattern, never the caller's path, so that labels stay few.
                route, seconds = getattr(scope.get("route"), "path", "other"), time.monotonic() - usage.began
                self._requests.labels(
                    route, status, *[usage.caller.name] * len(self._callers.label_names), *usage.target_labels
                ).inc()
                self._seconds.labels(route).observe(seconds)
                if not is_probe:
                    describe_request(span, scope["method"], route, self._model, usage)
                    span.set_status(status)
                    request = {"id": request_id.decode(), "method": scope["method"], "route": route}
                    _log(request | {"status": status}, usage, seconds)
