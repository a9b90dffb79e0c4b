"""Reads a value that is written as in Python, as in JSON, or with a model's own quote token."""

import ast
import contextlib
import json
import re

from modelyard_serving.text.parsers.reader import (
    DEEPEST_JSON,
    SPACES,
    MismatchError,
    Parse,
    Reader,
    parse_json,
)

WORD = re.compile(r"[\w.+$-]*")
CONSTANTS = {"True": True, "False": False, "None": None}
WITHIN_QUOTES = {"'": re.compile(r"[^'\\]*"), '"': re.compile(r'[^"\\]*')}
AFTER_STRING = (",", ")", "]", "}", ":")


def python_literal(text: str) -> object:
    try:
        return parse_json(json.dumps(ast.literal_eval(text.strip())))
    except (SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
        raise MismatchError from None


def unescape(raw: str, quote: str) -> str:
    for decode in (parse_json, python_literal):
        with contextlib.suppress(MismatchError):
            if isinstance(text := decode(f"{quote}{raw}{quote}"), str):
                return text
    return raw


def _quoted(reader: Reader, quote: str) -> Parse[object]:
    """Reads a string. Some templates escape nothing, so a quote ends it only if a delimiter follows."""
    start = reader.at
    while True:
        yield from reader.run(WITHIN_QUOTES[quote])
        if (yield from reader.character()) != quote:
            yield from reader.character()
        elif (yield from reader.comes_next(AFTER_STRING)):
            break
    return unescape(reader.text[start : reader.at - 1], quote)


def _string(reader: Reader, quote: str) -> Parse[object]:
    """Reads a quoted string, or returns None if no string comes next."""
    for one in (quote, *WITHIN_QUOTES):
        if (yield from reader.take_spaced(one)):
            return (yield from _quoted(reader, one) if one in WITHIN_QUOTES else reader.until(one))
    return None


def _word(reader: Reader) -> Parse[str]:
    yield from reader.run(SPACES)
    return (yield from reader.run(WORD))


def _has_item(reader: Reader, closer: str, *, is_first: bool) -> Parse[bool]:
    has_comma = is_first or (yield from reader.take_spaced(","))
    if (yield from reader.take_spaced(closer)):
        return False
    if not has_comma:
        raise MismatchError
    return True


def read_literal(reader: Reader, quote: str, depth: int = 0) -> Parse[object]:
    if depth > DEEPEST_JSON:
        raise MismatchError
    if (text := (yield from _string(reader, quote))) is not None:
        return text
    if (yield from reader.take_spaced("[")):
        items: list[object] = []
        while (yield from _has_item(reader, "]", is_first=not items)):
            items.append((yield from read_literal(reader, quote, depth + 1)))
        return items
    if (yield from reader.take_spaced("{")):
        fields: dict[str, object] = {}
        while (yield from _has_item(reader, "}", is_first=not fields)):
            key = yield from _string(reader, quote)
            key = (yield from reader.until(":")).strip() if key is None else key
            yield from reader.take_spaced(":")
            fields[str(key)] = yield from read_literal(reader, quote, depth + 1)
        return fields
    word = yield from _word(reader)
    return CONSTANTS[word] if word in CONSTANTS else parse_json(word)
