"""Mixes a recording's channels into one."""

import numpy as np
from av import AudioLayout
from numpy.typing import NDArray

from modelyard_serving.audio.activity import changing_power
from modelyard_serving.models.speech import Samples

# FFmpeg's downmix weights, by channel name. FFmpeg drops LFE, but it is kept here:
# in a file with no layout, "LFE" is only FFmpeg's guess for one of several microphones.
WEIGHTS = {"FC": 1.0, "FL": 0.707, "FR": 0.707}
OTHER_WEIGHT = 0.5
# Channels cancel each other if their mix has under this share of the power that unrelated ones would give.
CANCELLED = 0.5


def downmix(channels: NDArray[np.int16], layout: AudioLayout) -> Samples:
    """Mixes the rows of `channels`. If they cancel out, as when one is inverted, returns the loudest."""
    if (channels == channels[0]).all():
        return channels[0, :]
    weights = np.array([WEIGHTS.get(one.name, OTHER_WEIGHT) for one in layout.channels], np.float32)
    weights /= weights.sum()
    mixed = weights @ channels
    powers = np.array([changing_power(one).sum() for one in channels])
    if changing_power(mixed).sum() < CANCELLED * (weights**2 @ powers):
        return channels[int(powers.argmax()), :]
    return np.asarray(np.rint(mixed), np.int16)
