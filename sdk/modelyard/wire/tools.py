"""The tools that a request declares, and the calls that a model makes."""

from contextlib import suppress
from typing import Annotated, ClassVar, Literal

from pydantic import BaseModel, BeforeValidator, Field, WrapValidator
from pydantic_core import from_json

from modelyard.resources.schema import Json
from modelyard.wire.base import Body, in_one_sentence

MOST_TOOLS = 512

ToolName = Annotated[str, Field(pattern=r"^[\w.:/-]{1,128}$")]


class Function(Body):
    # transformers' get_json_schema writes it.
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


class FunctionName(Body):
    name: str


class NamedTool(Body):
    type: Literal["function"] = "function"
    function: FunctionName


ToolChoice = Annotated[
    Literal["none", "auto", "required"] | NamedTool,
    WrapValidator(
        in_one_sentence('none, auto, required, or {"type": "function", "function": {"name": ...}}')
    ),
]


def _as_object(arguments: object) -> object:
    """A model may have written anything. Refusing its own words would end the conversation for good."""
    parsed = arguments
    if isinstance(arguments, str):
        with suppress(ValueError):
            parsed = from_json(arguments.strip() or "{}", allow_inf_nan=False) or {}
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
        if "function" in fields:
            return fields
        function = {key: fields.pop(key) for key in ("name", "arguments") if key in fields}
        return fields | {"function": function}


class ToolCall(BaseModel):
    id: str
    name: str
    arguments: Json
