"""Transcribes a recording 30 s at a time, so that its windows share batches with other requests'."""

import zlib
from collections.abc import Awaitable, Callable
from dataclasses import replace

import numpy as np

from modelyard.wire.audio import Segment
from modelyard_serving.audio.decoding import RATE, Samples
from modelyard_serving.models.speech import Heard, Window

WINDOW_SAMPLES = 30 * RATE
# A window in which no 20 ms is louder than this, about 60 dB below full scale, is silent.
SILENCE, FRAME_SAMPLES = 30, RATE // 50
# So is one that stays within this factor of its quietest: hiss and hum are steady, and speech is not.
STEADY = 1.5
# A text that compresses better than this is a loop, which more temperature breaks.
LOOPING, TEMPERATURES = 2.4, (0.2, 0.4, 0.6, 0.8, 1.0)
# Whisper's own rule is the first two. It misses the confident "Thank you." that noise brings out.
NO_SPEECH, UNSURE, SURELY_NO_SPEECH = 0.6, -1.0, 0.8

Listen = Callable[[Window], Awaitable[Heard]]


def _is_silent(samples: Samples) -> bool:
    frames = samples[: len(samples) // FRAME_SAMPLES * FRAME_SAMPLES].reshape(-1, FRAME_SAMPLES)
    loudness = frames.std(1, dtype=np.float32)
    return not len(frames) or bool(loudness.max() < max(SILENCE, STEADY * np.quantile(loudness, 0.05)))


def _compression(heard: Heard) -> float:
    text = "".join(one.text for one in heard.phrases).encode()
    return len(text) / len(zlib.compress(text))


def _is_speech(heard: Heard) -> bool:
    return heard.no_speech_prob < (NO_SPEECH if heard.avg_logprob < UNSURE else SURELY_NO_SPEECH)


async def _without_loops(listen: Listen, window: Window) -> tuple[Heard, float]:
    for temperature in (window.temperature, *(() if window.temperature else TEMPERATURES)):
        heard = await listen(replace(window, temperature=temperature))
        if _compression(heard) <= LOOPING or not _is_speech(heard):
            break
    return heard, temperature


async def transcribe(whole: Window, listen: Listen) -> tuple[list[Segment], str | None]:
    """`whole` has all the samples. Also returns the language, which the first speech settles."""
    segments: list[Segment] = []
    language, seek, duration = whole.language, 0, len(whole.samples) / RATE
    while seek < len(whole.samples):
        samples, offset, advance = whole.samples[seek : seek + WINDOW_SAMPLES], seek / RATE, WINDOW_SAMPLES
        if not _is_silent(samples):
            heard, temperature = await _without_loops(
                listen, replace(whole, samples=samples, language=language)
            )
            if _is_speech(heard):
                language, advance = heard.language, round((heard.cut_at or 0) * RATE) or advance
                for phrase in (
                    one for one in heard.phrases if one.text.strip() and offset + one.start < duration
                ):
                    segment = Segment(
                        id=len(segments),
                        seek=round(100 * offset),
                        start=round(offset + phrase.start, 2),
                        end=round(min(duration, offset + phrase.end), 2),
                        text=phrase.text,
                        tokens=phrase.tokens,
                        temperature=temperature,
                        avg_logprob=heard.avg_logprob,
                        compression_ratio=_compression(heard),
                        no_speech_prob=heard.no_speech_prob,
                    )
                    segments.append(segment)
        seek += advance
    return segments, language
