"""Finds the part of a request's schemas that llguidance refuses, since its own error names no place."""

import asyncio
from collections.abc import Iterator, Mapping
from contextlib import suppress

from modelyard.resources.schema import Json
from modelyard_serving.text.structured_output.compiler import GrammarCompiler
from modelyard_serving.text.structured_output.grammar import json_rule

SEARCH_SECONDS = 5


def _parts(path: str, schema: Json) -> Iterator[tuple[str, Json]]:
    definitions = {key: schema[key] for key in ("$defs", "definitions") if key in schema}
    parts: dict[str, object] = {key: schema.get(key) for key in ("items", "additionalProperties")}
    if isinstance(properties := schema.get("properties"), dict):
        parts |= {f"properties.{name[:64]}": one for name, one in properties.items()}
    for key in ("anyOf", "oneOf", "allOf", "prefixItems"):
        if isinstance(listed := schema.get(key), list):
            parts |= {f"{key}[{number}]": one for number, one in enumerate(listed)}
    return ((f"{path}.{name}", one | definitions) for name, one in parts.items() if isinstance(one, dict))


async def _first_refused(
    compiler: GrammarCompiler, schemas: list[tuple[str, Json]]
) -> tuple[str, Json] | None:
    async def are_refused(some: list[tuple[str, Json]]) -> bool:
        rules = {f"rule{number}": json_rule(schema, None) for number, (_, schema) in enumerate(some)}
        lines = [f"start: {' '.join(rules)}", *(f"{name}: {body}" for name, body in rules.items())]
        return not await compiler.takes("\n".join(lines))

    if not (schemas and await are_refused(schemas)):
        return None
    while half := len(schemas) // 2:
        schemas = schemas[:half] if await are_refused(schemas[:half]) else schemas[half:]
    return schemas[0]


async def refused_path(compiler: GrammarCompiler, schemas: Mapping[str, Json]) -> str | None:
    """The path of the deepest part that is refused by itself, as far as time allows to search."""
    path, candidates = None, list(schemas.items())
    with suppress(TimeoutError):
        async with asyncio.timeout(SEARCH_SECONDS):
            while found := await _first_refused(compiler, candidates):
                path, candidates = found[0], list(_parts(*found))
    return path
