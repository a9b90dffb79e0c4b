"""Recordings: speech from espeak-ng, and files in other formats from FFmpeg's encoders."""

import io
import subprocess

import av
import numpy as np

from tests.support.machine import install

WHISPER = "openai/whisper-tiny"
RATE = 16_000


def spoken(text, voice="en-us"):
    """Samples at RATE."""
    install("speech")
    command = ["espeak-ng", "--stdout", "-s", "130", "-v", voice, text]
    with av.open(io.BytesIO(subprocess.run(command, capture_output=True, check=True).stdout)) as file:
        resampler = av.AudioResampler("s16", "mono", RATE)
        frames = [one for frame in file.decode(audio=0) for one in resampler.resample(frame)]
    return np.concatenate([one.to_ndarray()[0] for one in frames])


def recording(samples, container="wav", codec="pcm_s16le", rate=RATE, layout="mono", given_rate=RATE):
    with av.open(content := io.BytesIO(), "w", container) as file:
        stream = file.add_stream(codec, rate, layout=layout, options={"strict": "experimental"})
        frame = av.AudioFrame.from_ndarray(np.asarray(samples, np.int16)[None], "s16", "mono")
        frame.sample_rate = given_rate
        file.mux([*stream.encode(frame), *stream.encode(None)])
    return content.getvalue()
