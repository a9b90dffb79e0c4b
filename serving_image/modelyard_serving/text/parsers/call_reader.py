"""The tool-call parser: reads the calls of any CallFormat. White space between a call's parts is ignored."""

import re
from collections.abc import Callable, Set
from dataclasses import replace

from modelyard.resources.schema import Json
from modelyard.wire.tools import Function, ToolCall
from modelyard_serving.text.parsers.call_format import (
    CDATA,
    ID,
    INDEX,
    MARKER,
    NAME,
    CallFormat,
    JsonCalls,
    Pairs,
    lexemes,
)
from modelyard_serving.text.parsers.literals import read_literal
from modelyard_serving.text.parsers.partial_values import (
    partial_arguments,
    partial_bare_value,
    partial_calls,
    partial_literal,
)
from modelyard_serving.text.parsers.reader import DEEPEST_JSON, SPACES, MismatchError, Parse, Reader
from modelyard_serving.text.parsers.schemas import Path, types_at
from modelyard_serving.text.parsers.tool_calls import (
    Functions,
    call,
    calls_in,
    properties_of,
    typed,
)

NAME_CHARACTERS = re.compile(r"[\w.:/-]*")
WILDCARDS = {ID: NAME_CHARACTERS, NAME: NAME_CHARACTERS, INDEX: re.compile(r"\d*")}


def _take(reader: Reader, text: str) -> Parse[bool]:
    start = reader.at
    for lexeme in lexemes(text):
        if lexeme in WILDCARDS:
            yield from reader.run(SPACES)
            yield from reader.run(WILDCARDS[lexeme])
        elif not (yield from reader.take_spaced(lexeme)):
            reader.at = start
            return False
    return True


def _expect(reader: Reader, text: str) -> Parse[None]:
    if not (yield from _take(reader, text)):
        raise MismatchError


def _close(reader: Reader, text: str, required: int = 0) -> Parse[None]:
    """Reads the closing text. Some models end their turn instead, so only `required` lexemes must come."""
    for number, lexeme in enumerate(lexemes(text)):
        if not (yield from _take(reader, lexeme)):
            yield from reader.run(SPACES)
            if number < required or not (yield from reader.is_at_end()):
                raise MismatchError


def _function(reader: Reader, functions: Functions) -> Parse[Function]:
    """Reads the longest declared function name, since the text after a name may look like part of it."""
    yield from reader.run(SPACES)
    start, word = reader.at, (yield from reader.run(NAME_CHARACTERS))
    if not (name := max(filter(word.startswith, functions), key=len, default=None)):
        raise MismatchError
    reader.at = start + len(name)
    return functions[name]


def _bare_value(reader: Reader, pairs: Pairs, closer: str) -> Parse[tuple[int, int]]:
    """Returns where the value starts and ends. An end tag counts only if a key or the closer follows."""
    start, end_tag = reader.at, pairs.value_end.strip() or pairs.value_end
    following = [closer, *lexemes(pairs.separator + pairs.key_start)[:1]]
    while (yield from reader.pass_on([end_tag], lambda _: None)):
        end, reader.at = reader.at, reader.at + len(end_tag)
        if (yield from reader.comes_next(following)):
            return start, end
    # The model left the last end tag out.
    if (end := reader.text.rfind(closer, start)) < 0:
        raise MismatchError
    reader.at = end
    return start, end


def _bare_text(reader: Reader, pairs: Pairs, closer: str, later_keys: set[str]) -> Parse[str]:
    start, end = yield from _bare_value(reader, pairs, closer)
    # The model left this value's end tag out, and went on with the next key.
    tags = (f"\n{pairs.key_start.strip()}{key}{lexemes(pairs.key_end)[0]}" for key in later_keys)
    if pairs.key_start.strip() and (
        found := [at for tag in tags if (at := reader.text.find(tag, start, end)) >= 0]
    ):
        end = reader.at = min(found) + 1
    padding = (
        pairs.key_end[len(pairs.key_end.rstrip()) :],
        pairs.value_end.removesuffix(pairs.value_end.lstrip()),
    )
    text = reader.text[start:end].removeprefix(padding[0]).removesuffix(padding[1])
    is_wrapped = pairs.uses_cdata and text.startswith(CDATA[0]) and text.endswith(CDATA[1])
    return text[len(CDATA[0]) : -len(CDATA[1])] if is_wrapped else text


def _partial_pair(reader: Reader, pairs: Pairs, closer: str, key: str, types: Set[str]) -> Callable[[], Json]:
    start = reader.at
    if pairs.quote:
        return lambda: partial_literal(key, reader.text[start:], pairs.quote)
    return lambda: partial_bare_value(key, reader.text[start:], pairs, closer, types)


def _key(reader: Reader, pairs: Pairs) -> Parse[str]:
    yield from _take(reader, pairs.separator)
    yield from _expect(reader, pairs.key_start)
    yield from reader.run(SPACES)
    key = yield from reader.run(re.compile(f"[^\n{re.escape(pairs.key_end.lstrip()[0])}]*"))
    return key.strip().removeprefix(pairs.quote).removesuffix(pairs.quote)


