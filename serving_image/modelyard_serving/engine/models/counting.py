import asyncio
from collections.abc import Sequence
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
        self._tokenizer = Tokenizer.from_str(tokenizer.backend_tokenizer.to_str())
        self._tokenizer.no_truncation()
        self._tokenizer.no_padding()

    def _count(self, texts: Sequence[Text]) -> list[int]:
        # The batch form lets go of the GIL.
        batches = ([text] for text in texts)
        return [len(self._tokenizer.encode_batch_fast(batch)[0]) for batch in batches]

    async def count(self, texts: Sequence[Text], param: str) -> list[int]:
        characters = sum(len(text) if isinstance(text, str) else sum(map(len, text)) for text in texts)
        if characters > MOST_CHARACTERS:
            raise TooLargeError(
                f"{param} makes {characters:,} characters, and the limit is {MOST_CHARACTERS:,}.", param
            )
        if characters + len(texts) < FEW_CHARACTERS:
            return [
                len(self._tokenizer.encode(*([text] if isinstance(text, str) else text))) for text in texts
            ]
        return await asyncio.to_thread(self._count, texts)
