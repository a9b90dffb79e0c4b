"""POST /tokenize and /detokenize."""

from typing import Self

from pydantic import BaseModel, Field, model_validator

from modelyard.wire.base import Body
from modelyard.wire.messages import Conversation, Messages
from modelyard.wire.sampling import TokenId


class TokenizeRequest(Conversation):
    model: str | None = None
    prompt: str | None = None
    add_special_tokens: bool = True
    """For a prompt. With messages, the chat template writes them."""
    messages: Messages = []

    @model_validator(mode="after")
    def _one_input(self) -> Self:
        if (self.prompt is None) == (not self.messages):
            raise ValueError("give either prompt or messages")
        return self


class Tokenized(BaseModel):
    tokens: list[int]
    count: int
    max_model_len: int


class DetokenizeRequest(Body):
    model: str | None = None
    tokens: list[TokenId] = Field(max_length=1_000_000, fail_fast=True)


class Detokenized(BaseModel):
    prompt: str
