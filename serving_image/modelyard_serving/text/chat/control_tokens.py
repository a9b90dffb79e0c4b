"""Keeps a caller's text from becoming a control token, so that typing an end-of-turn token ends no turn."""

import re
from collections.abc import Iterable
from typing import Any

from tokenizers import Tokenizer

# While the template runs, these two Unicode noncharacters enclose each control token in a caller's text.
OPENS, CLOSES = "\ufdd0", "\ufdd1"


def _without_added_tokens(tokenizer: Any) -> Tokenizer | None:
    if (backend := getattr(tokenizer, "backend_tokenizer", None)) is None:
        return None
    plain = Tokenizer(backend.model)
    for part in ("normalizer", "pre_tokenizer"):
        if (step := getattr(backend, part)) is not None:
            setattr(plain, part, step)
    return plain


class ControlTokens:
    """Escapes control tokens: the special tokens, and the other added tokens that the template writes."""

    def __init__(self, tokenizer: Any, literals: Iterable[str], deleted: Iterable[str]) -> None:
        """`literals` are the template's own texts, and `deleted` those that it takes out of a message."""
        self._deleted = tuple(deleted)
        written, declared = "\0".join(literals), tokenizer.chat_control_tokens
        texts = [
            token.content
            for token in tokenizer.added_tokens_decoder.values()
            if token.special
            or (token.content.strip() and token.content in (written if declared is None else declared))
        ]
        any_token = "|".join(map(re.escape, sorted(texts, key=len, reverse=True))) or "(?!)"
        self._token = re.compile(any_token)
        # A template may escape the marks, as JSON or Python would, or cut a text between them.
        self._marked = re.compile(
            rf"(?:{OPENS}|\\{{1,4}}ufdd0)({any_token})(?:{CLOSES}|\\{{1,4}}ufdd1)|[{OPENS}{CLOSES}]"
        )
        self._plain = _without_added_tokens(tokenizer)

    def _marked_text(self, text: str) -> str:
        rest = self._token.sub(OPENS, text)
        for deleted in self._deleted:
            if deleted in rest and (formed := self._token.search(rest := rest.replace(deleted, ""))):
                raise ValueError(f"it deletes {deleted} from a text, which would leave the token {formed[0]}")
        return self._token.sub(f"{OPENS}\\g<0>{CLOSES}", text)

    def marked(self, value: Any) -> Any:
        """A copy of a template's input, with the control tokens in its texts and keys marked."""
        if isinstance(value, str):
            return self._marked_text(value.replace(OPENS, "").replace(CLOSES, ""))
        if isinstance(value, dict):
            return {self.marked(key): self.marked(one) for key, one in value.items()}
        return list(map(self.marked, value)) if isinstance(value, list | tuple) else value

    def _ids(self, tokenizer: Any, text: str, *, as_text: bool) -> list[int]:
        if as_text and self._plain:
            return list(self._plain.encode(text).ids)
        options = {"split_special_tokens": True} if as_text else {}
        return list(tokenizer.encode(text, add_special_tokens=False, verbose=False, **options))

    def _later_ids(self, tokenizer: Any, text: str, *, as_text: bool) -> list[int]:
        """Encodes text from mid-prompt. A newline is prepended to absorb SentencePiece's leading space."""
        newline, ids = (self._ids(tokenizer, one, as_text=as_text) for one in ("\n", f"\n{text}"))
        ids = (
            ids[len(newline) :]
            if ids[: len(newline)] == newline
            else self._ids(tokenizer, text, as_text=as_text)
        )
        if as_text and tokenizer.convert_tokens_to_ids(text) in ids:
            raise ValueError(f"the tokenizer cannot write {text} as plain text")
        return ids

    def encode(self, tokenizer: Any, text: str) -> list[int]:
        """Encodes the template's output, with each marked control token as plain text."""
        first, *pieces = self._marked.split(text)
        ids = self._ids(tokenizer, first, as_text=False)
        for number, piece in enumerate(pieces):
            ids += self._later_ids(tokenizer, piece, as_text=number % 2 == 0) if piece else []
        return ids