def _element(reader: Reader, pairs: Pairs, key: str, schema: Json | None, path: Path) -> Parse[object]:
    """Reads a value and its end tag, in a format that writes objects and lists as nested tags."""
    types, end_tag = types_at(schema, *path), pairs.value_end_for(key)
    may_nest = (not types or types & {"array", "object"}) and len(path) < DEEPEST_JSON
    if may_nest and (yield from reader.take_spaced(end_tag)):
        return "" if not types or "string" in types else [] if "array" in types else {}
    if not (may_nest and (yield from reader.comes_next([pairs.key_start]))):
        return typed((yield from reader.until(end_tag)), types)
    children: list[tuple[str, object]] = []
    is_list = False
    while not (yield from reader.take_spaced(end_tag)):
        child = yield from _key(reader, pairs)
        yield from _expect(reader, pairs.key_end)
        is_list = is_list if children else child == pairs.item_key and (not types or "array" in types)
        value = yield from _element(reader, pairs, child, schema, (*path, None if is_list else child))
        children.append((child, value))
    return [value for _, value in children] if is_list else dict(children)


def _literal(reader: Reader, pairs: Pairs, types: Set[str]) -> Parse[object]:
    start, value = reader.at, (yield from read_literal(reader, pairs.quote))
    # The model left the quotes off a string such as 1.10.
    value = typed(reader.text[start : reader.at].strip(), types) if type(value) in (int, float) else value
    yield from _expect(reader, pairs.value_end)
    return value


def _pairs(reader: Reader, pairs: Pairs, closer: str, function: Function) -> Parse[Json]:
    arguments: Json = {}
    last_pair: Callable[[], Json] = dict
    reader.partial_calls.append(lambda: [(function.name, arguments | last_pair())])
    while not (yield from reader.comes_next([closer])):
        key = yield from _key(reader, pairs)
        is_string = bool(pairs.string_key_end and (yield from _take(reader, pairs.string_key_end)))
        if not is_string:
            yield from _expect(reader, pairs.key_end)
        # A format that states the type overrules the schema.
        stated = {"string"} if is_string else set()
        types = stated if pairs.string_key_end else types_at(function.parameters, key)
        own = replace(pairs, value_end=pairs.value_end_for(key))
        last_pair = _partial_pair(reader, own, closer, key, types)
        if pairs.quote:
            arguments[key] = yield from _literal(reader, own, types)
        elif pairs.item_key:
            arguments[key] = yield from _element(reader, pairs, key, function.parameters, (key,))
        else:
            later_keys = properties_of(function).keys() - {key, *arguments}
            arguments[key] = typed((yield from _bare_text(reader, own, closer, later_keys)), types)
        last_pair = dict
    return arguments


def _one_call(reader: Reader, form: CallFormat, functions: Functions) -> Parse[ToolCall]:
    function, closing = (yield from _function(reader, functions)), lexemes(form.closer)
    yield from _expect(reader, form.after_name)
    if form.pairs:
        arguments: object = yield from _pairs(reader, form.pairs, form.end_of_pairs, function)
    else:
        start = reader.at
        reader.partial_calls.append(lambda: partial_arguments(function.name, reader.text[start:], functions))
        arguments = yield from reader.json()
    # A JSON object shows its own end, but pairs cut off by the token limit would look complete.
    is_whole = not form.pairs and all(map(MARKER.fullmatch, closing[:1]))
    yield from _close(reader, form.closer, required=0 if is_whole else 1)
    return call(function.name, arguments, functions)


def _part_by_part(reader: Reader, form: CallFormat, functions: Functions) -> Parse[list[ToolCall]]:
    yield from _expect(reader, form.start)
    calls = [(yield from _one_call(reader, form, functions))]
    while not form.repeats_start:
        before = reader.at
        try:
            yield from _expect(reader, form.between or "")
            calls.append((yield from _one_call(reader, form, functions)))
        except MismatchError:
            reader.at = before
            yield from _close(reader, form.end)
            break
    return calls


def _as_json(reader: Reader, layout: JsonCalls, functions: Functions) -> Parse[list[ToolCall]]:
    """Reads calls as JSON. Unlike `_part_by_part`, it takes keys in any order, and one call or a list."""
    yield from _expect(reader, layout.before)
    if is_unmarked := not layout.before.strip():
        yield from reader.take_spaced(";")
    start = reader.at
    if is_unmarked:
        # Checks the first key, so that a reply that is some other JSON is not held back.
        yield from reader.take_spaced("[")
        yield from _expect(reader, '{"')
        if (yield from reader.run(NAME_CHARACTERS)) not in (layout.name_key, layout.arguments_key, "type"):
            raise MismatchError
        reader.at = start
    reader.partial_calls.append(lambda: partial_calls(reader.text[start:], layout, functions))
    calls = calls_in((yield from reader.json()), layout, functions, needs_arguments=is_unmarked)
    yield from _close(reader, layout.after)
    return calls


def read_calls(reader: Reader, form: CallFormat, functions: Functions) -> Parse[list[ToolCall]]:
    """Reads one call, or one section of calls. If no valid call comes next, it consumes nothing."""
    start = reader.at
    ways = [_as_json(reader, form.json_calls, functions)] if form.json_calls else []
    for way in (*ways, _part_by_part(reader, form, functions)):
        try:
            with reader.reading_calls():
                return (yield from way)
        except MismatchError:
            reader.at = start
    return []
