"""Tells each gateway the tokens of the requests that it has sent."""

import asyncio
import time
from collections import deque
from collections.abc import AsyncIterator, Callable
from contextlib import suppress
from dataclasses import dataclass, field

from fastapi.responses import StreamingResponse
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from modelyard_common.callers import metering
from modelyard_serving.admission.callers import RequestUsage, request_usage

# Any client can make up ids, so what no gateway reads is bounded.
MOST_METERS, MOST_UNREAD, UNREAD_SECONDS = 256, 4096, 10
LONGEST_LABEL = 80


def _counts(usage: RequestUsage) -> metering.Counts:
    first = usage.first_token_at
    milliseconds = max(1, round(1000 * (first - usage.began))) if first else 0
    return *usage.tokens, milliseconds, int(usage.is_at_limit)


@dataclass
class _Meter:
    open: dict[str, RequestUsage] = field(default_factory=dict)
    ended: deque[tuple[str, metering.Counts]] = field(default_factory=lambda: deque(maxlen=MOST_UNREAD))
    has_news: asyncio.Event = field(default_factory=asyncio.Event)
    used_at: float = 0

    def line(self) -> bytes:
        readings = {number: (_counts(usage), False) for number, usage in self.open.items()}
        readings |= {number: (counts, True) for number, counts in self.ended}
        self.ended.clear()
        self.has_news.clear()
        self.used_at = time.monotonic()
        return metering.READINGS.dump_json(readings) + b"\n"


class Meters:
    def __init__(self, app: ASGIApp, is_draining: Callable[[], bool]) -> None:
        self._app, self._is_draining, self._meters = app, is_draining, dict[str, _Meter]()

    def _meter(self, id_: str) -> _Meter:
        now = time.monotonic()
        if id_ not in self._meters:
            self._meters = {
                other: one
                for other, one in self._meters.items()
                if one.open or now < one.used_at + UNREAD_SECONDS
            }
            # A gateway reads its meter, so the one to drop is the one that has gone unread for longest.
            if len(self._meters) >= MOST_METERS:
                del self._meters[min(self._meters, key=lambda other: self._meters[other].used_at)]
            self._meters[id_] = _Meter(used_at=now - UNREAD_SECONDS / 2)
        return self._meters[id_]

    async def _lines(self, id_: str) -> AsyncIterator[bytes]:
        while True:
            yield (meter := self._meter(id_)).line()
            if self._is_draining() and not (meter.open or meter.ended):
                return
            with suppress(TimeoutError):
                async with asyncio.timeout(metering.READING_SECONDS):
                    await meter.has_news.wait()

    def with_readers(self, app: ASGIApp) -> ASGIApp:
        """Answers the gateways' reads, which must not count as requests."""

        async def call(scope: Scope, receive: Receive, send: Send) -> None:
            if scope["path"] == metering.METER_PATH and (
                id_ := Headers(scope=scope).get(metering.READER_HEADER)
            ):
                lines = self._lines(id_[:LONGEST_LABEL])
                return await StreamingResponse(lines, media_type=metering.METER_TYPE)(scope, receive, send)
            return await app(scope, receive, send)

        return call

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if not (label := Headers(scope=scope).get(metering.METER_HEADER)):
            return await self._app(scope, receive, send)
        id_, _, number = label[:LONGEST_LABEL].partition(" ")
        meter, usage, is_told = self._meter(id_), request_usage(), False

        async def send_with_tokens(message: Message) -> None:
            nonlocal is_told
            if message["type"] == "http.response.start" and b"content-length" in dict(message["headers"]):
                told = metering.TOKENS_HEADER.encode(), b"%d %d %d %d %d" % _counts(usage)
                message["headers"], is_told = [*message["headers"], told], True
            await send(message)

        meter.open[number] = usage
        try:
            return await self._app(scope, receive, send_with_tokens)
        finally:
            usage.end()
            meter.open.pop(number, None)
            meter.ended.append((number, _counts(usage)))
            if not is_told:
                meter.has_news.set()
