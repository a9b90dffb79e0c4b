"""Keeps the base model's requests and adapters' out of one batch.

On a CPU, vLLM applies its last slot's adapter to the rows of a batch that have none.
"""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager


class Turns:
    def __init__(self) -> None:
        self._running, self._are_adapted = 0, False
        # Requests enter in their order, so that neither kind starves.
        self._queue, self._is_empty = asyncio.Lock(), asyncio.Event()

    @asynccontextmanager
    async def turn(self, *, is_adapted: bool) -> AsyncIterator[None]:
        async with self._queue:
            if self._running and self._are_adapted != is_adapted:
                await self._is_empty.wait()
            self._running, self._are_adapted = self._running + 1, is_adapted
            self._is_empty.clear()
        try:
            yield
        finally:
            self._running -= 1
            if not self._running:
                self._is_empty.set()
