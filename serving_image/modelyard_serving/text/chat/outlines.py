"""Outlines of a conversation and of a tool, in which a numbered word replaces each text and number.

The words that a chat template drops from an outline show what it would drop from the real input.
"""

import re
from itertools import count

from modelyard.resources.schema import Json
from modelyard_serving.text.chat.derive_calls import NAMES
from modelyard_serving.text.chat.examples import TOOLS
from modelyard_serving.text.chat.plain_schemas import NAMED_SUBSCHEMAS, SUBSCHEMAS
from modelyard_serving.text.chat.rewrites import Chat
from modelyard_serving.text.chat.turns import Content

FIRST_NUMBER = 710_000_000
# Matches the number in a placeholder word, and the placeholder for a number in a schema.
WORD = re.compile(r"71\d{7}")
# These keywords are left as they are: templates branch on them, or the model does not need them.
UNCHECKED = ("type", "required", "title", "$schema", "$id", "$comment")
# zod gives every integer this bound, so it is not checked.
LARGEST_SAFE_INTEGER = 2**53 - 1

# The keys that lead to a part of a schema.
SchemaPath = tuple[str, ...]


def _word(number: int) -> str:
    return f"part{number}x"


def chat_outline(chat: Chat) -> Chat:
    numbers, ids = count(FIRST_NUMBER), dict[str, str]()

    def content(given: Content) -> Content:
        if isinstance(given, str):
            return given and _word(next(numbers))
        return [
            {**part, "text": content(part["text"])} if "text" in part else {"type": part["type"]}
            for part in given
        ]

    def outlined(turn: Json) -> Json:
        own: Json = {"role": turn["role"], "content": content(turn["content"])}
        if "reasoning_content" in turn:
            # Templates drop earlier reasoning on purpose, so it gets no numbered word.
            own["reasoning_content"] = "reasoning"
        for call in turn.get("tool_calls", ()):
            number = next(numbers)
            ids[call["id"]] = id_ = f"call{number - FIRST_NUMBER:05}"
            function = {"name": NAMES[0], "arguments": {"key": _word(number)}}
            own.setdefault("tool_calls", []).append({"id": id_, "type": "function", "function": function})
        if "tool_call_id" in turn:
            own |= {"tool_call_id": ids[turn["tool_call_id"]], "name": NAMES[0]}
        return own

    return Chat(list(map(outlined, chat.turns)), TOOLS if chat.tools else [])


class ToolOutlines:
    """Makes outlines of tools. `template` is the source of the chat template."""

    def __init__(self, template: str) -> None:
        self._template, self._numbers = template, count(FIRST_NUMBER)
        self._paths: dict[str, SchemaPath] = {}

    def _number(self, path: SchemaPath) -> int:
        self._paths[str(number := next(self._numbers))] = path
        return number

    def _value(self, value: object, path: SchemaPath) -> object:
        if isinstance(value, list):
            return [self._value(item, path) for item in value]
        if isinstance(value, dict):
            return {key: self._value(item, path) for key, item in value.items()}
        if isinstance(value, str):
            return value and _word(self._number(path))
        is_number = isinstance(value, int | float) and not isinstance(value, bool)
        return self._number(path) if is_number and abs(value) != LARGEST_SAFE_INTEGER else value  # type: ignore[arg-type]

    def _described(self, schema: object, path: SchemaPath, *, is_whole: bool) -> object:
        """Adds a numbered description, since a schema such as a union's member may have no word to check."""
        outline = self._schema(schema, path, is_whole=is_whole)
        return outline | {"description": _word(self._number(path))} if isinstance(outline, dict) else outline

    def _named(self, schemas: Json, path: SchemaPath, *, is_whole: bool) -> Json:
        outline: Json = {}
        for name, schema in schemas.items():
            own = path if is_whole else (*path, name)
            # A template may mistake a name such as `type` for its keyword, so such a name
            # is kept in the outline.
            if f"'{name}'" in self._template or f'"{name}"' in self._template:
                outline[name] = self._described(schema, own, is_whole=is_whole)
            else:
                outline[_word(self._number(own))] = self._schema(schema, own, is_whole=is_whole)
        return outline

    def _schema(self, schema: object, path: SchemaPath, *, is_whole: bool = False) -> object:
        """Outlines a schema. With `is_whole`, all its words get `path`, as list items make no sense alone."""
        if not isinstance(schema, dict):
            return schema
        outline: Json = {}
        for keyword, value in schema.items():
            own = path if is_whole else (*path, keyword)
            if keyword in UNCHECKED:
                outline[keyword] = value
            elif keyword in NAMED_SUBSCHEMAS and isinstance(value, dict):
                outline[keyword] = self._named(value, own, is_whole=is_whole)
            elif keyword not in SUBSCHEMAS:
                outline[keyword] = self._value(value, own)
            elif isinstance(value, list):
                outline[keyword] = [self._described(one, own, is_whole=True) for one in value]
            elif keyword == "items" or not value:
                outline[keyword] = self._schema(value, own, is_whole=is_whole)
            else:
                outline[keyword] = self._described(value, own, is_whole=is_whole)
        return outline

    def of(self, tool: Json) -> tuple[Json, dict[str, SchemaPath]]:
        """The tool's outline, and each word's path within the tool's function."""
        function, self._paths = tool["function"], {}
        outline = {
            "name": function["name"],
            "description": _word(self._number(("description",))),
            "parameters": self._schema(function["parameters"], ("parameters",)),
        }
        return tool | {"function": outline}, self._paths
