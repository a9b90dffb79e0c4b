"""Incremental detokenization."""

from collections.abc import Callable, Container, Sequence

UNFINISHED = "\N{REPLACEMENT CHARACTER}"
# A character has at most four bytes, so it lies within this many tokens.
LONGEST_CHARACTER = 4


class Detokenizer:
    """Turns tokens into text as they come. The pieces join to what decoding them all at once gives.

    A token's text depends on the one before it, which decides its leading space, and a character may
    span several. So each new run of tokens is decoded together with the run before it.
    """

    def __init__(
        self, decode: Callable[[Sequence[int]], str], hidden: Container[int], context: Sequence[int] = ()
    ) -> None:
        self._decode, self._hidden = decode, hidden
        self._context = [token for token in context if token not in hidden]
        self._pending: list[int] = []
        # How many characters of the pending tokens have been returned already.
        self._sent = 0

    def _pending_text(self) -> str:
        return self._decode(self._context + self._pending)[len(self._decode(self._context)) :]

    def _settled(self, text: str) -> str:
        """The text that can no longer change, in a long run of tokens that each end mid-character."""
        # SentencePiece gives a replacement character for each byte of an unfinished character.
        unsent = text[self._sent :]
        held = min(len(unsent) - len(unsent.rstrip(UNFINISHED)), LONGEST_CHARACTER - 1)
        # The run's start is kept, since some tokenizers decode a whole run as invalid if any of it is.
        del self._pending[LONGEST_CHARACTER : -LONGEST_CHARACTER * (LONGEST_CHARACTER - 1)]
        self._sent = len(self._pending_text()) - held
        return unsent[: len(unsent) - held]

    def push(self, token: int) -> str:
        if token in self._hidden:
            return ""
        self._pending.append(token)
        text = self._pending_text()
        if not text or text.endswith(UNFINISHED):
            return self._settled(text) if len(self._pending) > LONGEST_CHARACTER else ""
        fresh = text[self._sent :]
        self._context, self._pending, self._sent = self._pending, [], 0
        return fresh

    def flush(self) -> str:
        return self._pending_text()[self._sent :] if self._pending else ""
