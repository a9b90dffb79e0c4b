"""Incremental detokenization."""

from collections.abc import Callable, Container, Sequence

UNFINISHED = "\N{REPLACEMENT CHARACTER}"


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

    def _fresh_text(self) -> str:
        return self._decode(self._context + self._pending)[len(self._decode(self._context)) :]

    def push(self, token: int) -> str:
        if token in self._hidden:
            return ""
        self._pending.append(token)
        text = self._fresh_text()
        if not text or text.endswith(UNFINISHED):
            return ""
        self._context, self._pending = self._pending, []
        return text

    def flush(self) -> str:
        return self._fresh_text() if self._pending else ""
