"""Fits a JSON schema to what Anthropic takes: for enforcing, or as a tool's input that is only shown."""

import json

from anthropic import transform_schema

from modelyard.resources.schema import Json

COMBINATORS = ("oneOf", "anyOf", "allOf")
# The key under which a value that is no object becomes a tool's input.
WRAPPED = "answer"


def _has_open_object(schema: object) -> bool:
    """Whether the schema has an object with arbitrary keys, which Anthropic would force to be empty."""
    if isinstance(schema, list):
        return any(map(_has_open_object, schema))
    if not isinstance(schema, dict):
        return False
    types, others = schema.get("type"), schema.get("additionalProperties")
    is_object = types == "object" or (isinstance(types, list) and "object" in types)
    is_open = is_object and others is not False and (bool(others) or "properties" not in schema)
    return is_open or _has_open_object(list(schema.values()))


def strict_schema(schema: Json) -> Json | None:
    """The schema as Anthropic can enforce it, with other constraints in descriptions. None if it cannot."""
    try:
        return None if _has_open_object(schema) else transform_schema(schema)
    except (ValueError, TypeError, AttributeError, RecursionError):
        return None


def input_schema(schema: Json) -> Json:
    """Fits a schema to a tool's input, which must be an object with no top-level oneOf, anyOf or allOf."""
    plain = {key: value for key, value in schema.items() if key not in COMBINATORS} | {"type": "object"}
    if combined := {key: schema[key] for key in COMBINATORS if key in schema}:
        plain["description"] = f"{schema.get('description', '')}\n\n{json.dumps(combined)}".strip()
    return plain


def wrapped(schema: Json) -> Json:
    definitions: Json = {key: schema[key] for key in ("$defs", "definitions") if key in schema}
    value = {key: item for key, item in schema.items() if key not in definitions}
    return {"type": "object", "properties": {WRAPPED: value}, "required": [WRAPPED], **definitions}
