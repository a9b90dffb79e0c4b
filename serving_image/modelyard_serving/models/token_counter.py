"""Counts a request's tokens before it is queued, to check its length and to size batches."""

import asyncio
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple

from tokenizers import Tokenizer

from modelyard_serving.errors import TooLargeError
from modelyard_serving.models.long_texts import PIECE_CHARACTERS, characters_to_pass

MAX_CHARACTERS = 4_000_000
# One text may have the larger of these.
LEAST_CHARACTERS, CHARACTERS_PER_TOKEN = 2**17, 16
# Less than this is tokenized sooner than it is handed to a thread.
INLINE_CHARACTERS = 1000

Text = str | tuple[str, str]


def _checked_size(texts: Sequence[Text], param: str) -> int:
    characters = sum(len(text) if isinstance(text, str) else sum(map(len, text)) for text in texts)
    if characters > MAX_CHARACTERS:
        raise TooLargeError(
            f"{param} makes {characters:,} characters, and the limit is {MAX_CHARACTERS:,}.", param
        )
    return characters


class Counted(NamedTuple):
    text: str
    tokens: int
    # If not, `text` is only as much as surely passes the limit, and `tokens` is one more than that limit.
    is_whole: bool


class TokenCounter:
    """Uses its own copy of the tokenizer, with truncation off."""

    def __init__(self, tokenizer: Any) -> None:
        self._original, self._copy = tokenizer, None
        # One thread, so that many long texts do not take their memory all at once.
        self._thread = ThreadPoolExecutor(1, "counter")
        # A slow tokenizer needs no copy: it has no settings that a call could change.
        if tokenizer.is_fast:
            self._copy = Tokenizer.from_str(tokenizer.backend_tokenizer.to_str())
            self._copy.no_truncation()
            self._copy.no_padding()

    def _length(self, text: Text, *, release_gil: bool) -> int:
        parts = [text] if isinstance(text, str) else text
        if self._copy is None:
            return len(self._original.encode(*parts, verbose=False))
        return len(self._copy.encode_batch_fast([text])[0] if release_gil else self._copy.encode(*parts))

    async def count(self, texts: Sequence[Text], param: str) -> list[int]:
        if _checked_size(texts, param) + len(texts) < INLINE_CHARACTERS:
            return [self._length(text, release_gil=False) for text in texts]
        return await asyncio.get_running_loop().run_in_executor(
            self._thread, lambda: [self._length(text, release_gil=True) for text in texts]
        )

    def _shortened(self, text: str, tokens: int, param: str) -> str:
        from_end = self._original.truncation_side == "left"
        # What has few tokens for its length, such as one endless word, costs memory all the same.
        most = max(LEAST_CHARACTERS, CHARACTERS_PER_TOKEN * tokens)
        part = text[-most - 1 :] if from_end else text[: most + 1]
        kept = characters_to_pass(part, tokens, lambda piece: self._length(piece, release_gil=True), from_end)
        if kept > most:
            message = f"{param} has a text of over {most:,} characters with next to no tokens."
            raise TooLargeError(message, param)
        return text[len(text) - kept :] if from_end else text[:kept]

    async def shorten(self, texts: Sequence[str], tokens: int, param: str) -> list[str]:
        """Cuts each text somewhere beyond that many tokens, so that what the model sees is the same."""
        _checked_size(texts, param)
        if all(len(text) <= PIECE_CHARACTERS for text in texts):
            return list(texts)
        return await asyncio.get_running_loop().run_in_executor(
            self._thread, lambda: [self._shortened(text, tokens, param) for text in texts]
        )

    async def count_up_to(
        self, texts: Sequence[str], longest: int, param: str, framed: Callable[[str], Text] = str
    ) -> list[Counted]:
        """`framed` adds what the model reads with each text."""
        pairs = list(zip(texts, await self.shorten(texts, longest, param), strict=True))
        counts = iter(await self.count([framed(text) for text, kept in pairs if kept == text], param))
        return [
            Counted(text, next(counts), is_whole=True)
            if kept == text
            else Counted(kept, longest + 1, is_whole=False)
            for text, kept in pairs
        ]

    def _start_of(self, text: str, tokens: int) -> str:
        if self._copy is None:
            ids = self._original.encode(text, add_special_tokens=False, verbose=False)
            return text if len(ids) <= tokens else str(self._original.decode(ids[:tokens]))
        [encoding] = self._copy.encode_batch([text], add_special_tokens=False)
        return text if len(encoding) <= tokens else text[: encoding.offsets[tokens - 1][1]]

    async def cut(self, texts: Sequence[str], tokens: int, param: str) -> list[str]:
        """Each text up to that many tokens."""
        texts = await self.shorten(texts, tokens, param)
        return await asyncio.get_running_loop().run_in_executor(
            self._thread, lambda: [self._start_of(text, tokens) for text in texts]
        )
