from typing import Annotated, ClassVar, Literal

from pydantic import BeforeValidator, Field, model_validator
from pydantic_core import PydanticCustomError

from modelyard.wire.base import UNSUPPORTED, Body

MOST_MESSAGES = 4096


class TextPart(Body):
    ignored: ClassVar = frozenset({"cache_control"})

    type: Literal["text"]
    text: str

    @model_validator(mode="before")
    @classmethod
    def _only_text(cls, value: object) -> object:
        if isinstance(value, dict) and value.get("type") in ("image_url", "input_audio", "file"):
            raise PydanticCustomError(UNSUPPORTED, "this model reads text only")
        return value


def _as_parts(content: object) -> object:
    if isinstance(content, str):
        return [{"type": "text", "text": content}]
    if not isinstance(content, list):
        raise ValueError("must be a string or a list of parts")
    return content


class Message(Body):
    # Clients send a reply back as they got it.
    ignored: ClassVar = frozenset({"refusal", "annotations", "reasoning_content"})
    unsupported: ClassVar = {"tool_calls": ([],), "tool_call_id": (), "function_call": (), "audio": ()}

    role: Literal["system", "developer", "user", "assistant", "tool"]
    content: Annotated[
        list[TextPart],
        Field(fail_fast=True),
        BeforeValidator(_as_parts, json_schema_input_type=str | list[TextPart]),
    ] = []
    name: str | None = Field(default=None, max_length=256)

    @model_validator(mode="after")
    def _has_content(self) -> "Message":
        if self.role != "assistant" and "content" not in self.model_fields_set:
            raise ValueError(f"a {self.role} message needs content")
        return self

    @property
    def text(self) -> str:
        return "\n".join(part.text for part in self.content)


Messages = Annotated[list[Message], Field(min_length=1, max_length=MOST_MESSAGES)]
