"""The request fields for structured outputs."""

from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, model_validator
from pydantic_core import from_json

from modelyard.resources.schema import Json
from modelyard.wire.base import Body, refusal

Choices = Annotated[list[str], Field(fail_fast=True)]
FORMS = ("response_format", "guided_json", "guided_regex", "guided_choice", "guided_grammar", "choices")

# vLLM's newer names for the same fields.
STRUCTURED_OUTPUTS = ("json", "regex", "choice", "grammar", "whitespace_pattern")


def _parsed(schema: object) -> object:
    return from_json(schema, allow_inf_nan=False) if isinstance(schema, str) else schema


class NamedSchema(Body):
    name: str | None = None
    description: str | None = None
    schema_: Json = Field(default={"type": "object"}, alias="schema")
    strict: bool = True
    """The schema is enforced either way."""


class ResponseFormat(Body):
    type: Literal["text", "json_object", "json_schema"]
    json_schema: NamedSchema | None = None

    @model_validator(mode="after")
    def _has_its_schema(self) -> Self:
        if (self.type == "json_schema") != (self.json_schema is not None):
            raise ValueError("the type json_schema and the field json_schema go together")
        return self


def _unless_text(value: object) -> object:
    return None if value == {"type": "text"} else value


class StructuredOutputs(Body):
    response_format: Annotated[ResponseFormat | None, BeforeValidator(_unless_text)] = None
    guided_json: Annotated[Json, BeforeValidator(_parsed, json_schema_input_type=Json | str)] | None = None
    """A JSON schema, as an object or as text."""
    guided_regex: str | None = None
    guided_choice: Annotated[Choices, Field(min_length=1)] | None = None
    guided_grammar: str | None = None
    """In Lark's or GBNF's syntax."""
    guided_whitespace_pattern: str | None = Field(default=None, max_length=256)
    """A regex for what may stand between the parts of JSON."""

    @classmethod
    def _normalized(cls, fields: Json) -> Json:
        if not isinstance(given := fields.pop("structured_outputs", {}), dict):
            raise refusal("structured_outputs", "must be an object")
        if given.get("structural_tag"):
            raise refusal("structured_outputs.structural_tag", "not supported. Use tools, or a grammar.")
        if given.get("json_object"):
            given = given | {"json": given.get("json") or {"type": "object"}}
        own = {f"guided_{name}": given[name] for name in STRUCTURED_OUTPUTS if given.get(name) is not None}
        if given and not own:
            raise refusal("structured_outputs", "needs json, json_object, regex, choice or grammar")
        if twice := own.keys() & fields.keys():
            raise refusal("structured_outputs", f"sets {min(twice)} a second time")
        return super()._normalized(fields | own)

    @model_validator(mode="after")
    def _one_form(self) -> Self:
        if len(given := self._given()) > 1:
            raise ValueError(f"{given[0]} and {given[1]} are both set, and a reply can have only one form")
        return self

    def _given(self) -> list[str]:
        return [name for name in FORMS if getattr(self, name, None) not in (None, [])]

    @property
    def form(self) -> str | None:
        """The name of the structured output field that is set, if any."""
        return next(iter(self._given()), None)

    @property
    def json_schema(self) -> Json | None:
        if wanted := self.response_format:
            return wanted.json_schema.schema_ if wanted.json_schema else {"type": "object"}
        return self.guided_json
