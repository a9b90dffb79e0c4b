"""Callers take turns, so that one caller's queue holds up another by one request at most."""

import asyncio
import itertools
from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import Generic, TypeVar

from modelyard_serving.admission.callers import request_usage

Waiting = TypeVar("Waiting")


class Turns(Generic[Waiting]):
    """Round-robin over callers: the one whose last turn is longest ago is next."""

    def __init__(self, caller_of: Callable[[Waiting], str]) -> None:
        self._caller_of, self._numbers = caller_of, itertools.count(1)
        self._last: dict[str, int] = {}

    def heads(self, waiting: Iterable[Waiting]) -> list[Waiting]:
        """Each caller's first one, in the order of their turns."""
        first: dict[str, Waiting] = {}
        for one in waiting:
            first.setdefault(self._caller_of(one), one)
        return [first[caller] for caller in sorted(first, key=lambda caller: self._last.get(caller, 0))]

    def take(self, started: Waiting) -> None:
        self._last[self._caller_of(started)] = next(self._numbers)


class FairSemaphore:
    """Only one request of each caller stands in the semaphore's own queue, so callers take turns."""

    def __init__(self, value: int) -> None:
        self._semaphore = asyncio.Semaphore(value)
        self._by_caller = defaultdict[str, asyncio.Lock](asyncio.Lock)

    async def acquire(self) -> None:
        async with self._by_caller[request_usage().caller.name]:
            await self._semaphore.acquire()

    def release(self) -> None:
        self._semaphore.release()

    async def __aenter__(self) -> None:
        await self.acquire()

    async def __aexit__(self, *_: object) -> None:
        self.release()
