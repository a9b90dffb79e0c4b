"""Sends signs of life to the streams that wait for a wake."""

import asyncio

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from modelyard_common.keep_alive import KEEP_ALIVE_SECONDS, error_record, keep_alive, stream_headers
from modelyard_serving.server.standby.turns import Turns


class _Stream:
    def __init__(self, scope: Scope, send: Send) -> None:
        self._path, self._send = scope["path"], send
        # TaskRoute notes here that the request asks for a stream.
        self._state = scope.setdefault("state", {})
        self._has_started = self._has_failed = self._takes_more = False

    async def keep_alive(self, turns: Turns) -> None:
        while True:
            await asyncio.sleep(KEEP_ALIVE_SECONDS)
            if turns.is_serving or not self._state.get("wants_stream"):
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
        keeping = asyncio.create_task(stream.keep_alive(turns))
        try:
            return await app(scope, receive, stream.send)
        finally:
            keeping.cancel()

    return call
