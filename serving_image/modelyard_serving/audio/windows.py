"""Transcribes a recording a few windows at a time, so that they share batches with other requests'.

A window ends in a pause. Where there is none, or the model stops early, the next window overlaps it. The
model is then given the words of the overlap as the start of its text, so it neither repeats nor skips any.
The windows that begin in later pauses depend on no text, and are transcribed ahead in the same batch.
"""

import math
from collections import deque
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from modelyard.wire.audio import Segment
from modelyard_serving.audio.hallucinations import LOOPING, compression_ratio, without_invented
from modelyard_serving.audio.recording import Recording
from modelyard_serving.models.speech import RATE, Heard, Phrase, SpeechConfig, Window

TEMPERATURES = (0.2, 0.4, 0.6, 0.8, 1.0)

# These lengths are in samples.
# The model only guesses at words this close to a cut, so the next window transcribes them again.
NEAR_CUT = 3 * RATE // 2
OVERLAP = 5 * RATE
# A token's time lies in the middle of about this much sound.
WORD = RATE // 2
# If more sound than this follows a window's last word, the model may have stopped early.
UNHEARD = RATE
# If more sound than this lies between two words, the model may have skipped a sentence.
SKIPPED = 5 * RATE // 2
# Each window starts at least this far after the previous one.
LEAST_STEP = RATE
# In seconds: how far a segment may reach beyond its words.
SEGMENT_MARGIN = 2

WINDOWS_AT_ONCE = 4

Listen = Callable[[list[Window]], Awaitable[list[Heard]]]


@dataclass(frozen=True)
class _Position:
    """Where a window starts."""

    start: int
    # The transcript's last words, if the window overlaps them.
    prefix: tuple[int, ...] = ()


@dataclass(frozen=True)
class _Span:
    start: int
    # The pause in which it ends. With none, it is cut at the window's length.
    pause: int | None


@dataclass(frozen=True)
class _Result:
    heard: Heard
    start: int
    end: int
    # Whether the window ends in the middle of sound, and not in a pause.
    is_cut: bool
    temperature: float
    compression_ratio: float


@dataclass(frozen=True)
class _Ahead:
    """A later window, which has been transcribed already."""

    # Where the window before it ends.
    pause: int
    result: _Result


