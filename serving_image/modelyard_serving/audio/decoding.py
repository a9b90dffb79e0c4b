"""From an uploaded file to 16 kHz mono samples, with FFmpeg's libraries."""

import io
from collections.abc import Callable, Iterator

import av
import numpy as np
from numpy.typing import NDArray

from modelyard_serving.errors import BadRequestError, TooLargeError

RATE = 16_000
LONGEST_SECONDS = 3600
# As many as the longest recording has in stereo at 48 kHz.
MOST_SAMPLES = LONGEST_SECONDS * 48_000 * 2
# FFmpeg also reads playlists, which would have it open other files and URLs.
OPTIONS = {"format_whitelist": "wav,mp3,mov,aac,ogg,flac,matroska,mpeg", "protocol_whitelist": "none"}
FORMATS = "WAV, MP3, M4A, OGG, FLAC or WebM"

Samples = NDArray[np.int16]


def _check_length(seconds: float, samples: float) -> None:
    # Encoders pad the end.
    if seconds > LONGEST_SECONDS + 1:
        raise TooLargeError(f"file is longer than {LONGEST_SECONDS // 60} minutes. Split it.", "file")
    if samples > 1.01 * MOST_SAMPLES:
        raise TooLargeError(f"file has over {MOST_SAMPLES:,} samples. Send it in mono, or at 16 kHz.", "file")


def _frames(content: bytes) -> Iterator[av.AudioFrame]:
    with av.open(io.BytesIO(content), "r", container_options=OPTIONS, metadata_errors="ignore") as container:
        if not container.streams.audio:
            raise BadRequestError("file has no sound track.", "file")
        stream, seconds, samples = container.streams.audio[0], 0.0, 0
        # What the header says spares decoding it, and is not relied on. A WAV from a pipe has no true length.
        if container.format.name != "wav":
            _check_length((container.duration or 0) / av.time_base, 0)
        for frame in container.decode(stream):
            seconds += frame.samples / frame.sample_rate
            _check_length(seconds, samples := samples + frame.samples * frame.layout.nb_channels)
            yield frame


def decode(content: bytes, check_cancelled: Callable[[], None]) -> Samples:
    resampler, samples = av.AudioResampler("s16", "mono", RATE), bytearray()

    def add(frame: av.AudioFrame | None) -> None:
        for resampled in resampler.resample(frame):
            samples.extend(resampled.to_ndarray().tobytes())

    try:
        for frame in _frames(content):
            check_cancelled()
            add(frame)
        add(None)
    except (av.FFmpegError, ValueError, ZeroDivisionError):
        raise BadRequestError(f"file is damaged, or no recording in {FORMATS}.", "file") from None
    return np.frombuffer(samples, np.int16)
