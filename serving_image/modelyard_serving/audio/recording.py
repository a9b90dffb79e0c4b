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
# How much of the pauses before and after a window is kept.
# Whisper's first timestamp cannot be later than LEAD.
LEAD, TAIL = RATE, 2 * RATE


class Recording:
    """A recording and its speech activity. All positions are sample indices."""

    def __init__(self, samples: Samples, check_cancelled: Callable[[], None]) -> None:
        self.samples = samples
        self._active = np.flatnonzero(active_frames(samples, check_cancelled)) * FRAME_SAMPLES

    def _active_between(self, start: int, end: int) -> NDArray[np.intp]:
        """The positions of the frames in this range that may hold speech."""
        return self._active[np.searchsorted(self._active, start) : np.searchsorted(self._active, end)]

    def active_samples(self, start: int, end: int) -> int:
        return len(self._active_between(start, end)) * FRAME_SAMPLES

    def _pauses(self, start: int, end: int) -> list[tuple[int, int]]:
        """The start and end of each pause in this range. The first and last may extend beyond it."""
        edges = np.concatenate(([start], self._active_between(start, end), [end]))
        before_pauses = np.flatnonzero(np.diff(edges) > SHORTEST_PAUSE)
        return [(int(edges[one]), int(edges[one + 1])) for one in before_pauses]

    def pause_near(self, position: int) -> int | None:
        """The start of the next pause, if one begins within about a word of `position`."""
        pauses = self._pauses(position, position + RATE + SHORTEST_PAUSE)
        return pauses[0][0] + FRAME_SAMPLES if pauses else None

    def window_start(self, position: int) -> int | None:
        """Where the next window starts: just before the next sound. None if only silence is left."""
        if not len(active := self._active_between(position, len(self.samples))):
            return None
        return position if active[0] - position <= LEAD else int(active[0]) - LEAD // 2

    def window_end(self, start: int, longest: int, after: int) -> int | None:
        """Where a window ends: in a pause past `after`, or at the recording's end. None if neither."""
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
