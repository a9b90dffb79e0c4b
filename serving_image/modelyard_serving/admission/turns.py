"""Round-robin over callers, so that one caller's backlog delays another by at most one request."""

import asyncio
import itertools
from collections import defaultdict
from collections.abc import Iterable
from typing import Generic, Protocol, TypeVar

from modelyard_serving.admission.callers import request_usage


class Queued(Protocol):
    @property
    def caller(self) -> str: ...

    @property
    def priority(self) -> int: ...


Waiting = TypeVar("Waiting", bound=Queued)


class Turns(Generic[Waiting]):
    """Orders callers by priority, and then by their last turn: the one that has waited longest is next."""

    def __init__(self) -> None:
        self._numbers, self._last = itertools.count(1), dict[str, int]()

    def heads(self, waiting: Iterable[Waiting]) -> list[Waiting]:
        """Each caller's first waiting item of the highest priority, in the order of the callers' turns."""
        first: dict[tuple[int, str], Waiting] = {}
        for one in waiting:
            first.setdefault((one.priority, one.caller), one)
        highest = max(first, default=(0, ""))[0]
        heads = (one for one in first.values() if one.priority == highest)
        return sorted(heads, key=lambda one: self._last.get(one.caller, 0))

    def take(self, started: Waiting) -> None:
        self._last[started.caller] = next(self._numbers)


class FairSemaphore:
    """A semaphore that callers get in turn, since only one request per caller waits on it at a time."""

    def __init__(self, value: int) -> None:
        self._semaphore = asyncio.Semaphore(value)
        self._by_caller = defaultdict[str, asyncio.Lock](asyncio.Lock)

    async def acquire(self) -> None:
        async with self._by_caller[request_usage().holder]:
            await self._semaphore.acquire()

    def release(self) -> None:
        self._semaphore.release()

    async def __aenter__(self) -> None:
        await self.acquire()

    async def __aexit__(self, *_: object) -> None:
        self.release()
