"""What one caller has left of its rate limits."""

import asyncio
import math
import time
from contextlib import suppress

from modelyard.resources.rate_limits import CallerLimits
from modelyard_common.callers.token_bucket import OverLimitError, TokenBucket

# A client may begin its next request a moment before the end of its last one is known here.
GRACE_SECONDS = 0.1
# A request of another replica is forgotten this long after that replica last told of it.
SILENT_SECONDS = 5


class Allowance:
    def __init__(self) -> None:
        self.limits = CallerLimits()
        self.requests, self.tokens = TokenBucket("requests"), TokenBucket("tokens")
        # The open requests by their ids, each with its reserved tokens and the time at which it is forgotten.
        self._open: dict[str, tuple[int, float]] = {}
        self._swept_at, self._freed = 0.0, asyncio.Event()

    def configure(self, limits: CallerLimits) -> None:
        if limits != self.limits:
            self.limits = limits
            self.requests.configure(limits.requests_per_minute)
            self.tokens.configure(limits.tokens_per_minute)

    def hold(self, id_: str, reserved: int, *, is_remote: bool = False) -> None:
        self.tokens.reserved += reserved - self._open.get(id_, (0, 0))[0]
        self._open[id_] = reserved, time.monotonic() + SILENT_SECONDS if is_remote else math.inf

    def release(self, id_: str) -> None:
        self.tokens.reserved -= self._open.pop(id_, (0, 0))[0]
        self._freed.set()

    def _forget_silent(self) -> None:
        if (now := time.monotonic()) > self._swept_at + 1:
            self._swept_at = now
            for id_ in [id_ for id_, (_, until) in self._open.items() if until < now]:
                self.release(id_)

    def _is_full(self, weight: int) -> bool:
        return len(self._open) * weight >= (self.limits.concurrency or math.inf)

    async def admit(self, id_: str, reserved: int, *, weight: int = 1, is_remote: bool = False) -> None:
        """Opens a request that counts `weight` times, or raises OverLimitError."""
        self._forget_silent()
        if self._is_full(weight):
            with suppress(TimeoutError):
                async with asyncio.timeout(GRACE_SECONDS):
                    while self._is_full(weight):
                        self._freed.clear()
                        await self._freed.wait()
        self.requests.check()
        self.tokens.check()
        if self._is_full(weight):
            most = self.limits.concurrency
            message = f"You are at your limit of {most} requests at a time. Wait for one to end."
            raise OverLimitError(message, "concurrency", 1)
        self.requests.used += weight
        self.hold(id_, reserved, is_remote=is_remote)

    def headers(self) -> dict[str, str]:
        """OpenAI's x-ratelimit headers."""
        return self.requests.headers() | self.tokens.headers()
