"""Limits the open requests, their buffered bodies and their headers, ahead of the model's own queue."""

from prometheus_client import CollectorRegistry, Gauge
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from modelyard.quantities import MIB
from modelyard_serving.errors import QueueFullError
from modelyard_serving.server.callers import request_usage
from modelyard_serving.server.error_responses import error_response

MAX_OPEN = 1024
MAX_BUFFERED_BYTES = 128 * MIB
MAX_HEADER_BYTES = 64 * 1024


class Admission:
    def __init__(self, app: ASGIApp, metrics: CollectorRegistry) -> None:
        self._app, self._open, self._bytes = app, 0, 0
        Gauge("modelyard_requests_open", "POST requests that have not ended.", registry=metrics).set_function(
            lambda: self._open
        )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["method"] != "POST":
            return await self._app(scope, receive, send)
        caller = request_usage().caller
        if not caller.has_room(caller.open_requests, 1, self._open, MAX_OPEN):
            refusal = QueueFullError(f"{self._open} requests are open. Try again shortly, or add replicas.")
            return await error_response(refusal, scope["path"])(scope, receive, send)
        size = 0

        async def counted() -> Message:
            nonlocal size
            arrived = len((message := await receive()).get("body", b""))
            if arrived and not caller.has_room(
                caller.buffered_bytes, arrived, self._bytes, MAX_BUFFERED_BYTES
            ):
                raise QueueFullError("Too many large requests are open. Try again shortly, or add replicas.")
            size, self._bytes = size + arrived, self._bytes + arrived
            caller.buffered_bytes += arrived
            return message

        self._open += 1
        caller.open_requests += 1
        try:
            return await self._app(scope, counted, send)
        finally:
            self._open, self._bytes = self._open - 1, self._bytes - size
            caller.open_requests -= 1
            caller.buffered_bytes -= size


class BoundedHeaders(HttpToolsProtocol):
    """uvicorn's parser keeps a header of any length."""

    _since_progress = 0

    def data_received(self, data: bytes) -> None:
        self._since_progress += len(data)
        super().data_received(data)
        if self._since_progress > MAX_HEADER_BYTES:
            self._refuse()

    def _refuse(self) -> None:
        self.send_400_response(f"The URL and the headers are over {MAX_HEADER_BYTES // 1024} KiB.")

    def on_headers_complete(self) -> None:
        if len(self.url) + sum(len(name) + len(value) for name, value in self.headers) > MAX_HEADER_BYTES:
            self._refuse()
            # Stops the parser, so that the request never starts.
            raise ValueError
        super().on_headers_complete()

    def send_400_response(self, msg: str) -> None:
        """uvicorn sends its own once the parser has stopped."""
        if not self.transport.is_closing():
            super().send_400_response(msg)

    def on_body(self, body: bytes) -> None:
        self._since_progress = 0
        super().on_body(body)

    def on_message_complete(self) -> None:
        self._since_progress = 0
        super().on_message_complete()
