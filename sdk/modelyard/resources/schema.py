"""The building blocks of a resource: one declaration serves pydantic and the API server."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any, ClassVar, Self

from pydantic import BaseModel, ConfigDict, Field, GetCoreSchemaHandler, GetJsonSchemaHandler, model_validator
from pydantic.alias_generators import to_camel
from pydantic_core import CoreSchema, PydanticCustomError, core_schema

Json = dict[str, Any]
# An object that the API server stores as it is.
Opaque = Annotated[Json, Field(json_schema_extra={"x-kubernetes-preserve-unknown-fields": True})]
VALIDATIONS = "x-kubernetes-validations"


def without_nulls(value: object) -> object:
    """A field set to null counts as left out."""
    if isinstance(value, dict):
        return {key: item for key, item in value.items() if item is not None}
    return value


class Schema(BaseModel):
    model_config = ConfigDict(
        alias_generator=to_camel,
        serialize_by_alias=True,
        validate_by_name=True,
        use_attribute_docstrings=True,
        extra="forbid",
        frozen=True,
    )

    _drop_nulls = model_validator(mode="before")(without_nulls)

    def to_json(self) -> Json:
        return self.model_dump(mode="json", exclude_none=True)


class Layered(Schema):
    """Settings that one resource overrides key by key, so the API server must not fill in defaults."""

    model_config: ClassVar[ConfigDict] = ConfigDict(json_schema_extra={"x-layered": True})

    def overridden_by(self, other: Self | None) -> Self:
        if other is None:
            return self
        return self.model_copy(update={name: getattr(other, name) for name in other.model_fields_set})


@dataclass(frozen=True)
class Rule:
    """An annotation for a constraint: `cel` is checked by the API server, and `holds` in Python."""

    cel: str
    holds: Callable[[Any], bool]
    message: str

    def check(self, value: object) -> object:
        if not self.holds(value):
            raise PydanticCustomError("rule", self.message)
        return value

    def to_json(self) -> Json:
        return {"rule": self.cel, "message": self.message}

    def __get_pydantic_core_schema__(self, source: type, handler: GetCoreSchemaHandler) -> CoreSchema:
        return core_schema.no_info_after_validator_function(self.check, handler(source))

    def __get_pydantic_json_schema__(self, schema: CoreSchema, handler: GetJsonSchemaHandler) -> Json:
        inner = handler(schema)
        return {**inner, VALIDATIONS: [*inner.get(VALIDATIONS, []), self.to_json()]}


def matching(pattern: str, message: str, text: str = "self") -> Rule:
    """A rule that a value must match a regex. Unlike `pattern`, its error says what to write instead."""
    return Rule(
        f"{text}.matches(r'^(?:{pattern})$')",
        lambda value: re.fullmatch(pattern, str(value)) is not None,
        message,
    )


LABEL = "[a-z0-9]([-a-z0-9]*[a-z0-9])?"
_POSITIVE = r"(0*[1-9][0-9]{0,6}(\.[0-9]+)?|0?\.0*[1-9][0-9]*)"

Name = Annotated[
    str,
    Field(max_length=253),
    matching(rf"{LABEL}(\.{LABEL})*", "must be a Kubernetes name: lower-case letters, digits, '-' and '.'"),
]
Namespace = Annotated[str, Field(max_length=63), matching(LABEL, "must be a namespace's name")]
Size = Annotated[
    str,
    Field(max_length=20),
    matching(f"{_POSITIVE}[MGT]i?", "must be a size above zero with a unit, such as 512Mi or 8Gi"),
]
Cpu = Annotated[
    int | Annotated[str, Field(max_length=20)],
    matching(f"{_POSITIVE}m?", "must be a number of cores above zero, such as 2 or 500m", "string(self)"),
]
