"""Round-robin over callers, so that one caller's backlog delays another by at most one request."""

import asyncio
import itertools
from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import Generic, TypeVar

from modelyard_serving.admission.callers import request_usage

Waiting = TypeVar("Waiting")


class Turns(Generic[Waiting]):
    """Orders callers by their last turn: the one that has waited longest is next."""

    def __init__(self, caller_of: Callable[[Waiting], str]) -> None:
        self._caller_of, self._numbers = caller_of, itertools.count(1)
        self._last: dict[str, int] = {}

    def heads(self, waiting: Iterable[Waiting]) -> list[Waiting]:
        """Each caller's first waiting item, in the order of the callers' turns."""
        first: dict[str, Waiting] = {}
        for one in waiting:
            first.setdefault(self._caller_of(one), one)
        return [first[caller] for caller in sorted(first, key=lambda caller: self._last.get(caller, 0))]

    def take(self, started: Waiting) -> None:
        self._last[self._caller_of(started)] = next(self._numbers)


class FairSemaphore:
    """A semaphore that callers get in turn, since only one request per caller waits on it at a time."""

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
