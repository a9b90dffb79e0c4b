"""The deltas that have been made and that the client has not read yet."""

import asyncio
import time
from collections import deque

from modelyard_serving.text.output_processor import Delta

# For each reply of the request.
MAX_BYTES = 128 * 1024
# About what a delta takes in memory, and each log probability in it.
DELTA_BYTES, SCORE_BYTES = 512, 128
# A reader that has much to catch up on lets other requests run this often.
YIELD_SECONDS = 0.002


def _size(delta: Delta) -> int:
    text = len(delta.content) + len(delta.thinking) + sum(len(one.arguments) for one in delta.pieces)
    has_scores = delta.tokens or delta.prompt_logprobs
    return DELTA_BYTES + text + (SCORE_BYTES * delta.count_scores() if has_scores else 0)


class Backlog:
    """It takes every delta, so whoever makes them must stop while it has no room."""

    def __init__(self, replies: int) -> None:
        self._most_bytes, self._bytes = replies * MAX_BYTES, 0
        self._entries: deque[tuple[Delta | Exception, int]] = deque()
        self._has_entries, self.has_capacity = asyncio.Event(), asyncio.Event()
        self.has_capacity.set()
        self._yielded_at = time.monotonic()

    def put(self, entry: Delta | Exception) -> None:
        self._entries.append((entry, size := _size(entry) if isinstance(entry, Delta) else 0))
        self._bytes += size
        self._has_entries.set()
        if self._bytes > self._most_bytes:
            self.has_capacity.clear()

    async def get(self) -> Delta:
        """Raises an error that was put, in its place among the deltas."""
        if not self._entries:
            self._has_entries.clear()
            await self._has_entries.wait()
            self._yielded_at = time.monotonic()
        elif time.monotonic() - self._yielded_at > YIELD_SECONDS:
            # Sending never waits while the connection takes more, or once the client has left.
            await asyncio.sleep(0)
            self._yielded_at = time.monotonic()
        entry, size = self._entries.popleft()
        self._bytes -= size
        # Only at half, since resuming a reply has a cost.
        if 2 * self._bytes <= self._most_bytes:
            self.has_capacity.set()
        if isinstance(entry, Exception):
            raise entry
        return entry
