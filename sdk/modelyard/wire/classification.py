"""POST /classify."""

from typing import Annotated, ClassVar

from pydantic import BaseModel, BeforeValidator, Field

from modelyard.wire.base import Body
from modelyard.wire.sentences import MOST_TEXTS


class ClassifyOptions(Body):
    """What is left out comes from config.options."""

    truncate: bool = False
    """Cuts a text that is too long for the model, which is otherwise refused."""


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
    # The one with the highest score.
    label: str
    scores: dict[str, float]


class Classification(BaseModel):
    model: str
    data: list[Classified]
    usage: dict[str, int]
