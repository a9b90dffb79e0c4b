"""What a speech model takes and gives. It imports no torch."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

RATE = 16_000

# Mono samples, at RATE per second.
Samples = NDArray[np.int16]


@dataclass(frozen=True)
class SpeechConfig:
    """What a model's files declare about the windows of a recording."""

    window_samples: int
    max_prompt_tokens: int
    # A code such as en. None means that the language is detected.
    language: str | None
    condition_on_prev_tokens: bool
    no_speech_threshold: float | None
    logprob_threshold: float | None
    # Without alignment heads, the attention of all heads in the upper layers is averaged.
    has_alignment_heads: bool


@dataclass(frozen=True)
class Window:
    samples: Samples
    task: Literal["transcribe", "translate"]
    language: str | None = None
    # The tokens of the text that precedes the window.
    prompt: tuple[int, ...] = ()
    temperature: float = 0
    # The window's first words, if the previous window has transcribed them. The model continues from them.
    prefix: tuple[int, ...] = ()


@dataclass(frozen=True)
class Token:
    id: int
    # When the token is spoken, in seconds from the window's start.
    time: float
    # The share of the model's attention at that time. It is low for a hallucination, None for punctuation.
    attention: float | None


@dataclass(frozen=True)
class Phrase:
    # The model's own timestamps, in seconds from the window's start.
    start: float
    end: float
    tokens: list[Token]


@dataclass(frozen=True)
class Heard:
    # With a prefix, the first phrase has only the tokens after the prefix, and may have none.
    phrases: list[Phrase]
    # False if the model began a phrase after these and did not end it.
    is_complete: bool
    reached_token_limit: bool
    language: str
    avg_logprob: float
    no_speech_prob: float
    generated_tokens: int
