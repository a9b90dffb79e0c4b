import asyncio
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from tokenizers import Tokenizer

from modelyard_serving.errors import TooLargeError

# Tokenizing takes over 100 bytes of memory for a character.
MOST_CHARACTERS = 4_000_000
# Less than this is tokenized sooner than it is handed to a thread.
FEW_CHARACTERS = 1000

Text = str | tuple[str, str]


class Counter:
    """Counts tokens for the event loop, with a copy of a tokenizer that cuts nothing."""

    def __init__(self, tokenizer: Any) -> None:
        self._original, self._copy = tokenizer, None
        # One, so that long texts do not take their memory all at once.
        self._thread = ThreadPoolExecutor(1, "counter")
        # One that is written in Python has no settings that a call could change.
        if tokenizer.is_fast:
            self._copy = Tokenizer.from_str(tokenizer.backend_tokenizer.to_str())
            self._copy.no_truncation()
            self._copy.no_padding()

    def _length(self, text: Text, *, lets_go_of_the_gil: bool) -> int:
        parts = [text] if isinstance(text, str) else text
        if self._copy is None:
            return len(self._original.encode(*parts, verbose=False))
        return len(
            self._copy.encode_batch_fast([text])[0] if lets_go_of_the_gil else self._copy.encode(*parts)
        )

    async def count(self, texts: Sequence[Text], param: str) -> list[int]:
        characters = sum(len(text) if isinstance(text, str) else sum(map(len, text)) for text in texts)
        if characters > MOST_CHARACTERS:
            raise TooLargeError(
                f"{param} makes {characters:,} characters, and the limit is {MOST_CHARACTERS:,}.", param
            )
        if characters + len(texts) < FEW_CHARACTERS:
            return [self._length(text, lets_go_of_the_gil=False) for text in texts]
        return await asyncio.get_running_loop().run_in_executor(
            self._thread, lambda: [self._length(text, lets_go_of_the_gil=True) for text in texts]
        )
