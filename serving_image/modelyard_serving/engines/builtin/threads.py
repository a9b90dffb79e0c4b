"""Uses fewer threads while other processes take the cores.

The threads of a kernel wait for each other, so one that has no core stalls them all.
"""

import math
import time
from contextlib import suppress
from pathlib import Path

import torch

WINDOW_SECONDS, RETRY_SECONDS = 0.2, 4
# The average number of threads that may wait for a core. The server's event loop alone causes less.
TOLERATED = 0.35


def seconds_without_a_core() -> float:
    """The run queue wait of all this process's threads, or 0 if the system does not report it."""
    nanoseconds = 0
    with suppress(OSError):
        for thread in Path("/proc/self/task").iterdir():
            with suppress(OSError, IndexError):
                nanoseconds += int((thread / "schedstat").read_bytes().split()[1])
    return nanoseconds / 1e9


class ThreadCount:
    def __init__(self) -> None:
        self._most = self.current = torch.get_num_threads()
        self._looked_at = self._lowered_at = time.monotonic()
        self._waited = seconds_without_a_core()

    def adjust(self) -> None:
        """Adapts torch's thread count to the contention. Call it on the thread that runs the model."""
        if self._most == 1 or (now := time.monotonic()) - self._looked_at < WINDOW_SECONDS:
            return
        waited, count = seconds_without_a_core(), self.current
        waiting = (waited - self._waited) / (now - self._looked_at)
        self._looked_at, self._waited = now, waited
        if waiting > TOLERATED and count > 1:
            count, self._lowered_at = max(1, count - math.ceil(waiting - TOLERATED)), now
        elif now - self._lowered_at > RETRY_SECONDS:
            count = self._most
        if count != self.current:
            torch.set_num_threads(count)
            self.current = count
