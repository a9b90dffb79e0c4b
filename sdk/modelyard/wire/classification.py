"""POST /classify."""

from typing import Annotated, ClassVar

from pydantic import BaseModel, BeforeValidator, Field

from modelyard.wire.sentences import MOST_TEXTS
from modelyard.wire.truncation import TruncationOptions


class ClassifyOptions(TruncationOptions):
    """What is left out comes from config.options."""


class ClassifyRequest(ClassifyOptions):
    ignored: ClassVar = frozenset({"user", "model"})

    input: Annotated[
        list[str],
        Field(min_length=1, max_length=MOST_TEXTS, fail_fast=True),
        BeforeValidator(
            lambda one: [one] if isinstance(one, str) else one, json_schema_input_type=str | list[str]
        ),
    ]


class Classified(BaseModel):
    index: int
    # The label with the highest score.
    label: str
    scores: dict[str, float]


class Classification(BaseModel):
    model: str
    data: list[Classified]
    usage: dict[str, int]
