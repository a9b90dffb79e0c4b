"""Shares one capacity fairly among namespaces, models and callers, so that none can use all of it."""

from collections import Counter

# A namespace, a model and a caller may hold at most these multiples of the free capacity. One caller alone
# can therefore fill three quarters of the capacity, one model eight ninths, and one namespace 94%.
MULTIPLES_OF_THE_REST = (16, 8, 3)

# A namespace, a model and a caller.
Owner = tuple[str, str, object]


class Shares:
    def __init__(self, limit: int) -> None:
        self.limit, self._used = limit, Counter[tuple[object, ...]]()

    def has_capacity(self, owner: Owner, amount: int) -> bool:
        left = self.limit - self._used[()] - amount
        levels = enumerate(MULTIPLES_OF_THE_REST, 1)
        return all(self._used[owner[:depth]] <= multiple * left for depth, multiple in levels)

    def add(self, owner: Owner, amount: int) -> None:
        """Counts `amount` against the owner. A negative amount releases capacity."""
        for key in (owner[:depth] for depth in range(len(owner) + 1)):
            self._used[key] += amount
            if not self._used[key]:
                del self._used[key]
