"""Tells sound that changes, as speech does, from silence and from steady sound such as hiss and hum.

Each band of frequencies is compared only with itself, so neither a low level nor a loud hum hides speech.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from modelyard_serving.models.speech import RATE, Samples

# A frame is 20 ms, and its spectrum is taken over twice that.
FRAME_SAMPLES = RATE // 50
TAPER = np.hanning(2 * FRAME_SAMPLES).astype(np.float32)
BAND_EDGES_HZ = np.array([100, 300, 500, 750, 1000, 1400, 2000, 2800, 4000, 5600])
BAND_EDGES = BAND_EDGES_HZ * len(TAPER) // RATE
# About one syllable. Averaged over this many frames, the power of steady noise hardly varies.
AVERAGED_FRAMES = 11
# Power that a band sustains for this many frames is its background. Speech dips much sooner.
STEADY_FRAMES = 100
BLOCK_FRAMES = 1500
# Steady noise almost never reaches this multiple of its background power.
RISE = 3
# The noise power that rounding to 16 bits adds to each frequency.
ROUNDING_POWER = float(np.square(TAPER).mean()) / 12


def _band_powers(samples: NDArray[Any]) -> NDArray[np.float32]:
    """The smoothed power, with a row for each frequency band and a column for each frame."""
    padded = np.pad(samples.astype(np.float32), (0, max(0, len(TAPER) - len(samples))))
    frames = sliding_window_view(padded, len(TAPER))[::FRAME_SAMPLES]
    # Scaled, since numpy computes an unscaled transform in float64.
    spectra = np.fft.rfft(frames * TAPER, norm="ortho")
    powers = np.add.reduceat(spectra.real**2 + spectra.imag**2 + ROUNDING_POWER, BAND_EDGES, axis=1).T
    around = np.pad(np.ascontiguousarray(powers), ((0, 0), (AVERAGED_FRAMES // 2,) * 2), "symmetric")
    averaged: NDArray[np.float32] = sliding_window_view(around, AVERAGED_FRAMES, axis=1).mean(-1)
    return averaged


def _background(powers: NDArray[np.float32]) -> NDArray[np.float32]:
    """The background power, by a morphological opening: it skips short peaks and follows changing noise."""
    span = min(STEADY_FRAMES, powers.shape[1])
    lowest = sliding_window_view(powers, span, axis=1).min(-1)
    around = np.pad(lowest, ((0, 0), (span - 1, span - 1)))
    background: NDArray[np.float32] = sliding_window_view(around, span, axis=1).max(-1)
    return background


def changing_power(samples: NDArray[Any]) -> NDArray[np.float32]:
    """For each frame, the power that stands out from the background."""
    powers = _band_powers(samples)
    excess: NDArray[np.float32] = np.maximum(powers - RISE * _background(powers), 0).sum(0)
    return excess


def active_frames(samples: Samples, check_cancelled: Callable[[], None]) -> NDArray[np.bool_]:
    """For each frame of a recording, whether it may hold speech."""
    active = np.zeros(len(samples) // FRAME_SAMPLES, np.bool_)
    for start in range(0, len(active), BLOCK_FRAMES):
        check_cancelled()
        # A frame's background depends on the frames around it.
        first, last = max(0, start - 2 * STEADY_FRAMES), start + BLOCK_FRAMES + 2 * STEADY_FRAMES
        power = changing_power(samples[first * FRAME_SAMPLES : last * FRAME_SAMPLES])
        block = power[start - first :][:BLOCK_FRAMES]
        active[start : start + len(block)] = block > 0
    return active
