"""One replica's share of a per-minute rate limit on requests or tokens."""

import math
import time

from modelyard_serving.errors import RateLimitError


def _duration(seconds: float) -> str:
    """Formats a duration as OpenAI's rate limit headers do, such as 1m30s."""
    minutes, rest = divmod(math.ceil(seconds), 60)
    return f"{minutes}m{rest}s" if minutes else f"{rest}s"


class TokenBucket:
    """Holds a minute's allowance. It can go into debt, since a request's size is known only at its end."""

    def __init__(self) -> None:
        self._limit: int | None = None
        self._replicas, self._used, self._at = 1, 0.0, time.monotonic()
        # What open requests are expected to use. It counts as used, and does not refill with time.
        self.reserved = 0

    def configure(self, limit: int | None, replicas: int) -> None:
        self._drain()
        self._limit, self._replicas = limit, replicas

    @property
    def _per_second(self) -> float:
        return (self._limit or math.inf) / self._replicas / 60

    def _drain(self) -> None:
        now = time.monotonic()
        self._used = max(0, self._used - (now - self._at) * self._per_second) if self._limit else 0
        self._at = now

    def _left(self) -> float:
        self._drain()
        return max(1, 60 * self._per_second) - self._used - self.reserved

    def take(self, amount: int) -> None:
        if self._limit:
            self._drain()
            self._used += amount

    def check(self, unit: str) -> None:
        if (left := self._left()) < 1:
            seconds = math.ceil((1 - left) / self._per_second)
            message = f"You are over your limit of {self._limit} {unit} a minute. Try again in {seconds} s."
            raise RateLimitError(message, f"{unit}PerMinute", seconds)

    def headers(self, unit: str) -> dict[str, str]:
        """The x-ratelimit headers. With several replicas, the remaining counts are estimates."""
        if not self._limit:
            return {}
        return {
            f"x-ratelimit-limit-{unit}": str(self._limit),
            f"x-ratelimit-remaining-{unit}": str(
                min(self._limit, max(0, int(self._left() * self._replicas)))
            ),
            f"x-ratelimit-reset-{unit}": _duration((self._used + self.reserved) / self._per_second),
        }
