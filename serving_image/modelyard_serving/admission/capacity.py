"""Something that a pod has a fixed amount of, and each caller's share of it."""

from collections import Counter

from modelyard_serving.errors import QueueFullError

# A named caller may hold at most this multiple of the free capacity, so one alone gets four fifths.
SHARE_OF_THE_REST = 4
# Ends the name under which a caller holds its flex requests. Those leave this share of the capacity free.
FLEX, NOT_FOR_FLEX = "/flex", 0.25


class Capacity:
    """Tracks what each caller holds. If callers have no names, the one unnamed caller may hold it all."""

    def __init__(self, size: int, refusal: str = "{used} requests are running or waiting.") -> None:
        self.size, self.used, self._refusal = size, 0, refusal
        self.held = Counter[str]()

    def check(self, caller: str, amount: int) -> None:
        left, own = self.size - self.used - amount, self.held[caller] + amount
        if caller.endswith(FLEX):
            left -= int(NOT_FOR_FLEX * self.size)
        # A caller that holds nothing may always take the last free unit.
        if left < 0 or (caller.removesuffix(FLEX) and own > max(1, SHARE_OF_THE_REST * left)):
            refusal = self._refusal.format(used=self.used)
            raise QueueFullError(f"{refusal} Try again shortly, or add replicas.")

    def add(self, caller: str, amount: int) -> None:
        self.used += amount
        self.held[caller] += amount
