"""From an uploaded file to 16 kHz mono samples."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain, groupby

import av
import numpy as np

from modelyard_serving.audio.demuxing import Demuxer
from modelyard_serving.audio.downmix import downmix
from modelyard_serving.errors import BadRequestError, TooLargeError
from modelyard_serving.models.speech import RATE, Samples

LONGEST_SECONDS = 3600
# As many samples as the longest recording has in stereo at 48 kHz.
MOST_SAMPLES = LONGEST_SECONDS * 48_000 * 2
# A cap, since each change of sample rate or channel layout takes a new resampler.
MOST_CHANGES = 1000
MIXED_SAMPLES = 2 * RATE


def _within_limits(frames: Iterable[av.AudioFrame]) -> Iterator[av.AudioFrame]:
    """Enforces the length limits on the decoded frames, since a header's length is often a guess."""
    seconds = samples = 0.0
    for frame in frames:
        length = frame.samples / frame.sample_rate
        seconds += length
        samples += length * max(frame.sample_rate, RATE) * frame.layout.nb_channels
        # One second of slack, since encoders pad the end.
        if seconds > LONGEST_SECONDS + 1:
            raise TooLargeError(f"file is longer than {LONGEST_SECONDS // 60} minutes. Split it.", "file")
        if samples > 1.01 * MOST_SAMPLES:
            raise TooLargeError(
                f"file has over {MOST_SAMPLES:,} samples. Send it in mono, or at 16 kHz.", "file"
            )
        yield frame


def _sample_format(frame: av.AudioFrame) -> tuple[int, str, str]:
    return frame.sample_rate, frame.layout.name, frame.format.name


def _as_mono(frames: Iterable[av.AudioFrame]) -> Iterator[Samples]:
    """Resamples and downmixes frames, which must all have the same rate, layout and format."""
    resampler = av.AudioResampler("s16", rate=RATE, frame_size=MIXED_SAMPLES)
    for frame in chain(frames, [None]):
        if frame is not None:
            # Timestamps are dropped, since they restart in each part of a concatenated file.
            frame.pts = None
        for block in resampler.resample(frame):
            interleaved = np.asarray(block.to_ndarray(), np.int16)
            yield downmix(interleaved.reshape(block.samples, -1).T, block.layout)


def decode(content: bytes, check_cancelled: Callable[[], None]) -> Samples:
    samples = bytearray()
    frames = _within_limits(Demuxer(check_cancelled).frames(content))
    try:
        for changes, (_, alike) in enumerate(groupby(frames, _sample_format)):
            if changes > MOST_CHANGES:
                raise TooLargeError(f"file changes its rate or channels over {MOST_CHANGES:,} times.", "file")
            for block in _as_mono(alike):
                samples.extend(block.tobytes())
    except (av.FFmpegError, ValueError, ZeroDivisionError):
        raise BadRequestError("file has a rate or channels that FFmpeg cannot convert.", "file") from None
    return np.frombuffer(samples, np.int16)
