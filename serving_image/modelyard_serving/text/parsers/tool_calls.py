"""Validates a parsed tool call against the request's tools, and converts its arguments' types."""

import contextlib
from collections.abc import Mapping, Set
from contextvars import ContextVar
from random import Random
from typing import Any

from modelyard.resources.schema import Json
from modelyard.wire.tools import Function, ToolCall
from modelyard_serving.text.parsers.call_format import JsonCalls
from modelyard_serving.text.parsers.literals import python_literal
from modelyard_serving.text.parsers.reader import MismatchError, parse_json
from modelyard_serving.text.parsers.schemas import TYPE_NAMES

Functions = Mapping[str, Function]


# Seeded for each reply, so that a resumed stream's calls get the same ids again.
CALL_IDS: ContextVar[Random | None] = ContextVar("call_ids", default=None)


def new_call_id() -> str:
    return f"call_{(CALL_IDS.get() or Random()).getrandbits(128):032x}"


def call(name: object, arguments: object, functions: Functions) -> ToolCall:
    if isinstance(arguments, str):
        arguments = parse_json(arguments)
    if not (isinstance(name, str) and name in functions and isinstance(arguments, dict)):
        raise MismatchError
    return ToolCall(id=new_call_id(), name=name, arguments=arguments)


def _arguments(entry: Json, layout: JsonCalls, needs_arguments: bool) -> object:
    keys = (layout.arguments_key, "arguments", "parameters")
    given = next((entry[key] for key in keys if entry.get(key) is not None), None)
    # If the entry has other keys, the arguments may be under a name that is not known here.
    has_none = given is None and entry.keys() <= {layout.name_key, *keys, "type", "id"}
    return {} if has_none and not needs_arguments else given


def calls_in(
    document: object, layout: JsonCalls, functions: Functions, *, needs_arguments: bool
) -> list[ToolCall]:
    """The calls in a JSON document: one object with a name and arguments, or a list of such objects."""
    entries: list[Any] = document if isinstance(document, list) else [document]
    if not (entries and all(isinstance(entry, dict) for entry in entries)):
        raise MismatchError
    return [
        call(one.get(layout.name_key), _arguments(one, layout, needs_arguments), functions) for one in entries
    ]


def properties_of(function: Function) -> Json:
    properties = (function.parameters or {}).get("properties")
    return properties if isinstance(properties, dict) else {}


def typed(text: str, types: Set[str]) -> object:
    """Converts a value's text by the schema's `types`, which alone can tell 7 from "7" between tags."""
    # Some templates write values as Python does, and their models have learnt that.
    for parse in (parse_json, python_literal):
        with contextlib.suppress(MismatchError):
            value = parse(text)
            is_allowed = not isinstance(value, str) and TYPE_NAMES[type(value)] in types
            return value if is_allowed or "string" not in types else text
    return text
