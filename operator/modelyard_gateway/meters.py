"""Reads from each pod the tokens of the requests that this gateway has sent it."""

import asyncio
import itertools
import secrets
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field

import aiohttp
from yarl import URL

from modelyard.quantities import MIB
from modelyard_common.callers import metering
from modelyard_common.callers.metering import Counts, Tokens

# How long a meter is read after its last request, and how long an ended request waits for its final count.
IDLE_SECONDS, FINAL_SECONDS = 5, 2
RECONNECT_SECONDS = 0.2


@dataclass(eq=False)
class Reading:
    """The tokens of one request to one pod."""

    label: str
    forget: Callable[[], object]
    tokens: Tokens = (0, 0, 0)
    first_token_ms: int = 0
    at_limit: int = 0
    on_change: Callable[[], None] = lambda: None
    is_final: asyncio.Event = field(default_factory=asyncio.Event)

    def take(self, counts: Counts, is_final: bool) -> None:
        known = *self.tokens, self.first_token_ms, self.at_limit
        prompt, cached, completion, self.first_token_ms, self.at_limit = map(max, known, counts)
        self.tokens = prompt, min(cached, prompt), completion
        self.on_change()
        if is_final:
            self.close()

    def take_header(self, text: str | None) -> None:
        with suppress(ValueError):
            self.take(metering.COUNTS.validate_python((text or "").split()), True)

    def close(self) -> None:
        self.is_final.set()
        self.forget()

    async def finish(self) -> None:
        """Waits for the final count. A pod that has died leaves the last one that it sent."""
        with suppress(TimeoutError):
            async with asyncio.timeout(FINAL_SECONDS):
                await self.is_final.wait()
        self.close()


class Meter:
    def __init__(self, origin: URL) -> None:
        self._url, self._id, self._numbers = (
            origin.with_path(metering.METER_PATH),
            secrets.token_hex(16),
            itertools.count(),
        )
        self._open: dict[str, Reading] = {}
        self._used_at, self._is_offered = 0.0, True
        self._task: asyncio.Task[None] | None = None

    def start(self, session: aiohttp.ClientSession) -> Reading:
        number = str(next(self._numbers))
        self._open[number] = reading = Reading(f"{self._id} {number}", lambda: self._open.pop(number, None))
        self._used_at = time.monotonic()
        if not self._is_offered:
            reading.close()
        elif not self._task or self._task.done():
            self._task = asyncio.create_task(self._follow(session))
        return reading

    async def _read(self, response: aiohttp.ClientResponse) -> None:
        while line := await response.content.readline(max_line_length=MIB):
            for number, (counts, is_final) in metering.READINGS.validate_json(line).items():
                if reading := self._open.get(number):
                    reading.take(counts, is_final)
            if not self._open and time.monotonic() > self._used_at + IDLE_SECONDS:
                return

    async def _follow(self, session: aiohttp.ClientSession) -> None:
        while self._open and not session.closed:
            with suppress(aiohttp.ClientError, TimeoutError, ValueError, aiohttp.http.HttpProcessingError):
                async with session.get(
                    self._url, headers={metering.READER_HEADER: self._id}, allow_redirects=False
                ) as response:
                    # A user's own image may have a server that counts for no gateway.
                    self._is_offered = response.content_type == metering.METER_TYPE or response.status in (
                        502,
                        503,
                        504,
                    )
                    if response.content_type == metering.METER_TYPE:
                        await self._read(response)
            if not self._is_offered:
                for reading in list(self._open.values()):
                    reading.close()
            await asyncio.sleep(RECONNECT_SECONDS)
