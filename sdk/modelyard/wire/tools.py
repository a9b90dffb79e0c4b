"""The tools that a request declares, and the calls that a model makes."""

from contextlib import suppress
from functools import cached_property
from typing import Annotated, ClassVar, Literal

from pydantic import BaseModel, BeforeValidator, Field, ValidatorFunctionWrapHandler, WrapValidator

from modelyard.resources.schema import Json
from modelyard.wire.base import Body, in_one_sentence
from modelyard.wire.json_text import read_json

MOST_TOOLS = 512
# A custom tool takes free text, so the model sees it as a function with this one argument.
CUSTOM_INPUT = "input"

ToolName = Annotated[str, Field(pattern=r"^[\w.:/-]{1,128}$")]


class Function(Body):
    # transformers' get_json_schema adds a `return` field.
    ignored: ClassVar = frozenset({"return"})

    name: ToolName
    description: str | None = None
    parameters: Json | None = None
    """A JSON schema of the arguments. When left out, the function takes none."""
    strict: bool = False
    """Enforces the schema also when the model is free not to call."""


class Tool(Body):
    ignored: ClassVar = frozenset({"cache_control"})

    type: Literal["function"] = "function"
    function: Function


class Grammar(Body):
    syntax: str
    definition: str


class CustomFormat(Body):
    type: Literal["text", "grammar"]
    grammar: Grammar | None = None


class Custom(Body):
    name: ToolName
    description: str | None = None
    format: CustomFormat | None = None


class CustomTool(Body):
    """A tool that takes free text."""

    ignored: ClassVar = frozenset({"cache_control"})

    type: Literal["custom"]
    custom: Custom

    @cached_property
    def function(self) -> Function:
        """The tool as the function that the model sees."""
        description = "The tool's input, as plain text."
        if grammar := self.custom.format and self.custom.format.grammar:
            description += f" It must match this {grammar.syntax} grammar:\n{grammar.definition}"
        parameters = {
            "type": "object",
            "properties": {CUSTOM_INPUT: {"type": "string", "description": description}},
            "required": [CUSTOM_INPUT],
        }
        return Function(name=self.custom.name, description=self.custom.description, parameters=parameters)


def _as_its_kind(tool: object, validate: ValidatorFunctionWrapHandler) -> object:
    """Validates a tool as its own class, since a union's errors would name classes instead of fields."""
    if not isinstance(tool, dict):
        return tool if isinstance(tool, CustomTool) else Tool.model_validate(tool)
    return (CustomTool if tool.get("type") == "custom" else Tool).model_validate(tool)


AnyTool = Annotated[Tool | CustomTool, WrapValidator(_as_its_kind)]


class FunctionName(Body):
    name: str


class NamedTool(Body):
    type: Literal["function"] = "function"
    function: FunctionName

    @classmethod
    def _normalized(cls, fields: Json) -> Json:
        return {"function": fields["custom"]} if "custom" in fields else fields


class AllowedTools(Body):
    mode: Literal["auto", "required"] = "auto"
    tools: list[NamedTool] = Field(max_length=MOST_TOOLS, fail_fast=True)


class AllowedToolsChoice(Body):
    type: Literal["allowed_tools"]
    allowed_tools: AllowedTools


ToolChoice = Annotated[
    Literal["none", "auto", "required"] | NamedTool | AllowedToolsChoice,
    WrapValidator(
        in_one_sentence(
            'none, auto, required, {"type": "function", "function": {"name": ...}}, '
            'or {"type": "allowed_tools", "allowed_tools": {"mode": ..., "tools": [...]}}'
        )
    ),
]


def _as_object(arguments: object) -> object:
    """Parses an earlier call's arguments. Invalid ones are wrapped, since a refusal would end the chat."""
    parsed = arguments
    if isinstance(arguments, str):
        with suppress(ValueError):
            parsed = read_json(arguments.strip() or "{}") or {}
    return parsed if isinstance(parsed, dict) else {"invalid_arguments": arguments}


class CalledFunction(Body):
    ignored: ClassVar = frozenset({"parsed_arguments"})

    name: str = Field(max_length=256)
    arguments: Annotated[Json, BeforeValidator(_as_object, json_schema_input_type=Json | str)] = {}


class EarlierCall(Body):
    """A call in a conversation's history, as either family of routes gave it."""

    ignored: ClassVar = frozenset({"index"})

    id: str | None = None
    type: Literal["function"] = "function"
    function: CalledFunction

    @classmethod
    def _normalized(cls, fields: Json) -> Json:
        if isinstance(custom := fields.pop("custom", None), dict):
            arguments = {CUSTOM_INPUT: custom.get("input", "")}
            return fields | {
                "type": "function",
                "function": {"name": custom.get("name"), "arguments": arguments},
            }
        if "function" in fields:
            return fields
        function = {key: fields.pop(key) for key in ("name", "arguments") if key in fields}
        return fields | {"function": function}


class ToolCall(BaseModel):
    id: str
    name: str
    arguments: Json
