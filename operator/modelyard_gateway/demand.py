"""Tells the operator which models need a pod, whether or not their requests wait for one."""

import asyncio
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from modelyard_common.waking import Held

REPORT_SECONDS = 5.0
# A request still counts as demand for this long afterwards, so that the operator also sees requests that
# never wait and requests that have just been forwarded.
LINGER_SECONDS = 2.0

# A ModelDeployment's uid, and whether the request's key is known to be good.
Need = tuple[str, bool]


class Demand:
    def __init__(self) -> None:
        self._held, self._version = Counter[Need](), 0
        self._lingering: dict[Need, asyncio.TimerHandle] = {}
        self._changed = asyncio.Event()

    def announce(self) -> None:
        """Ends the operator's long poll."""
        self._version += 1
        self._changed.set()
        self._changed = asyncio.Event()

    def _expire(self, need: Need) -> None:
        del self._lingering[need]
        self.announce()

    def signal(self, need: Need) -> None:
        if earlier := self._lingering.get(need):
            earlier.cancel()
        else:
            self.announce()
        self._lingering[need] = asyncio.get_running_loop().call_later(LINGER_SECONDS, self._expire, need)

    @contextmanager
    def waiting(self, need: Need) -> Iterator[None]:
        self._held[need] += 1
        self.announce()
        try:
            yield
        finally:
            self._held[need] -= 1
            if not self._held[need]:
                del self._held[need]
            self.signal(need)
            self.announce()

    async def report(self, known_version: int) -> Held:
        """Answers the operator's long poll as soon as anything changes."""
        if known_version == self._version:
            with suppress(TimeoutError):
                async with asyncio.timeout(REPORT_SECONDS):
                    await self._changed.wait()
        needs = self._held.keys() | self._lingering.keys()
        return Held(
            version=self._version,
            requests={uid: self._held[uid, is_good] for uid, is_good in needs if is_good},
            unverified=[uid for uid, is_good in needs if not is_good],
        )
