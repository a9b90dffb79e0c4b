"""Parses what is already certain of a value whose end has not been generated yet.

Each function returns a prefix of the final value, so it holds back whatever may turn out to be markup.
"""

import re
from collections.abc import Collection, Iterable, Set
from itertools import takewhile

from pydantic_core import from_json

from modelyard.resources.schema import Json
from modelyard_serving.text.parsers.call_format import CDATA, JsonCalls, Pairs
from modelyard_serving.text.parsers.literals import WITHIN_QUOTES, unescape
from modelyard_serving.text.parsers.reader import PartialCall

LONGEST_ESCAPE = len("\\U0001F600")
UP_TO_QUOTE = {quote: re.compile(rf"(?:[^{quote}\\]++|\\.)*+", re.DOTALL) for quote in WITHIN_QUOTES}


def partial_json(text: str) -> object:
    try:
        return from_json(text, allow_inf_nan=False, allow_partial="trailing-strings")
    except ValueError:
        return None


def partial_arguments(name: object, text: str, names: Collection[str]) -> list[PartialCall]:
    arguments = partial_json(text)
    return [(str(name), arguments)] if name in names and isinstance(arguments, dict) else []


def partial_calls(text: str, layout: JsonCalls, names: Collection[str]) -> list[PartialCall]:
    def call_in(entry: object) -> PartialCall | None:
        if not (isinstance(entry, dict) and isinstance(name := entry.get(layout.name_key), str)):
            return None
        # A name is only known to be whole once another key follows it.
        later = list(entry)[list(entry).index(layout.name_key) :]
        arguments = entry[layout.arguments_key] if layout.arguments_key in later else None
        return (name, arguments) if name in names and isinstance(arguments, dict) else None

    document = partial_json(text)
    calls = map(call_in, document if isinstance(document, list) else [document])
    return [call for call in takewhile(bool, calls) if call]


def _before_any(text: str, markers: Iterable[str]) -> str:
    for marker in filter(None, markers):
        text = text.partition(marker)[0]
        begun = (size for size in range(len(marker) - 1, 0, -1) if text.endswith(marker[:size]))
        text = text[: len(text) - next(begun, 0)]
    return text


def _container(key: str, text: str) -> Json:
    return {key: value} if isinstance(value := partial_json(text), list | dict) else {}


def partial_literal(key: str, text: str, own_quote: str) -> Json:
    text = text.lstrip()
    if own_quote not in WITHIN_QUOTES and text.startswith(own_quote):
        return {key: _before_any(text.removeprefix(own_quote), [own_quote])}
    if (quote := text[:1]) not in WITHIN_QUOTES:
        return _container(key, text)
    match = UP_TO_QUOTE[quote].match(text, 1)
    end = match.end() if match else 1
    while (escape := text.rfind("\\", max(0, end - LONGEST_ESCAPE), end)) >= 0:
        end = escape
    return {key: unescape(text[1:end], quote)}


def partial_bare_value(key: str, text: str, pairs: Pairs, closer: str, types: Set[str]) -> Json:
    """The certain part of an unquoted value. `types` are the JSON types that its schema allows."""
    if "string" not in types:
        return _container(key, text)
    text = text.removeprefix(pairs.key_end[len(pairs.key_end.rstrip()) :])
    ends = [pairs.value_end.strip() or pairs.value_end, closer, pairs.key_start.strip()]
    if pairs.uses_cdata:
        text, ends = text.removeprefix(CDATA[0]), [*ends, *CDATA]
    text = _before_any(text, ends).rstrip()
    is_text = types == {"string"} or (types == {"string", "null"} and len(text.lstrip()) > len("null"))
    return {key: text} if is_text else {}
