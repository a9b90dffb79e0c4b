"""Validates a parsed tool call against the request's tools, and converts its arguments' types."""

import ast
import contextlib
import json
import uuid
from collections.abc import Mapping
from typing import Any

from modelyard.wire.tools import Function, ToolCall
from modelyard_serving.text.parsers.reader import MismatchError, parse_json

Functions = Mapping[str, Function]


def call(name: object, arguments: object, functions: Functions) -> ToolCall:
    if isinstance(arguments, str):
        arguments = parse_json(arguments)
    if not (isinstance(name, str) and name in functions and isinstance(arguments, dict)):
        raise MismatchError
    return ToolCall(id=f"call_{uuid.uuid4().hex}", name=name, arguments=arguments)


def calls_in(document: object, functions: Functions) -> list[ToolCall]:
    """From one object with a name and arguments, or a list of them."""
    entries: list[Any] = document if isinstance(document, list) else [document]
    if not (entries and all(isinstance(entry, dict) for entry in entries)):
        raise MismatchError
    return [call(one.get("name"), _arguments(one), functions) for one in entries]


def _arguments(entry: dict[str, object]) -> object:
    given = entry.get("arguments", entry.get("parameters"))
    # With other keys, the arguments may be under a name that is not known here.
    return (
        {} if given is None and entry.keys() <= {"name", "arguments", "parameters", "type", "id"} else given
    )


def _types(schema: object, root: Mapping[str, object], depth: int = 0) -> set[str]:
    if not isinstance(schema, dict) or depth > 3:
        return set()
    declared, listed = schema.get("type"), schema.get("enum")
    types = set(map(str, declared if isinstance(declared, list) else [declared] if declared else []))
    if isinstance(listed, list) and all(isinstance(value, str) for value in listed):
        types.add("string")
    options = [one for key in ("anyOf", "oneOf") if isinstance(schema.get(key), list) for one in schema[key]]
    if isinstance(definitions := root.get("$defs"), dict):
        options.append(definitions.get(str(schema.get("$ref")).rpartition("/")[2]))
    return types.union(*(_types(option, root, depth + 1) for option in options[:16]))


def typed(text: str, key: str, function: Function) -> object:
    """In XML every value is text, so only the schema can tell 7 from "7"."""
    schema = function.parameters or {}
    properties = schema.get("properties")
    types = _types(properties.get(key) if isinstance(properties, dict) else None, schema)
    if "string" in types:
        return None if "null" in types and text in ("null", "None") else text
    with contextlib.suppress(MismatchError):
        return parse_json(text)
    # Some templates write values as Python does, and their models have learnt that.
    with contextlib.suppress(SyntaxError, ValueError, TypeError, RecursionError, MemoryError, MismatchError):
        return parse_json(json.dumps(ast.literal_eval(text.strip())))
    return text
