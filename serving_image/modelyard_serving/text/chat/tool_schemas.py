"""Makes sure that every part of a tool's schema reaches the prompt, in the template's own form if it can."""

import json
from collections.abc import Callable, Collection

from modelyard.resources.schema import Json
from modelyard_serving.text.chat.outlines import WORD, SchemaPath, ToolOutlines
from modelyard_serving.text.chat.plain_schemas import plain_schema

DESCRIPTION = ("description",)

# Gives the prompt that shows these tools, or "" if the template fails on them.
RenderTools = Callable[[list[Json]], str]


def _left_out(tools: list[Json], render: RenderTools, template: str) -> list[list[SchemaPath] | None]:
    """For each tool, the parts that the template leaves out, or None if it cannot show the tool at all."""
    outliner = ToolOutlines(template)
    outlines = list(map(outliner.of, tools))
    text = render([outline for outline, _ in outlines]) if tools else ""
    if not text and len(tools) > 1:
        return [paths for tool in tools for paths in _left_out([tool], render, template)]
    shown, left_out = set(WORD.findall(text)), list[list[SchemaPath] | None]()
    for tool, (_, paths) in zip(tools, outlines, strict=True):
        missing = [path for word, path in paths.items() if word not in shown]
        if missing == [DESCRIPTION] and not tool["function"]["description"]:
            missing = []
        left_out.append(None if not text or DESCRIPTION in missing else missing)
    return left_out


def _parts_at(function: Json, paths: Collection[SchemaPath]) -> Json:
    parts: Json = {}
    for *parents, last in paths:
        source, target = function, parts
        for key in parents:
            source, target = source[key], target.setdefault(key, {})
        target[last] = source[last]
    return parts


def _with_parts_described(tool: Json, paths: Collection[SchemaPath]) -> Json:
    function = tool["function"]
    # pydantic repeats a class's docstring in its schema.
    if function["parameters"].get("description") == function["description"]:
        paths = [path for path in paths if path != ("parameters", "description")]
    if not paths:
        return tool
    parts = json.dumps(_parts_at(function, paths)["parameters"], ensure_ascii=False)
    description = f"{function['description']} Its parameters also follow this JSON Schema: {parts}".lstrip()
    return tool | {"function": function | {"description": description}}


def _with_plain_schema(tool: Json) -> Json:
    return tool | {
        "function": tool["function"] | {"parameters": plain_schema(tool["function"]["parameters"])}
    }


def shown_whole(tools: list[Json], render: RenderTools, template: str) -> list[Json] | None:
    """The tools in a form from which the template drops nothing, or None if there is no such form.

    A schema is first simplified. Whatever the template still drops is added to the tool's description.
    """
    try:
        as_given = _left_out(tools, render, template)
        plain = {at: _with_plain_schema(tools[at]) for at, paths in enumerate(as_given) if paths != []}
        as_plain = _left_out(list(plain.values()), render, template)
    except RecursionError:
        return None
    whole = list(tools)
    for (at, tool), paths in zip(plain.items(), as_plain, strict=True):
        if paths is None:
            tool, paths = tools[at], as_given[at]
        if paths is None:
            return None
        whole[at] = _with_parts_described(tool, paths)
    return whole
