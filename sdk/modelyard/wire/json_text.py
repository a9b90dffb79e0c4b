"""Parses the JSON that callers and models write."""

import re

from pydantic_core import from_json

# The escape of a high surrogate with no low one after it, or of a low one with no high one before it.
LONE_SURROGATE = re.compile(
    rb"\\ud(?:[89ab][0-9a-f]{2}(?!\\ud[c-f])|(?<!\\ud[89ab][0-9a-f]{2}\\ud)[c-f][0-9a-f]{2})", re.IGNORECASE
)


def read_json(text: str | bytes) -> object:
    """Parses JSON, and raises ValueError even for NaN or deep nesting. A lone surrogate becomes U+FFFD.

    JavaScript writes one when it cuts a text inside an emoji, and an agent then resends it on every turn.
    """
    content = (text.encode() if isinstance(text, str) else text).removeprefix(b"\xef\xbb\xbf")
    try:
        return from_json(content, allow_inf_nan=False)
    except ValueError:
        if not LONE_SURROGATE.search(content):
            raise
    # Rewrites escaped backslashes first, so that every remaining backslash starts an escape.
    content = content.replace(b"\\\\", b"\\u005c")
    return from_json(LONE_SURROGATE.sub("\N{REPLACEMENT CHARACTER}".encode(), content), allow_inf_nan=False)
