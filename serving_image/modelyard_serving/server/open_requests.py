"""Admits each POST request and the bytes of its body, ahead of the model's own queue."""

from prometheus_client import CollectorRegistry, Gauge
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from modelyard.quantities import MIB
from modelyard_common.launch import LAST_REQUEST_METRIC
from modelyard_serving.admission.admit import Cost, admit
from modelyard_serving.admission.callers import request_usage
from modelyard_serving.admission.capacity import Capacity
from modelyard_serving.errors import RequestError
from modelyard_serving.responses.errors import error_response

MAX_OPEN = 1024
MAX_BUFFERED_BYTES = 128 * MIB


class OpenRequests:
    def __init__(self, app: ASGIApp, metrics: CollectorRegistry) -> None:
        self._app = app
        self._requests = Capacity(MAX_OPEN, "{used} requests are open.")
        self._bytes = Capacity(MAX_BUFFERED_BYTES, "Too many large requests are open.")
        Gauge("modelyard_requests_open", "POST requests that have not ended.", registry=metrics).set_function(
            lambda: self._requests.used
        )
        self._last = Gauge(LAST_REQUEST_METRIC, "When a POST request was last admitted.", registry=metrics)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["method"] != "POST":
            return await self._app(scope, receive, send)
        usage = request_usage()

        async def receive_admitted() -> Message:
            message = await receive()
            if arrived := len(message.get("body", b"")):
                admit(usage, Cost(self._bytes, arrived))
            return message

        try:
            admit(usage, Cost(self._requests))
        except RequestError as refusal:
            return await error_response(refusal, scope["path"])(scope, receive, send)
        self._last.set_to_current_time()
        return await self._app(scope, receive_admitted, send)
