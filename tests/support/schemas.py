"""Twenty JSON schemas of the kinds that people send."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

WORD = {"type": "string", "maxLength": 12}
SMALL = {"type": "integer", "minimum": -5, "maximum": 120}


def record(optional=(), **properties):
    required = [name for name in properties if name not in optional]
    return {"type": "object", "properties": properties, "required": required, "additionalProperties": False}


def few(items, **limits):
    return {"type": "array", "items": items, "maxItems": 3, **limits}


class Cat(BaseModel):
    model_config = ConfigDict(extra="forbid")
    kind: Literal["cat"]
    lives: int = Field(ge=1, le=9)


class Dog(BaseModel):
    model_config = ConfigDict(extra="forbid")
    kind: Literal["dog"]
    barks: bool


class Owner(BaseModel):
    model_config = ConfigDict(extra="forbid")
    pet: Annotated[Cat | Dog, Field(discriminator="kind")]
    nickname: Annotated[str, Field(max_length=8)] | None = None


SCHEMAS = [
    record(name=WORD, age=SMALL),
    record(optional=("b", "c"), a={"type": "boolean"}, b=WORD, c={"type": "null"}),
    record(city=record(name=WORD, country=record(code={"type": "string", "pattern": "^[A-Z]{2}$"}))),
    record(**{'odd "key"': SMALL, "naïve 🙂": {"const": "a\\b\n"}}),
    record(day={"type": "string", "format": "date"}, at={"type": "string", "format": "ipv4"}),
    record(id={"type": "string", "format": "uuid"}),
    record(price={"type": "number", "exclusiveMinimum": 0, "maximum": 9.5, "multipleOf": 0.25}),
    record(value={"type": ["integer", "null"], "minimum": 100, "maximum": 999, "multipleOf": 7}),
    few(WORD, minItems=2),
    few(few(SMALL, minItems=1)),
    few(record(tag={"enum": ["red", "green", "blue"]})),
    {"type": "array", "prefixItems": [WORD, SMALL, {"type": "boolean"}], "items": False, "minItems": 3},
    {"enum": ["yes", 0, None, [1, 2], {"a": True}]},
    {"type": "string", "minLength": 5, "maxLength": 9},
    {"anyOf": [record(error=WORD), record(results=few(SMALL))]},
    {"allOf": [{"type": "integer", "minimum": 10}, {"maximum": 20}]},
    {"type": "object", "additionalProperties": SMALL, "minProperties": 1, "maxProperties": 2},
    {
        "type": "object",
        "patternProperties": {"^x[0-9]$": WORD},
        "additionalProperties": False,
        "maxProperties": 2,
    },
    {
        "$ref": "#/$defs/node",
        "$defs": {"node": record(n=SMALL, next={"anyOf": [{"type": "null"}, {"$ref": "#/$defs/node"}]})},
    },
    Owner.model_json_schema(),
]
