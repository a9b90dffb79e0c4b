"""Recordings: speech from espeak-ng, and files in other formats from FFmpeg's encoders."""

import io
import subprocess

import av
import numpy as np
from scipy.ndimage import binary_opening

from tests.support.machine import install

WHISPER = "openai/whisper-tiny"
RATE = 16_000
FORMATS = [
    ("wav", "pcm_s24le", 44_100, "stereo"),
    ("wav", "pcm_mulaw", 8000, "mono"),
    ("mp3", "libmp3lame", 44_100, "stereo"),
    ("ipod", "aac", 48_000, "stereo"),
    ("ogg", "libopus", 48_000, "mono"),
    ("flac", "flac", 96_000, "5.1"),
    ("webm", "libopus", 48_000, "stereo"),
]


def spoken(text, voice="en-us"):
    """Samples at RATE."""
    install("speech")
    command = ["espeak-ng", "--stdout", "-s", "130", "-v", voice, text]
    with av.open(io.BytesIO(subprocess.run(command, capture_output=True, check=True).stdout)) as file:
        resampler = av.AudioResampler("s16", "mono", RATE)
        frames = [one for frame in file.decode(audio=0) for one in resampler.resample(frame)]
    return np.concatenate([one.to_ndarray()[0] for one in frames])


def without_pauses(samples):
    """Leaves out every silence of 0.1 s or more."""
    frames = samples[: len(samples) // 320 * 320].reshape(-1, 320)
    return frames[~binary_opening(frames.std(1) < 30, np.ones(5))].ravel()


def silence(seconds):
    return np.zeros(round(seconds * RATE))


def hiss(length, level):
    return np.random.default_rng(0).normal(0, level, length)


def hum(length, level, hertz=50):
    return level * np.sqrt(2) * np.sin(2 * np.pi * hertz * np.arange(length) / RATE)


def gusts(length, level):
    """Noise that swells and fades, so that it has no pause."""
    return hiss(length, level) * (1.2 + np.sin(10 * np.arange(length) / RATE))


def _encode(stream, samples, given_rate):
    channels = np.atleast_2d(np.rint(samples).astype(np.int16))
    layout = "mono" if len(channels) == 1 else stream.layout.name
    frame = av.AudioFrame.from_ndarray(channels.T.reshape(1, -1), "s16", layout)
    frame.sample_rate = given_rate
    return [*stream.encode(frame), *stream.encode(None)]


def recording(
    samples, container="wav", codec="pcm_s16le", rate=RATE, layout="mono", given_rate=RATE, **options
):
    """`samples` has a row for each channel, or is the same for all."""
    with av.open(content := io.BytesIO(), "w", container, container_options=options) as file:
        stream = file.add_stream(codec, rate, layout=layout, options={"strict": "experimental"})
        file.mux(_encode(stream, samples, given_rate))
    return content.getvalue()


def with_tracks(*tracks):
    """A Matroska file. Each track is its samples, its layout, and whether it is the default."""
    with av.open(content := io.BytesIO(), "w", "matroska") as file:
        streams = [file.add_stream("pcm_s16le", RATE, layout=layout) for _, layout, _ in tracks]
        for stream, (_, _, is_default) in zip(streams, tracks, strict=True):
            stream.disposition = int(is_default)
        for stream, (samples, _, _) in zip(streams, tracks, strict=True):
            file.mux(_encode(stream, samples, RATE) if len(samples) else [])
    return content.getvalue()
