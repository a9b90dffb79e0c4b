"""Rewrites a JSON schema without references and nullable unions, which many chat templates cannot show."""

import json
from collections.abc import Callable

from modelyard.resources.schema import Json
from modelyard_serving.text.parsers.schemas import DEFINITIONS, resolve, types_at

# The keywords whose value is a schema or a list of schemas, and those that have schemas by name.
SUBSCHEMAS = (
    *("items", "prefixItems", "additionalItems", "contains", "additionalProperties", "propertyNames"),
    *("allOf", "anyOf", "oneOf", "not", "if", "then", "else"),
)
NAMED_SUBSCHEMAS = ("properties", "patternProperties", "dependentSchemas", *DEFINITIONS)
NULL = {"type": "null"}
# If two merged schemas both have one of these keywords, the outer schema's value wins.
ANNOTATIONS = ("description", "default", "examples")
# A cap, since a few references that each name the next one twice would expand to any size.
MOST_INLINED_CHARACTERS = 100_000


def _without(schema: Json, *keywords: str) -> Json:
    return {keyword: value for keyword, value in schema.items() if keyword not in keywords}


def _with_sentence(schema: Json, sentence: str) -> Json:
    return schema | {"description": f"{schema.get('description') or ''} {sentence}".lstrip()}


def _with_subschemas(schema: Json, change: Callable[[Json], Json]) -> Json:
    def changed(value: object) -> object:
        if isinstance(value, list):
            return list(map(changed, value))
        return change(value) if isinstance(value, dict) else value

    rewritten = dict(schema)
    for keyword, value in schema.items():
        if keyword in SUBSCHEMAS:
            rewritten[keyword] = changed(value)
        elif keyword in NAMED_SUBSCHEMAS and keyword not in DEFINITIONS and isinstance(value, dict):
            rewritten[keyword] = {name: changed(one) for name, one in value.items()}
    return rewritten


def _merged(outer: Json, inner: object) -> Json | None:
    """One schema that requires all that both do. None if they set a keyword to conflicting values."""
    if not isinstance(inner, dict):
        return None
    merged = inner | outer
    for keyword in (outer.keys() & inner.keys()) - set(ANNOTATIONS):
        own, other = outer[keyword], inner[keyword]
        if own == other:
            continue
        if keyword == "required" and isinstance(own, list) and isinstance(other, list):
            merged[keyword] = own + [name for name in other if name not in own]
        elif keyword == "properties" and type(own) is type(other) is dict and not own.keys() & other.keys():
            merged[keyword] = own | other
        else:
            return None
    return merged


def _merged_in_place_of(schema: Json, keyword: str, parts: list[object]) -> Json:
    merged: Json | None = _without(schema, keyword)
    for part in parts:
        merged = None if merged is None else _merged(merged, part)
    return schema if merged is None else merged


def _as_nullable(schema: Json) -> Json:
    """Turns a union with null into its other member and `nullable`, which the templates know."""
    plain, types = schema, schema.get("type")
    if isinstance(types, list) and len(types) == 2 and "null" in types:
        plain = schema | {"type": types[1 - types.index("null")]}
    for keyword in ("anyOf", "oneOf"):
        if (
            isinstance(members := schema.get(keyword), list)
            and len(members) == 2
            and members.count(NULL) == 1
        ):
            plain = _merged_in_place_of(plain, keyword, [one for one in members if one != NULL])
    if plain is schema:
        return schema
    plain = plain | {"nullable": True}
    if isinstance(values := plain.get("enum"), list):
        plain["enum"] = [value for value in values if value is not None]
    if plain.get("default", ...) is None:
        return _without(plain, "default")
    # Few templates show `nullable`, and with no default, null is the only way to give no value.
    return _with_sentence(plain, "May be null.")


def _as_enum(schema: Json) -> Json:
    if "const" in schema:
        schema = _without(schema, "const") | {"enum": [schema["const"]]}
    # gpt-oss's template fails on an enum whose default is no string.
    if "enum" in schema and not isinstance(default := schema.get("default", ""), str):
        return _with_sentence(_without(schema, "default"), f"The default is {json.dumps(default)}.")
    return schema


def _with_type(schema: Json) -> Json:
    """Adds a missing `type` or `properties`, without which templates show `any` or fail."""
    if "type" not in schema and (types := types_at(schema)):
        names = sorted(types - {"integer"} if "number" in types else types)
        schema = schema | {"type": names if len(names) > 1 else names[0]}
    return (
        {**schema, "properties": {}}
        if schema.get("type") == "object" and "properties" not in schema
        else schema
    )


class _Inliner:
    def __init__(self, root: Json) -> None:
        self._root, self._open_references, self._inlined = root, ["#"], 0
        self.has_left_references = False

    def _without_reference(self, schema: Json) -> Json:
        reference = schema["$ref"]
        can_inline = reference not in self._open_references and self._inlined < MOST_INLINED_CHARACTERS
        if can_inline and (target := resolve(reference, self._root)) is not None:
            self._inlined += len(json.dumps(target))
            self._open_references.append(reference)
            inlined = _merged_in_place_of(schema, "$ref", [self.plain(target)])
            self._open_references.pop()
            if inlined is not schema:
                return inlined
        self.has_left_references = True
        return schema

    def plain(self, schema: Json) -> Json:
        schema = _with_subschemas(_without(schema, "title"), self.plain)
        if "$ref" in schema:
            schema = self._without_reference(schema)
        if isinstance(parts := schema.get("allOf"), list):
            schema = _merged_in_place_of(schema, "allOf", parts)
        return _with_type(_as_enum(_as_nullable(schema)))


def plain_schema(schema: Json) -> Json:
    """An equivalent schema with its references inlined. A recursive one stays, with the definitions."""
    inliner = _Inliner(schema)
    plain = inliner.plain(schema)
    return plain if inliner.has_left_references else _without(plain, *DEFINITIONS)
