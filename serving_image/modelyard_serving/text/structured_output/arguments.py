"""Prepares a function's schema for a grammar: as one JSON object, or argument by argument."""

from dataclasses import dataclass
from json.encoder import encode_basestring

from modelyard.resources.schema import Json
from modelyard.wire.tools import Function
from modelyard_serving.text.parsers.schemas import DEFINITIONS, types_at
from modelyard_serving.text.parsers.tool_calls import properties_of

ANY_TEXT = "/(?s:.*)/"
# A schema with one of these keywords may allow more keys than `properties` lists.
OPEN_ENDED = {"additionalProperties", "patternProperties", "minProperties", "allOf", "anyOf", "oneOf", "$ref"}
ANNOTATIONS = {"title", "description", "default", "examples", "$schema", *DEFINITIONS}


def quoted(text: str) -> str:
    return encode_basestring(text).replace("\x7f", "\\u007f")


def closed_schema(function: Function) -> Json:
    """The schema of a function's arguments, closed to other keys, which a small model would make up."""
    schema = {**(function.parameters or {"properties": {}}), "type": "object"}
    listed, required = schema.get("properties"), schema.get("required", [])
    is_complete = (
        isinstance(listed, dict)
        and isinstance(required, list)
        and all(str(key) in listed for key in required)
    )
    return (
        {**schema, "additionalProperties": False}
        if is_complete and not schema.keys() & OPEN_ENDED
        else schema
    )


@dataclass(frozen=True)
class Argument:
    schema: Json
    is_required: bool = False
    # For a string, the lexeme that its bare text must match.
    text: str | None = None


ANY_ARGUMENTS = (
    Argument({"type": "string"}, text=ANY_TEXT),
    Argument({"type": ["number", "boolean", "null", "array", "object"]}),
)


def _bare_text(schema: Json) -> str | None:
    """The lexeme for a bare string value. None if the schema has more than an enum or length limits."""
    rules = {key: value for key, value in schema.items() if key not in ANNOTATIONS}
    if rules in ({"anyOf": [{"type": "string"}, {"type": "null"}]}, {"type": ["string", "null"]}):
        return ANY_TEXT
    choices = rules.get("enum")
    if rules.keys() <= {"type", "enum"} and choices and isinstance(choices, list):
        return (
            " | ".join(map(quoted, choices)) if all(one and isinstance(one, str) for one in choices) else None
        )
    least, most = rules.pop("minLength", 0), rules.pop("maxLength", "")
    has_lengths = type(least) is int and (most == "" or type(most) is int)
    return f"/(?s:.{{{least},{most}}})/" if rules == {"type": "string"} and has_lengths else None


def arguments_of(function: Function) -> dict[str, Argument]:
    """The arguments that a grammar can write one by one. The others are left out."""
    root, arguments = closed_schema(function), {}
    definitions = {key: root[key] for key in DEFINITIONS if key in root}
    for key, schema in properties_of(function).items():
        types = types_at(root, key)
        if types and ((text := _bare_text(schema)) or "string" not in types):
            arguments[key] = Argument(schema | definitions, key in root.get("required", ()), text)
    return arguments


def fits_pairs(function: Function) -> bool:
    """Whether a grammar that writes the arguments one by one can enforce the whole schema."""
    root = closed_schema(function)
    is_plain = root.keys() <= {"type", "properties", "required", "additionalProperties", *ANNOTATIONS}
    required = root.get("required", [])
    if not (is_plain and root.get("additionalProperties") is False and isinstance(required, list)):
        return False
    return arguments_of(function).keys() == properties_of(function).keys() >= set(map(str, required))
