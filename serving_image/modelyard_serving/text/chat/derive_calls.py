"""Derives a model's tool-call format from what its chat template writes for example calls."""

import json
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace

from modelyard.resources.schema import Json
from modelyard.wire.tools import Function
from modelyard_serving.text.parsers.call_format import (
    CDATA,
    ID,
    INDEX,
    KEY,
    LEXEME,
    NAME,
    Call,
    CallFormat,
    Pairs,
    lexemes,
)
from modelyard_serving.text.parsers.reply_parser import ParserConfig, ReplyParser

NAMES = ("function_one", "function_two", "function_six")
# Nine letters and digits, since Mistral's templates take no other id.
IDS = ("callidone", "callidtwo", "callidsix")
KEYS = ("key_one", "key_two")
STRINGS: Json = dict(zip(KEYS, ("valueone", "valuetwo"), strict=True))
NUMBERS: Json = dict(zip(KEYS, (4711, 4712), strict=True))

# Gives the text that the template writes for an assistant's calls, or "" if it writes none.
WriteCalls = Callable[[Sequence[Call]], str]


def common_start(one: str, other: str) -> str:
    """The common prefix of two texts. It never ends inside a marker or a word."""
    shared = ""
    for own, theirs in zip(LEXEME.findall(one), LEXEME.findall(other), strict=False):
        if own != theirs:
            break
        shared += own
    return shared


def common_end(one: str, other: str) -> str:
    shared = ""
    for own, theirs in zip(LEXEME.findall(one)[::-1], LEXEME.findall(other)[::-1], strict=False):
        if own != theirs:
            break
        shared = own + shared
    return shared


def _around(text: str, words: Sequence[object]) -> list[str]:
    """The texts before, between and after the words. Raises ValueError if one is missing."""
    parts = []
    for word in map(str, words):
        at = text.index(word)
        parts.append(text[:at])
        text = text[at + len(word) :]
    return [*parts, text]


def _elements(write: WriteCalls, before: str, key_end: str, after: str) -> Pairs:
    """Derives an XML format, whose end tag repeats the key. `after` runs from a value to the next key."""
    end_tag, _, rest = after.partition(KEYS[0] + key_end.rstrip())
    key_start = common_end(before, rest)
    pairs = Pairs(key_start, key_end, end_tag + KEY + key_end.rstrip(), rest.removesuffix(key_start))
    item = rf"{re.escape(key_start)}(\w+){re.escape(key_end)}{STRINGS[KEYS[0]]}"
    found = re.search(item, write([(NAMES[0], {KEYS[0]: [STRINGS[KEYS[0]]]})]))
    return replace(pairs, item_key=found[1] if found else None)


def _pairs(write: WriteCalls) -> Pairs:
    (_, before, string_end, after_string, _, last_string), (_, _, key_end, after, _, last) = (
        _around(
            write([(NAMES[0], arguments)]), [NAMES[0], *(one for pair in arguments.items() for one in pair)]
        )
        for arguments in (STRINGS, NUMBERS)
    )
    if KEYS[0] in after:
        return _elements(write, before, key_end, after)
    value_end = common_start(after, last)
    key_start = common_end(before, after[len(value_end) :])
    pairs = Pairs(key_start, key_end, value_end, after[len(value_end) :].removesuffix(key_start))
    quote = string_end.removeprefix(key_end)
    if quote and (after_string, last_string) == (quote + after, quote + last):
        return replace(pairs, quote=quote)
    if not value_end:
        raise ValueError("nothing ends a value")
    uses_cdata = CDATA[0] in write([(NAMES[0], {KEYS[0]: "<a>\n&"})])
    return replace(pairs, string_key_end=string_end if quote else None, uses_cdata=uses_cdata)


def _json_in(text: str) -> str | None:
    """The example's arguments, if the text has them as a JSON object."""
    start = text.rfind("{", 0, text.index(KEYS[0]))
    try:
        value, end = json.JSONDecoder().raw_decode(text, max(0, start))
    except ValueError:
        return None
    return text[start:end] if value == NUMBERS else None


def _texts_around_calls(write: WriteCalls, arguments: str) -> list[str]:
    """For up to three calls: the text before each name, the text after each name, and the end."""
    for names in (NAMES, NAMES[:2], NAMES[:1]):
        with suppress(ValueError):
            text = write([(name, NUMBERS) for name in names])
            parts = _around(text, [one for name in names for one in (name, arguments)])
            return [re.sub("|".join(NAMES), NAME, re.sub("|".join(IDS), ID, part)) for part in parts]
    raise ValueError("it writes no call")


def _derive(write: WriteCalls) -> CallFormat:
    pairs = None if (arguments := _json_in(write([(NAMES[0], NUMBERS)]))) else _pairs(write)
    start, *middle, end = _texts_around_calls(write, pairs.write(NUMBERS) if pairs else arguments or "")
    after_names, betweens = middle[::2], middle[1::2]
    # A number that differs from one call to the next is the call's index.
    after_name = re.sub(r"\d+", INDEX, after_names[0]) if len(set(after_names)) > 1 else after_names[0]
    if not betweens:
        return CallFormat(start.lstrip(), after_name, end.rstrip(), pairs=pairs)
    between = betweens[0]
    if len(set(betweens)) > 1:
        start, between, end = (re.sub(r"\d+", INDEX, one) for one in (start, between, end))
    closer = common_start(between, end).rstrip()
    form = CallFormat(
        start.lstrip(), after_name, closer, between[len(closer) :], end[len(closer) :].rstrip(), pairs
    )
    # If each call stands by itself, any text after the last one is just the end of the turn.
    return replace(form, end="") if form.repeats_start else form


def _reads_back(form: CallFormat) -> bool:
    if form.pairs and not (lexemes(form.closer) and lexemes(form.pairs.key_end)):
        return False
    calls = [(NAMES[0], STRINGS), (NAMES[1], NUMBERS)][: 1 if form.between is None else 2]
    config = ParserConfig(formats=[form], functions={name: Function(name=name) for name in NAMES})
    parsed = ReplyParser(config).push(form.write(calls), last=True)
    return not parsed.content and [(call.name, call.arguments) for call in parsed.calls] == calls


def derive_call_format(write: WriteCalls) -> CallFormat | None:
    try:
        form = _derive(write)
    except ValueError:
        return None
    return form if _reads_back(form) else None
