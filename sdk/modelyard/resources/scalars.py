"""Parses an unquoted YAML value as kubectl does. Its parser, go-yaml 2, differs from PyYAML."""

import math
import re
from contextlib import suppress


def _spellings(*words: str) -> list[str]:
    return [spelling for word in words for spelling in (word, word.title(), word.upper())]


WORDS: dict[str, bool | float | None] = {
    **dict.fromkeys(_spellings("", "~", "null")),
    **dict.fromkeys(_spellings("y", "yes", "true", "on"), True),
    **dict.fromkeys(_spellings("n", "no", "false", "off"), False),
    **dict.fromkeys(_spellings(".inf", "+.inf"), math.inf),
    **dict.fromkeys(_spellings("-.inf"), -math.inf),
    **dict.fromkeys([".nan", ".NaN", ".NAN"], math.nan),
}
INTEGER = re.compile("[-+]?(?:(?P<octal>0[0-7]+)|0|[1-9][0-9]*|0[xX][0-9a-fA-F]+|0[oO][0-7]+|0[bB][01]+)")
FLOAT = re.compile(r"[-+]?(\.[0-9]+|[0-9]+(\.[0-9]*)?)([eE][-+]?[0-9]+)?")


def plain_value(text: str) -> str | bool | float | None:
    """The value of an unquoted scalar. A number that overflows stays text."""
    if text in WORDS:
        return WORDS[text]
    digits = text if text.startswith("_") else text.replace("_", "")
    # `int` raises ValueError for a number with thousands of digits.
    with suppress(ValueError):
        if found := INTEGER.fullmatch(digits):
            number = int(digits, 8 if found["octal"] else 0)
            if -(2**63) <= number < 2**64:
                return number
    return float(digits) if FLOAT.fullmatch(digits) and math.isfinite(float(digits)) else text
