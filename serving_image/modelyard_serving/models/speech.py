"""What a speech model takes and gives. It imports no torch."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class Window:
    # Mono, at 16 kHz.
    samples: NDArray[np.int16]
    task: Literal["transcribe", "translate"]
    # A code such as en. None is to be detected.
    language: str | None = None
    prompt: tuple[int, ...] = ()
    temperature: float = 0


@dataclass(frozen=True)
class Phrase:
    # In seconds from the window's start.
    start: float
    end: float
    text: str
    tokens: list[int]


@dataclass(frozen=True)
class Heard:
    phrases: list[Phrase]
    # Where a phrase begins that the window's end has cut. The next window starts there.
    cut_at: float | None
    language: str
    avg_logprob: float
    no_speech_prob: float
    generated_tokens: int
