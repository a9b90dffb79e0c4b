"""Reads a tool's JSON schema: where a reference leads, and which types a value may have."""

from dataclasses import dataclass
from urllib.parse import unquote

from modelyard.resources.schema import Json

ANY_TYPE = frozenset({"string", "integer", "number", "boolean", "array", "object", "null"})
TYPE_NAMES: dict[type, str] = {
    str: "string",
    bool: "boolean",
    int: "integer",
    float: "number",
    list: "array",
    dict: "object",
    type(None): "null",
}
DEFINITIONS = ("$defs", "definitions")
# Limits on the search, since references can form a cycle, or double the work at each step.
MOST_VISITS, DEEPEST = 1000, 32

# The keys that lead from the arguments to a value. None stands for a list's items.
Path = tuple[str | None, ...]


def resolve(reference: object, root: Json) -> Json | None:
    """The part of `root` that a `$ref` names, or None."""
    if not (isinstance(reference, str) and (reference == "#" or reference.startswith("#/"))):
        return None
    found: object = root
    for step in unquote(reference).split("/")[1:]:
        if isinstance(found, list):
            found = {str(index): item for index, item in enumerate(found)}
        found = found.get(step.replace("~1", "/").replace("~0", "~")) if isinstance(found, dict) else None
    return found if isinstance(found, dict) else None


def _listed(schema: Json, keyword: str) -> list[object]:
    return listed if isinstance(listed := schema.get(keyword), list) else []


def _own_types(schema: Json) -> frozenset[str]:
    types = ANY_TYPE
    if declared := schema.get("type"):
        names = {str(one).lower() for one in (declared if isinstance(declared, list) else [declared])}
        names |= {"integer"} if "number" in names else set()
        names |= {"null"} if schema.get("nullable") is True else set()
        types = types & names or types
    if values := [schema["const"]] if "const" in schema else _listed(schema, "enum"):
        types &= {TYPE_NAMES[type(value)] for value in values}
    return types


def _children(schema: Json, key: str | None) -> list[object]:
    """The schemas of which the child at `key` must fit one. Empty if `schema` says nothing about it."""
    if key is None:
        tuple_items = _listed(schema, "prefixItems") or _listed(schema, "items")
        return [*tuple_items, *([schema["items"]] if isinstance(schema.get("items"), dict) else [])]
    if isinstance(properties := schema.get("properties"), dict) and key in properties:
        return [properties[key]]
    patterns = schema.get("patternProperties")
    others = [*(patterns.values() if isinstance(patterns, dict) else ()), schema.get("additionalProperties")]
    return [one for one in others if isinstance(one, dict)]


@dataclass
class _Search:
    root: Json
    visits: int = 0

    def _any_of(self, options: list[object], path: Path, depth: int) -> frozenset[str] | None:
        found = [self.types(one, path, depth + 1) for one in options]
        # Of several objects, only those that have the key say anything about its value.
        known = [one or ANY_TYPE for one in found if one or not path]
        return frozenset().union(*known) if known else None

    def types(self, schema: object, path: Path, depth: int = 0) -> frozenset[str] | None:
        """The types that `schema` allows at `path`, or None if it says nothing about that value."""
        self.visits += 1
        if not isinstance(schema, dict) or depth > DEEPEST or self.visits > MOST_VISITS:
            return None
        own = self._any_of(_children(schema, path[0]), path[1:], depth) if path else _own_types(schema)
        all_of = [resolve(schema["$ref"], self.root)] if "$ref" in schema else []
        limits = [
            own,
            *(self.types(one, path, depth + 1) for one in all_of + _listed(schema, "allOf")),
            *(self._any_of(_listed(schema, keyword), path, depth) for keyword in ("anyOf", "oneOf")),
        ]
        known = [one for one in limits if one]
        return ANY_TYPE.intersection(*known) if known else None


def types_at(root: Json | None, *path: str | None) -> frozenset[str]:
    """The types that the whole schema allows at the path. Empty if it allows all, or contradicts itself."""
    types = _Search(root or {}).types(root, path)
    return frozenset() if types in (None, ANY_TYPE) else frozenset(types or ())
