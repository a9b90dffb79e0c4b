"""The response that a client is sent piece by piece. It may begin before any pod has answered."""

import asyncio
import time
from collections.abc import Callable, Mapping
from contextlib import suppress

from aiohttp import web

from modelyard_common.keep_alive import KEEP_ALIVE_SECONDS, error_record, keep_alive, stream_headers


class ClientStream:
    def __init__(self, request: web.Request) -> None:
        self._request, self._written_at = request, time.monotonic()
        self.response: web.StreamResponse | None = None
        self._keeping: asyncio.Task[None] | None = None

    async def start(self, status: int, headers: Mapping[str, str]) -> web.StreamResponse:
        if self.response is None:
            self.response = web.StreamResponse(status=status, headers=headers)
            await self.response.prepare(self._request)
        return self.response

    async def write(self, content: bytes) -> None:
        assert self.response is not None
        self._written_at = time.monotonic()
        await self.response.write(content)

    async def _keep_alive(self, is_waiting: Callable[[], bool]) -> None:
        with suppress(ConnectionError):
            while True:
                await asyncio.sleep(max(1, self._written_at + KEEP_ALIVE_SECONDS - time.monotonic()))
                if time.monotonic() >= self._written_at + KEEP_ALIVE_SECONDS and is_waiting():
                    await self.start(200, stream_headers(self._request.path))
                    await self.write(keep_alive(self._request.path))

    def keep_alive(self, is_waiting: Callable[[], bool]) -> None:
        """Sends signs of life whenever `is_waiting`, which must hold only between two records."""
        self._keeping = asyncio.create_task(self._keep_alive(is_waiting))

    def close(self) -> None:
        if self._keeping:
            self._keeping.cancel()
        # A cancelled task's traceback refers back to this, and collections of cycles are rare.
        self._keeping = None

    async def with_error(self, error: web.Response) -> web.StreamResponse:
        """The error itself, or the stream with that as its last record if its 200 has been sent."""
        self.close()
        if self.response is None:
            return error
        with suppress(ConnectionError):
            await self.write(
                error_record(self._request.path, error.body if isinstance(error.body, bytes) else b"")
            )
        return self.response
