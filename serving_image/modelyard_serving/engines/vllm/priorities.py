"""Makes callers take turns in vLLM's scheduler, which orders requests by a priority that never changes."""

from collections import defaultdict, deque

# A step of a request's own priority outweighs any number of turns.
TURNS = 2**40


class Priorities:
    """Fair queuing: a caller's requests get successive numbers, and the lowest number runs first.

    A caller with no open request starts at the highest number served so far. Its request therefore goes ahead
    of other callers' waiting and preempted sequences, and is the last that vLLM preempts.
    """

    def __init__(self) -> None:
        self._served = 0
        # By caller: the numbers of its open requests, and the number after its last served request.
        self._open = defaultdict[str, deque[int]](deque)
        self._next = defaultdict[str, int](int)

    def take(self, caller: str, priority: int = 0) -> int:
        own = self._open[caller]
        own.append(max(self._served, own[-1] + 1 if own else self._next[caller]))
        return own[-1] - priority * TURNS

    def end(self, caller: str, *, has_started: bool) -> None:
        """Ends a request. A started one retires the caller's lowest number, whichever request it was.

        A short request that overtakes the others then does not move the served number too far ahead.
        """
        if has_started:
            number = self._open[caller].popleft()
            self._served, self._next[caller] = max(self._served, number), number + 1
        else:
            self._open[caller].pop()
