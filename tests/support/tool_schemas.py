"""Tools' schemas as pydantic and zod write them. Each word like F1F, and each 47xx, must reach a prompt."""

import re
from enum import Enum, IntEnum
from typing import Literal

from pydantic import BaseModel, Field


class Address(BaseModel):
    """D1D"""

    F1F: str = Field(description="D2D", pattern="P1P")
    F2F: Literal["E1E", "E2E"] | None = None


class Colour(Enum):
    ONE, TWO = "E3E", "E4E"


class Level(IntEnum):
    LOW, HIGH = 4701, 4702


class Cat(BaseModel):
    kind: Literal["E5E"]
    F3F: int = Field(ge=4703)


class Dog(BaseModel):
    kind: Literal["E6E"]
    F4F: list[Address]


class Node(BaseModel):
    F5F: str
    F6F: list["Node"] = []


class Nested(BaseModel):
    F7F: Address
    F8F: Address | None = Field(None, description="D3D")
    F9F: list[Address]


class Choices(BaseModel):
    F1F: Literal["E1E", "E2E"] | None
    F2F: Colour = Colour.ONE
    F3F: Level = Level.LOW
    F4F: list[Colour]


class Unions(BaseModel):
    F7F: Cat | Dog = Field(discriminator="kind")
    F8F: dict[str, Colour]
    F9F: tuple[Level, Literal["E7E"]]


class NamedLikeKeywords(BaseModel):
    type: Literal["E1E", "E2E"]
    description: str = Field(description="D1D")
    required: int = Field(le=4704)
    items: list[Colour]
    properties: Address


ZOD = {
    "$schema": "http://json-schema.org/draft-07/schema#",
    "type": "object",
    "properties": {
        "F1F": {
            "type": "object",
            "properties": {"F2F": {"type": "string", "const": "E1E"}},
            "required": ["F2F"],
        },
        "F3F": {"$ref": "#/properties/F1F", "description": "D1D"},
        "F4F": {"type": ["string", "null"], "enum": ["E2E", "E3E", None]},
        "F5F": {"anyOf": [{"type": "string", "const": "E4E"}, {"type": "number", "const": 4701}]},
        "F6F": {"allOf": [{"$ref": "#/definitions/one"}, {"properties": {"F8F": {"type": "boolean"}}}]},
        "F9F": {"type": "integer", "minimum": -(2**53 - 1), "maximum": 4702, "default": 4700},
    },
    "required": ["F1F"],
    "additionalProperties": False,
    "definitions": {"one": {"type": "object", "properties": {"F7F": {"type": "string", "format": "P1P"}}}},
}
SCHEMAS = {
    **{one.__name__: one.model_json_schema() for one in (Nested, Choices, Unions, NamedLikeKeywords, Node)},
    "zod": ZOD,
    "a union at the top": {"anyOf": [Cat.model_json_schema(), Address.model_json_schema()]},
}


def words_in(text):
    return set(re.findall(r"[A-Z]\d[A-Z]|\b47\d\d\b", str(text)))
