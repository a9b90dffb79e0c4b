"""Tells the words that Whisper heard from those that it hallucinates for noise.

Whisper's no-speech probability is not enough: it can be 0.9 for quiet or fast speech that it gets right.
"""

import zlib
from dataclasses import replace
from statistics import fmean

from modelyard_serving.models.speech import Heard, Phrase, SpeechConfig

# Whisper's own thresholds: no-speech probability, mean logprob and compression ratio.
NO_SPEECH, UNSURE, LOOPING = 0.6, -1.0, 2.4
# A spoken word draws about half of the model's attention to one place, and an invented one about a tenth.
CLEAR_ATTENTION, FAINT_ATTENTION = 0.3, 0.2
# Measured on whisper-small. The mean of all heads is this much lower than that of the alignment heads.
AVERAGED_HEADS_DILUTION = 3
# A beep or a knock draws attention too, but yields no more tokens than this.
FEW_TOKENS = 5


def compression_ratio(text: str) -> float:
    return len(text.encode()) / len(zlib.compress(text.encode()))


def _attention(phrase: Phrase) -> float:
    return fmean([one.attention for one in phrase.tokens if one.attention is not None] or [0])


def _is_speech(heard: Heard, attention: float, config: SpeechConfig) -> bool:
    no_speech = NO_SPEECH if config.no_speech_threshold is None else config.no_speech_threshold
    unsure = UNSURE if config.logprob_threshold is None else config.logprob_threshold
    doubts_speech, doubts_text = heard.no_speech_prob > no_speech, heard.avg_logprob < unsure
    is_short = sum(len(phrase.tokens) for phrase in heard.phrases) <= FEW_TOKENS
    # Whisper's own rule. It can drop long speech under noise, so for long text it applies only if the model's
    # config sets the threshold.
    if doubts_speech and doubts_text and (is_short or config.no_speech_threshold is not None):
        return False
    if doubts_speech:
        least = CLEAR_ATTENTION
    elif doubts_text or heard.no_speech_prob > no_speech / 2:
        least = FAINT_ATTENTION
    else:
        least = 0
    return attention > (least if config.has_alignment_heads else least / AVERAGED_HEADS_DILUTION)


def without_invented(heard: Heard, config: SpeechConfig) -> Heard:
    """Empties each phrase that was not spoken."""
    best = max(map(_attention, heard.phrases), default=0)
    is_speech = _is_speech(heard, best, config)

    def is_spoken(phrase: Phrase) -> bool:
        is_punctuation = all(one.attention is None for one in phrase.tokens)
        return is_speech and (is_punctuation or _attention(phrase) > best / 3)

    phrases = [one if is_spoken(one) else replace(one, tokens=[]) for one in heard.phrases]
    return replace(heard, phrases=phrases)
