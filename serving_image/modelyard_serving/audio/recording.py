"""A decoded recording, and the places at which a window can begin and end without cutting a word."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from modelyard_serving.audio.activity import FRAME_SAMPLES, active_frames
from modelyard_serving.models.speech import RATE, Samples

# Under noise, the weak sounds within a word can be inactive for almost this long.
SHORTEST_PAUSE = 2 * RATE // 5
# Whisper often stops at a pause this long, or fills it with words.
LONG_PAUSE = 5 * RATE
# What a window keeps of the pauses around it. Whisper's first timestamp can be no later than the first.
LEAD, TAIL = RATE, 2 * RATE


class Recording:
    """Positions count samples."""

    def __init__(self, samples: Samples, check_cancelled: Callable[[], None]) -> None:
        self.samples = samples
        self._active = np.flatnonzero(active_frames(samples, check_cancelled)) * FRAME_SAMPLES

    def _active_between(self, start: int, end: int) -> NDArray[np.intp]:
        """Where each frame begins that may hold speech."""
        return self._active[np.searchsorted(self._active, start) : np.searchsorted(self._active, end)]

    def active_samples(self, start: int, end: int) -> int:
        return len(self._active_between(start, end)) * FRAME_SAMPLES

    def _pauses(self, start: int, end: int) -> list[tuple[int, int]]:
        """The start and end of each. The first and the last may be parts of longer ones."""
        edges = np.concatenate(([start], self._active_between(start, end), [end]))
        before_pauses = np.flatnonzero(np.diff(edges) > SHORTEST_PAUSE)
        return [(int(edges[one]), int(edges[one + 1])) for one in before_pauses]

    def pause_near(self, position: int) -> int | None:
        """The start of a pause that comes within about a word."""
        pauses = self._pauses(position, position + RATE + SHORTEST_PAUSE)
        return pauses[0][0] + FRAME_SAMPLES if pauses else None

    def window_start(self, position: int) -> int | None:
        """Skips to just before the next sound. None if there is no more."""
        if not len(active := self._active_between(position, len(self.samples))):
            return None
        return position if active[0] - position <= LEAD else int(active[0]) - LEAD // 2

    def window_end(self, start: int, longest: int, after: int) -> int | None:
        """In a pause that ends past `after`, or at the recording's end. None if the sound goes on."""
        limit = min(start + longest, len(self.samples))
        pauses = [(first, last) for first, last in self._pauses(start, limit) if last > after]
        for first, last in pauses:
            if last - first >= LONG_PAUSE:
                return min(max(first, after) + TAIL, last)
        if limit == len(self.samples):
            return limit
        if not pauses or pauses[-1][1] < start + longest // 2:
            return None
        return sum(pauses[-1]) // 2
