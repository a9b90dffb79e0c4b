"""Shares a limit among namespaces, their models and their callers, so that none can use up another's part."""

from collections import Counter

# A namespace, a model in it and a caller of that may each hold this many times what is left. So one caller
# alone fills three quarters of the limit, one model eight ninths, and one namespace 94%.
MULTIPLES_OF_THE_REST = (16, 8, 3)

# A namespace, a model and a caller.
Owner = tuple[str, str, object]


class Shares:
    def __init__(self, limit: int) -> None:
        self._limit, self._used = limit, Counter[tuple[object, ...]]()

    def has_capacity(self, owner: Owner, amount: int) -> bool:
        left = self._limit - self._used[()] - amount
        levels = enumerate(MULTIPLES_OF_THE_REST, 1)
        return all(self._used[owner[:depth]] <= multiple * left for depth, multiple in levels)

    def add(self, owner: Owner, amount: int) -> None:
        """A negative amount gives it back."""
        for key in (owner[:depth] for depth in range(len(owner) + 1)):
            self._used[key] += amount
            if not self._used[key]:
                del self._used[key]
