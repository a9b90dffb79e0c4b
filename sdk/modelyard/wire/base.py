from collections.abc import Callable
from typing import ClassVar

from pydantic import BaseModel, ConfigDict, ValidationError, ValidatorFunctionWrapHandler, model_validator
from pydantic_core import PydanticCustomError

from modelyard.resources.schema import without_nulls

MOST_FIELDS = 256
UNSUPPORTED = "unsupported"
# Holds a caller's key where a proxy takes Authorization for itself.
KEY_HEADER = "X-Api-Key"


class Body(BaseModel):
    """A request, or a part of one."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, use_attribute_docstrings=True)

    # Fields that only matter to OpenAI's own service.
    ignored: ClassVar[frozenset[str]] = frozenset()
    # Fields that clients know and this server lacks, with the values that ask for nothing.
    unsupported: ClassVar[dict[str, tuple[object, ...]]] = {}

    @model_validator(mode="before")
    @classmethod
    def _own_fields(cls, value: object) -> object:
        # Else each unknown one would become an error of its own.
        if isinstance(value, dict) and len(value) > MOST_FIELDS:
            raise ValueError(f"has {len(value):,} fields, and the limit is {MOST_FIELDS}")
        fields = without_nulls(value)
        if not isinstance(fields, dict):
            return fields
        for name, neutral in cls.unsupported.items():
            if name in fields and fields.pop(name) not in neutral:
                raise PydanticCustomError(
                    UNSUPPORTED, "{field} is not supported; leave it out", {"field": name}
                )
        return {name: item for name, item in fields.items() if name not in cls.ignored}


def in_one_sentence(allowed: str) -> Callable[[object, ValidatorFunctionWrapHandler], object]:
    """For a union, where pydantic would list what is wrong with each member."""

    def validator(value: object, validate: ValidatorFunctionWrapHandler) -> object:
        try:
            return validate(value)
        except ValidationError:
            raise ValueError(f"must be {allowed}") from None

    return validator


class ErrorDetail(BaseModel):
    message: str
    type: str
    param: str | None = None
    code: str | None = None


class ErrorBody(BaseModel):
    error: ErrorDetail
