"""A per-minute rate limit on requests or tokens."""

import math
import time


class OverLimitError(Exception):
    def __init__(self, message: str, limit: str, seconds: int) -> None:
        """`limit` names the field of `limits`, and `seconds` is when to try again."""
        super().__init__(message)
        self.limit, self.seconds = limit, seconds


def _duration(seconds: float) -> str:
    """Formats a duration as OpenAI's rate limit headers do, such as 1m30s."""
    minutes, rest = divmod(math.ceil(seconds), 60)
    return f"{minutes}m{rest}s" if minutes else f"{rest}s"


class TokenBucket:
    """Holds a minute's allowance. It can go into debt, since a request's size is known only at its end."""

    def __init__(self, unit: str) -> None:
        self._unit, self._limit = unit, 0
        self._used, self._at = 0.0, time.monotonic()
        # What open requests are expected to use. It counts as used, and does not refill with time.
        self.reserved = 0

    def configure(self, limit: int | None) -> None:
        self.used, self._limit = self.used, limit or 0

    @property
    def used(self) -> float:
        return max(0, self._used - (time.monotonic() - self._at) * self._limit / 60) if self._limit else 0

    @used.setter
    def used(self, amount: float) -> None:
        self._used, self._at = amount, time.monotonic()

    def check(self) -> None:
        if self._limit and (left := self._limit - self.used - self.reserved) < 1:
            seconds = math.ceil((1 - left) * 60 / self._limit)
            message = (
                f"You are over your limit of {self._limit} {self._unit} a minute. Try again in {seconds} s."
            )
            raise OverLimitError(message, f"{self._unit}PerMinute", seconds)

    def headers(self) -> dict[str, str]:
        if not self._limit:
            return {}
        taken = self.used + self.reserved
        return {
            f"x-ratelimit-limit-{self._unit}": str(self._limit),
            f"x-ratelimit-remaining-{self._unit}": str(max(0, int(self._limit - taken))),
            f"x-ratelimit-reset-{self._unit}": _duration(taken * 60 / self._limit),
        }
