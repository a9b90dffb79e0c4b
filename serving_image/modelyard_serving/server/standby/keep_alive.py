"""Sends signs of life to the streams that wait for a wake, and ends the requests that wait too long."""

import asyncio
import time

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from modelyard_common.keep_alive import KEEP_ALIVE_SECONDS, error_record, keep_alive, stream_headers
from modelyard_serving.errors import NotReadyError
from modelyard_serving.responses.errors import error_response
from modelyard_serving.server.standby.turns import Turns

# A request waits as long for a wake as the gateway holds one by default.
WAIT_SECONDS = 300


class _Stream:
    def __init__(self, scope: Scope, send: Send) -> None:
        self._path, self._send = scope["path"], send
        # TaskRoute notes here whether a request to the model asks for a stream.
        self._state = scope.setdefault("state", {})
        self._has_started = self._has_failed = self._takes_more = False

    async def keep_alive(self, turns: Turns, limit: asyncio.Timeout) -> None:
        began = time.monotonic()
        while True:
            await asyncio.sleep(KEEP_ALIVE_SECONDS)
            if turns.is_serving or "wants_stream" not in self._state:
                continue
            if min(time.monotonic() - began, turns.waited_seconds or 0) >= WAIT_SECONDS:
                return limit.reschedule(0)
            if not self._state["wants_stream"]:
                continue
            if not self._has_started:
                headers = [(a.lower().encode(), b.encode()) for a, b in stream_headers(self._path).items()]
                await self.send({"type": "http.response.start", "status": 200, "headers": headers})
            if self._takes_more:
                body = keep_alive(self._path)
                await self._send({"type": "http.response.body", "body": body, "more_body": True})

    async def send(self, message: Message) -> None:
        if message["type"] != "http.response.start":
            self._takes_more &= message.get("more_body", False)
            late = {"body": error_record(self._path, message["body"])} if self._has_failed else {}
            await self._send({**message, **late})
        elif self._has_started:
            self._has_failed = message["status"] != 200
        else:
            self._has_started = True
            self._takes_more = b"content-length" not in dict(message["headers"])
            await self._send(message)


def with_keep_alive(app: ASGIApp, turns: Turns) -> ASGIApp:
    async def call(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["method"] != "POST":
            return await app(scope, receive, send)
        stream = _Stream(scope, send)
        keeping = asyncio.create_task(stream.keep_alive(turns, limit := asyncio.timeout(None)))
        try:
            async with limit:
                return await app(scope, receive, stream.send)
        except TimeoutError:
            if not limit.expired():
                raise
            error = NotReadyError(f"The model got no room to wake in {WAIT_SECONDS} s. Its status says why.")
            return await error_response(error, scope["path"])(scope, receive, stream.send)
        finally:
            keeping.cancel()

    return call
