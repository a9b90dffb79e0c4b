"""Buffers the deltas that have been generated and that the client has not read yet."""

import asyncio
import time
from collections import deque

from modelyard_serving.text.output_processor import Delta

# The buffer's size for each reply of the request.
MAX_BYTES = 128 * 1024
# Roughly the memory that a delta takes, and that each logprob in it takes.
DELTA_BYTES, SCORE_BYTES = 512, 128
# A reader that is far behind yields to other requests this often.
YIELD_SECONDS = 0.002


def _size(delta: Delta) -> int:
    text = len(delta.content) + len(delta.thinking) + sum(len(one.arguments) for one in delta.pieces)
    has_scores = delta.tokens or delta.prompt_logprobs
    return DELTA_BYTES + text + (SCORE_BYTES * delta.count_scores() if has_scores else 0)


class Backlog:
    """A queue that never refuses a delta, so the producer must pause while `has_capacity` is clear."""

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
        """The next delta. If an error was put at this place in the queue, it is raised."""
        if not self._entries:
            self._has_entries.clear()
            await self._has_entries.wait()
            self._yielded_at = time.monotonic()
        elif time.monotonic() - self._yielded_at > YIELD_SECONDS:
            # Yields explicitly, since sending never blocks while the socket has room or the client is gone.
            await asyncio.sleep(0)
            self._yielded_at = time.monotonic()
        entry, size = self._entries.popleft()
        self._bytes -= size
        # The producer resumes only at half full, since resuming a reply has a cost.
        if 2 * self._bytes <= self._most_bytes:
            self.has_capacity.set()
        if isinstance(entry, Exception):
            raise entry
        return entry
