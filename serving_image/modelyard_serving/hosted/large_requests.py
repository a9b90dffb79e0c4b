"""A client library takes seconds to encode thousands of parts, so large requests go to another thread."""

import asyncio
import threading
from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing

from modelyard.quantities import MIB
from modelyard_serving.hosted.replies import Provider
from modelyard_serving.hosted.request import HostedRequest
from modelyard_serving.text.output_processor import Delta
from modelyard_serving.text.replies import TokenUsage

QUICK_BYTES = MIB
MAX_UNREAD_EVENTS = 64


class ThreadedProvider:
    def __init__(self, make: Callable[[], Provider]) -> None:
        # Two clients, since a client's connections belong to one event loop.
        self._quick, self._slow, self._loop = make(), make(), asyncio.new_event_loop()
        threading.Thread(target=self._loop.run_forever, name="large-requests", daemon=True).start()

    async def count_tokens(self, hosted: HostedRequest) -> int:
        if hosted.size <= QUICK_BYTES:
            return await self._quick.count_tokens(hosted)
        return await asyncio.wrap_future(
            asyncio.run_coroutine_threadsafe(self._slow.count_tokens(hosted), self._loop)
        )

    def stream(self, hosted: HostedRequest, index: int) -> AsyncGenerator[Delta | TokenUsage]:
        return (self._quick.stream if hosted.size <= QUICK_BYTES else self._stream_slowly)(hosted, index)

    async def _stream_slowly(self, hosted: HostedRequest, index: int) -> AsyncGenerator[Delta | TokenUsage]:
        loop, events = asyncio.get_running_loop(), asyncio.Queue[Delta | TokenUsage | None]()
        # Backpressure for the other thread. Only that thread's event loop touches this semaphore.
        free_slots = asyncio.Semaphore(MAX_UNREAD_EVENTS)

        async def forward() -> None:
            async with aclosing(self._slow.stream(hosted, index)) as stream:
                async for event in stream:
                    await free_slots.acquire()
                    loop.call_soon_threadsafe(events.put_nowait, event)

        ended = asyncio.wrap_future(asyncio.run_coroutine_threadsafe(forward(), self._loop))
        ended.add_done_callback(lambda _: events.put_nowait(None))
        try:
            while (event := await events.get()) is not None:
                self._loop.call_soon_threadsafe(free_slots.release)
                yield event
            await ended
        finally:
            ended.cancel()
