"""Counts a request's tokens before it is queued, and refuses or cuts what is too long for the model."""

import asyncio
from bisect import bisect_right
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple, TypeVar

from tokenizers import Encoding, Tokenizer

from modelyard.wire.truncation import TruncationOptions
from modelyard_serving.errors import BadRequestError, TextTooLongError, TooLargeError
from modelyard_serving.models.long_texts import characters_to_pass

MAX_CHARACTERS = 4_000_000
# The most characters of one text: LEAST_CHARACTERS, or CHARACTERS_PER_TOKEN per allowed token if more.
LEAST_CHARACTERS, CHARACTERS_PER_TOKEN = 2**17, 16
# Fewer characters than this are tokenized inline, which is quicker than handing them to a thread.
INLINE_CHARACTERS = 1000

Result = TypeVar("Result")
# One text, or a query and a document.
Texts = tuple[str, ...]


class Frame(NamedTuple):
    """What surrounds the texts in the model's input: a prompt or a template, and special tokens."""

    write: Callable[[Texts], Texts] = lambda texts: texts
    adds_special_tokens: bool = True
    # Roughly how many characters `write` adds.
    characters: int = 0


class Limit(NamedTuple):
    tokens: int
    truncates: bool
    keeps_end: bool


class Fitted(NamedTuple):
    texts: Texts
    # The token count, including the frame's tokens.
    tokens: int


NO_FRAME = Frame()


