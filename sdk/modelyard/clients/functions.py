"""Python functions as a model's tools."""

import inspect
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial, wraps
from typing import Any

import docstring_parser
from pydantic import TypeAdapter, ValidationError
from pydantic.json_schema import GenerateJsonSchema
from pydantic_core import to_json

from modelyard.errors import ToolError
from modelyard.resources.schema import Json
from modelyard.validation import describe_problems

BY_PLACE = (inspect.Parameter.POSITIONAL_ONLY, inspect.Parameter.VAR_POSITIONAL)


class _Untitled(GenerateJsonSchema):
    """Leaves titles out of the schema: they only repeat field names, and cost prompt tokens."""

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False


class FunctionTool:
    def __init__(self, function: Callable[..., Any]) -> None:
        inner = function.func if isinstance(function, partial) else function
        self.function, self.name = function, getattr(inner, "__name__", "")
        if not re.fullmatch(r"\w+", self.name):
            raise ToolError(f"{function!r} has no name that a model could call. Write it with def.")
        signature = inspect.signature(function)
        # Arguments that a partial has already bound are hidden from the model.
        settled = function.keywords if isinstance(function, partial) else {}
        parameters = [one for one in signature.parameters.values() if one.name not in settled]
        if placed := next((one for one in parameters if one.kind in BY_PLACE), None):
            raise ToolError(f"{self.name} takes {placed.name} by position, and a model gives only names.")

        @wraps(inner)
        def gather(**arguments: object) -> Json:
            return arguments

        vars(gather)["__signature__"] = inspect.Signature(parameters)
        try:
            self._arguments: TypeAdapter[Json] = TypeAdapter(gather)  # type: ignore[arg-type]
            schema = self._arguments.json_schema(schema_generator=_Untitled)
        except Exception as error:
            cause = str(error).partition(". ")[0]
            raise ToolError(f"The parameters of {self.name} have no JSON schema: {cause}.") from error
        docstring = docstring_parser.parse(inspect.getdoc(inner) or "")
        for one in docstring.params:
            if one.description and one.arg_name in schema["properties"]:
                schema["properties"][one.arg_name].setdefault("description", one.description)
        described = {"description": docstring.description.strip()} if docstring.description else {}
        self.spec = {"type": "function", "function": {"name": self.name, **described, "parameters": schema}}

    def invoke(self, arguments: Json) -> Any:
        try:
            converted = self._arguments.validate_python(arguments)
        except ValidationError as error:
            raise ToolError(f"The model's call of {self.name}: {describe_problems(error.errors())}") from None
        return self.function(**converted)


@dataclass(frozen=True)
class ToolCall:
    id: str
    name: str
    arguments: Json
    tool: FunctionTool | None = field(default=None, repr=False, compare=False)

    def __call__(self) -> Any:
        """Runs the function, with the arguments converted to its types. Await the result of an async one."""
        if self.tool is None:
            raise ToolError(f"The tool {self.name} was given as a schema, so there is no function to call.")
        return self.tool.invoke(self.arguments)

    def answer(self, result: object) -> Json:
        """The tool message that returns this call's result to the model."""
        content = result if isinstance(result, str) else to_json(result, fallback=str).decode()
        return {"role": "tool", "tool_call_id": self.id, "content": content}
