"""On OpenAI's and Anthropic's routes, an unknown field is ignored, unless it looks like a mistake."""

import difflib
import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import lru_cache

MOST_IGNORED = 256
LONGEST_NAME = 64
# High enough that top_a is not taken for a misspelt top_p.
SIMILARITY = 0.85
# Each API names its token limit differently, and silently ignoring one would give a costly long reply.
TOKEN_LIMITS = ("max_completion_tokens", "max_output_tokens", "max_tokens", "max_new_tokens")

_ignored: ContextVar[set[str] | None] = ContextVar("ignored", default=None)
_ignores_unknown: ContextVar[bool] = ContextVar("ignores_unknown", default=False)


@contextmanager
def ignoring_unknown_fields(*, ignores: bool) -> Iterator[set[str]]:
    """Collects the names passed to `note_ignored`. With `ignores`, unknown fields are ignored and noted.

    A strict route must call this too, since a request can inherit the context of the previous
    request on its connection.
    """
    names = set[str]()
    names_token, ignores_token = _ignored.set(names), _ignores_unknown.set(ignores)
    try:
        yield names
    finally:
        _ignored.reset(names_token)
        _ignores_unknown.reset(ignores_token)


def is_ignoring() -> bool:
    return _ignores_unknown.get()


def note_ignored(name: str) -> bool:
    """Records a name for the response header. False once there are too many, as each takes time to check."""
    if (names := _ignored.get()) is None or (len(names) >= MOST_IGNORED and name not in names):
        return False
    names.add(name)
    return True


def _letters(name: str) -> str:
    return re.sub(r"[\s_-]", "", name).lower()


@lru_cache(4096)
def _misspelt(name: str, known: frozenset[str]) -> str | None:
    letters, by_letters = _letters(name), {_letters(one): one for one in sorted(known)}
    swapped = [one for one in by_letters if sorted(one) == sorted(letters)]
    close = swapped or difflib.get_close_matches(letters, by_letters, 1, SIMILARITY)
    return by_letters[close[0]] if close else None


def near_miss(name: str, known: frozenset[str], given: Collection[str]) -> str | None:
    """The known field that `name` was probably meant to be."""
    if name in TOKEN_LIMITS:
        limits = [one for one in TOKEN_LIMITS if one in known]
        return limits[0] if limits and not any(one in given for one in limits) else None
    return _misspelt(name, known) if len(name) <= LONGEST_NAME else None