def _shares(lengths: list[int], tokens_left: int) -> list[int]:
    """The tokens that each text keeps. The longer text is truncated first, as in transformers."""
    if len(lengths) == 1:
        return [tokens_left]
    shorter = min(*lengths, tokens_left // 2)
    return [shorter, tokens_left - shorter] if lengths[0] <= lengths[1] else [tokens_left - shorter, shorter]


class TokenCounter:
    """Counts and truncates texts with its own copy of the tokenizer, whose truncation is off."""

    def __init__(self, tokenizer: Any, *, needs_tokens: bool = True) -> None:
        """`tokenizer` comes from either the transformers or the tokenizers library."""
        self._original, self._copy, self._needs_tokens = tokenizer, None, needs_tokens
        self._side = getattr(tokenizer, "truncation_side", "right")
        # One thread, so that many long texts do not take their memory all at once.
        self._thread = ThreadPoolExecutor(1, "counter")
        # A slow tokenizer needs no copy: it has no settings that a call could change.
        if isinstance(backend := getattr(tokenizer, "backend_tokenizer", tokenizer), Tokenizer):
            self._copy = Tokenizer.from_str(backend.to_str())
            self._copy.encode_special_tokens = backend.encode_special_tokens
            self._copy.no_truncation()
            self._copy.no_padding()

    def limit(self, longest: int, options: TruncationOptions) -> Limit:
        """The token limit that results from a request's options and the model's `longest` input."""
        asked, keeps_end = options.truncate_prompt_tokens, (options.truncation_side or self._side) == "left"
        if asked is None or asked > longest:
            return Limit(longest, options.truncate, keeps_end)
        return Limit(asked if asked > 0 else longest, truncates=True, keeps_end=keeps_end)

    async def fit(
        self, inputs: Mapping[str, Texts], limit: Limit, param: str, frame: Frame = NO_FRAME
    ) -> list[Fitted]:
        """Fits each input to the limit, or raises a 400 that names its key. The frame is never cut."""
        characters = sum(frame.characters + sum(map(len, texts)) for texts in inputs.values())
        return await self._run(
            lambda: [self._fitted(name, texts, limit, frame) for name, texts in inputs.items()],
            characters,
            len(inputs),
            param,
        )

    async def count(self, text: str) -> int:
        return await self._run(lambda: self._length(text, special=True), len(text), 1, "text")

    async def cut(self, texts: Sequence[str], tokens: int, param: str) -> list[str]:
        """Truncates each text to its first `tokens` tokens."""
        limit = Limit(tokens, truncates=True, keeps_end=False)
        return await self._run(
            lambda: [self._cut(self._shortened(text, limit, param), tokens, False) for text in texts],
            sum(map(len, texts)),
            len(texts),
            param,
        )

    async def _run(self, work: Callable[[], Result], characters: int, texts: int, param: str) -> Result:
        if characters > MAX_CHARACTERS:
            message = f"{param} makes {characters:,} characters, and the limit is {MAX_CHARACTERS:,}."
            raise TooLargeError(message, param)
        if characters + texts < INLINE_CHARACTERS:
            return work()
        return await asyncio.get_running_loop().run_in_executor(self._thread, work)

    def ids(self, *texts: str, special: bool = True) -> list[int]:
        if self._copy is None:
            return list(self._original.encode(*texts, add_special_tokens=special, verbose=False))
        return list(self._encoded(self._copy, texts, special).ids)

    @staticmethod
    def _encoded(tokenizer: Tokenizer, texts: Texts, special: bool) -> Encoding:
        # Unlike `encode`, this releases the GIL.
        inputs = [texts if len(texts) > 1 else texts[0]]
        encoded: Encoding = tokenizer.encode_batch_fast(inputs, add_special_tokens=special)[0]
        return encoded

    def _length(self, *texts: str, special: bool = False) -> int:
        return len(
            self._encoded(self._copy, texts, special) if self._copy else self.ids(*texts, special=special)
        )

    def _shortened(self, text: str, limit: Limit, param: str) -> str:
        """Drops what surely lies beyond the limit, without tokenizing it."""
        # A text with few tokens for its length, such as one endless word, still costs memory to tokenize.
        most = max(LEAST_CHARACTERS, CHARACTERS_PER_TOKEN * limit.tokens)
        part = text[-most - 1 :] if limit.keeps_end else text[: most + 1]
        kept = characters_to_pass(part, limit.tokens, self._length, limit.keeps_end)
        if kept > most:
            message = f"{param} has a text of over {most:,} characters with next to no tokens."
            raise TooLargeError(message, param)
        return text[len(text) - kept :] if limit.keeps_end else text[:kept]

    def _cut(self, text: str, tokens: int, keeps_end: bool) -> str:
        """Truncates the text to `tokens` tokens. A text that is too long always loses a character or more."""

        def part(characters: int) -> str:
            return text[len(text) - characters :] if keeps_end else text[:characters]

        if self._copy is None:
            sizes = range(1, len(text) + 1)
            fits = self._length(text) <= tokens
            return (
                text if fits else part(bisect_right(sizes, tokens, key=lambda one: self._length(part(one))))
            )
        offsets = self._copy.encode_batch([text], add_special_tokens=False)[0].offsets
        if len(offsets) <= tokens:
            return text
        if keeps_end:
            kept = len(text) - offsets[-tokens - 1][1]
        else:
            # Several tokens may share one character, which is then dropped whole.
            kept = min(offsets[tokens - 1][1], offsets[tokens][0])
        return part(min(kept, len(text) - 1))

    def _fitted(self, name: str, given: Texts, limit: Limit, frame: Frame) -> Fitted:
        texts = tuple(self._shortened(text, limit, name) for text in given)
        company = " with the query" if len(given) > 1 else ""
        if texts != given and not limit.truncates:
            raise TextTooLongError(name, limit.tokens + 1, limit.tokens, company, is_whole=False)
        # A truncated text may tokenize differently at the cut, so it is counted again.
        while (tokens := self._length(*frame.write(texts), special=frame.adds_special_tokens)) > limit.tokens:
            lengths = [self._length(text) for text in texts]
            if (tokens_left := sum(lengths) - (tokens - limit.tokens)) < 1:
                message = (
                    f"{name} has no room: the limit is {limit.tokens} tokens, and the model's prompt "
                    f"and special tokens take {tokens - sum(lengths)}."
                )
                raise BadRequestError(message, name, "context_length_exceeded")
            if not limit.truncates:
                raise TextTooLongError(name, tokens, limit.tokens, company)
            shares = zip(texts, _shares(lengths, tokens_left), strict=True)
            texts = tuple(self._cut(text, share, limit.keeps_end) for text, share in shares)
        if self._needs_tokens and not tokens:
            raise BadRequestError(f"{name} must give at least one token.", name)
        return Fitted(texts, tokens)