class Transcriber:
    """Transcribes one recording. `settings` has the request's task, language, prompt and temperature."""

    def __init__(
        self,
        recording: Recording,
        settings: Window,
        config: SpeechConfig,
        listen: Listen,
        text: Callable[[Sequence[int]], str],
    ) -> None:
        self._recording, self._settings, self._config = recording, settings, config
        self._listen, self._text = listen, text
        self.segments: list[Segment] = []
        # If the request names no language, the first window with speech decides it.
        self.language = settings.language
        # The segments' tokens, and the sample at which each is spoken.
        self._tokens: list[int] = []
        self._spoken_at: list[int] = []
        # The number of tokens up to the last word. A prefix ends there, before any punctuation, since after a
        # full stop the model may skip a word such as "on".
        self._words_end = 0
        self._ahead = deque[_Ahead]()

    def _prompt(self, position: _Position) -> tuple[int, ...]:
        tokens = self._settings.prompt
        if self._config.condition_on_prev_tokens:
            end = self._words_end - len(position.prefix) if position.prefix else len(self._tokens)
            tokens += tuple(self._tokens[:end])
        return tokens[-self._config.max_prompt_tokens :]

    def _spans(self, start: int, longest: int) -> list[_Span]:
        """The window at `start`, and the later ones that can share its batch."""
        after = max([start + LEAST_STEP, *self._spoken_at[-1:]])
        pause = self._recording.window_end(start, longest, after)
        if self._ahead and after < self._ahead[0].pause < (pause or start + longest):
            pause = self._ahead[0].pause
        spans = [_Span(start, pause)]
        needs_text = not self.language or self._config.condition_on_prev_tokens
        if needs_text or self._ahead or longest < self._config.window_samples:
            return spans
        while pause and len(spans) < WINDOWS_AT_ONCE:
            if (later := self._recording.window_start(pause)) is None:
                break
            pause = self._recording.window_end(later, longest, later + LEAST_STEP)
            spans.append(_Span(later, pause))
        return spans

    def _before_skip(self, heard: Heard, start: int) -> Heard:
        """Drops a phrase in or before which sound has no words, and all after it, to be heard again."""
        words = [
            (number, start + round(token.time * RATE))
            for number, phrase in enumerate(heard.phrases)
            for token in phrase.tokens
        ]
        for count, ((_, before), (number, after)) in enumerate(pairwise(words), 1):
            if self._recording.active_samples(before, after) > SKIPPED:
                # Keeping the first phrase's start ensures progress.
                first = replace(heard.phrases[number], tokens=heard.phrases[number].tokens[:count])
                kept = heard.phrases[:number] if number > words[0][0] else [*heard.phrases[:number], first]
                return replace(heard, phrases=kept, is_complete=False)
        return heard

    def _result(self, heard: Heard, start: int, window: Window, *, is_cut: bool) -> _Result:
        heard = self._before_skip(without_invented(heard, self._config), start)
        text = self._text([token.id for phrase in heard.phrases for token in phrase.tokens])
        return _Result(
            heard, start, start + len(window.samples), is_cut, window.temperature, compression_ratio(text)
        )

    def _heard_ahead(self, position: _Position) -> _Result | None:
        while self._ahead and self._ahead[0].result.start < position.start:
            self._ahead.popleft()
        is_next = self._ahead and position == _Position(self._ahead[0].result.start)
        return self._ahead.popleft().result if is_next else None

    async def _hear(self, position: _Position, longest: int, temperature: float) -> _Result:
        spans = self._spans(position.start, longest)
        settings = replace(
            self._settings, language=self.language, prompt=self._prompt(position), temperature=temperature
        )
        windows = [
            replace(settings, samples=self._recording.samples[one.start : one.pause or one.start + longest])
            for one in spans
        ]
        windows[0] = replace(windows[0], prefix=position.prefix)
        result, *later = (
            self._result(heard, span.start, window, is_cut=span.pause is None)
            for heard, window, span in zip(await self._listen(windows), windows, spans, strict=True)
        )
        self._ahead += map(_Ahead, (one.pause for one in spans if one.pause), later)
        return result

    async def _hear_without_loops(self, position: _Position) -> _Result:
        """Transcribes a window, and retries if the text loops.

        It samples only if the text hit the token limit, since people repeat themselves too and
        sampling would garble that.
        """
        longest, asked = self._config.window_samples, self._settings.temperature
        result = self._heard_ahead(position) or await self._hear(position, longest, asked)
        if result.compression_ratio > LOOPING and result.end - result.start > longest // 2:
            result = await self._hear(position, longest // 2, asked)
        for temperature in () if asked else TEMPERATURES:
            if result.compression_ratio <= LOOPING or not result.heard.reached_token_limit:
                break
            result = await self._hear(position, longest // 2, temperature)
        return result

    def _add_segment(self, result: _Result, phrase: Phrase, continues_last: bool) -> None:
        offset, first, last = result.start / RATE, phrase.tokens[0].time, phrase.tokens[-1].time
        start = offset + min(max(phrase.start, first - SEGMENT_MARGIN), first)
        end = min(offset + min(max(phrase.end, last), last + SEGMENT_MARGIN), result.end / RATE)
        tokens = [one.id for one in phrase.tokens]
        for token in phrase.tokens:
            self._tokens.append(token.id)
            self._spoken_at.append(result.start + round(token.time * RATE))
            if token.attention is not None:
                self._words_end = len(self._tokens)
        if continues_last:
            continued = self.segments.pop()
            start, tokens = continued.start, continued.tokens + tokens
        elif self.segments:
            before = self.segments[-1]
            start = max(start, before.start)
            before.end = min(before.end, round(start, 2))
        segment = Segment(
            id=len(self.segments),
            seek=round(100 * offset),
            start=round(start, 2),
            end=round(max(start, end), 2),
            text=self._text(tokens),
            tokens=tokens,
            temperature=result.temperature,
            avg_logprob=result.heard.avg_logprob,
            compression_ratio=result.compression_ratio,
            no_speech_prob=result.heard.no_speech_prob,
        )
        self.segments.append(segment)

    def _drop_last_punctuation(self) -> None:
        count, last = len(self._tokens) - self._words_end, self.segments[-1]
        if 0 < count < len(last.tokens):
            del self._tokens[-count:], self._spoken_at[-count:], last.tokens[-count:]
            last.text = self._text(last.tokens)

    def _add_segments(self, result: _Result, position: _Position) -> bool:
        """Adds the window's phrases to the transcript, and returns whether it had new words."""
        latest = (result.end - result.start - NEAR_CUT) / RATE if result.is_cut else math.inf
        phrases = [
            replace(phrase, tokens=[one for one in phrase.tokens if one.time <= latest])
            for phrase in result.heard.phrases
        ]
        if all(token.attention is None for phrase in phrases for token in phrase.tokens):
            return False
        if position.prefix:
            self._drop_last_punctuation()
        for number, phrase in enumerate(phrases):
            if phrase.tokens:
                self._add_segment(result, phrase, continues_last=number == 0 and bool(position.prefix))
        self.language = result.heard.language
        return True

    def _after_last_word(self, position: _Position) -> _Position:
        word_end = max(self._spoken_at[-1] + WORD // 2, position.start + LEAST_STEP)
        return _Position(self._recording.pause_near(word_end) or word_end)

    def _overlap(self, position: _Position) -> _Position:
        earliest = max(self._spoken_at[-1] - OVERLAP, position.start + LEAST_STEP)
        first = self._words_end
        # The prefix is kept short, to leave the model enough tokens to continue.
        least = max(0, first - self._config.max_prompt_tokens // 3)
        while first > least and self._spoken_at[first - 1] - WORD // 2 >= earliest:
            first -= 1
        if first == self._words_end:
            return self._after_last_word(position)
        return _Position(self._spoken_at[first] - WORD // 2, tuple(self._tokens[first : self._words_end]))

    def _after_words(self, result: _Result, position: _Position) -> _Position:
        unheard = self._recording.active_samples(self._spoken_at[-1] + WORD, result.end)
        if not result.is_cut and unheard <= (UNHEARD if result.heard.is_complete else 0):
            return _Position(result.end)
        return self._overlap(position)

    def _after_no_words(self, result: _Result, position: _Position) -> _Position:
        if position.prefix:
            return self._after_last_word(position)
        # The model can miss speech that begins late in a window of other sound.
        return _Position((result.start + result.end) // 2 if result.is_cut else result.end)

    async def run(self) -> None:
        position = _Position(0)
        while (start := self._recording.window_start(position.start)) is not None:
            position = position if position.prefix else _Position(start)
            result = await self._hear_without_loops(position)
            has_words = self._add_segments(result, position)
            position = (self._after_words if has_words else self._after_no_words)(result, position)
