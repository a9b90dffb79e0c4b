"""Makes callers take turns in vLLM's scheduler, which orders requests by a priority that never changes."""

from collections import defaultdict, deque


class Priorities:
    """Fair queuing: a caller's requests get successive numbers, and the lowest runs first.

    A caller with nothing open starts at the number that the others have been served up to. So it goes
    ahead of their waiting and preempted requests, and is the last to be preempted.
    """

    def __init__(self) -> None:
        self._served = 0
        # By caller: a number for each open request, and the next one after those that it was served.
        self._open = defaultdict[str, deque[int]](deque)
        self._next = defaultdict[str, int](int)

    def take(self, caller: str) -> int:
        own = self._open[caller]
        own.append(max(self._served, own[-1] + 1 if own else self._next[caller]))
        return own[-1]

    def end(self, caller: str, *, has_started: bool) -> None:
        """Whichever request it was, so that a short one which passes the others moves nobody back."""
        if has_started:
            number = self._open[caller].popleft()
            self._served, self._next[caller] = max(self._served, number), number + 1
        else:
            self._open[caller].pop()
