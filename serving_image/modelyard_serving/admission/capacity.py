"""Something that a pod has a fixed amount of, and each caller's share of it."""

from collections import Counter

from modelyard_serving.errors import QueueFullError

# A named caller may hold this many times the amount that is left, so one alone holds four fifths.
SHARE_OF_THE_REST = 4


class Capacity:
    """Callers are given by name. The one with no name is everyone, and may hold all of it."""

    def __init__(self, size: int, refusal: str = "{used} requests are running or waiting.") -> None:
        self.size, self.used, self._refusal = size, 0, refusal
        self.held = Counter[str]()

    def check(self, caller: str, amount: int) -> None:
        left, own = self.size - self.used - amount, self.held[caller] + amount
        # Whoever holds nothing may take the last place.
        if left < 0 or (caller and own > max(1, SHARE_OF_THE_REST * left)):
            refusal = self._refusal.format(used=self.used)
            raise QueueFullError(f"{refusal} Try again shortly, or add replicas.")

    def add(self, caller: str, amount: int) -> None:
        self.used += amount
        self.held[caller] += amount
