"""POST /loglikelihoods and /last_hidden_states."""

from typing import Annotated, Self

from pydantic import BaseModel, Field, model_validator

from modelyard.wire.base import Body
from modelyard.wire.messages import Conversation

MOST_CONTINUATIONS = 4096
Texts = Annotated[list[str], Field(max_length=MOST_CONTINUATIONS, fail_fast=True)]


class LoglikelihoodsRequest(Conversation):
    continuations: Texts
    adapter: str | None = None


class Loglikelihoods(BaseModel):
    loglikelihoods: list[float]


class HiddenStatesRequest(Body):
    parts: Texts
    continuations_of_each_part: list[Texts] = Field(max_length=MOST_CONTINUATIONS, fail_fast=True)
    adapter: str | None = None

    @model_validator(mode="after")
    def _in_pairs(self) -> Self:
        if (lists := len(self.continuations_of_each_part)) != len(self.parts):
            raise ValueError(f"parts has {len(self.parts)} entries, and continuations_of_each_part {lists}")
        if sum(map(len, self.continuations_of_each_part)) > MOST_CONTINUATIONS:
            raise ValueError(f"continuations_of_each_part has over {MOST_CONTINUATIONS} continuations in all")
        return self


class HiddenStatesLine(BaseModel):
    last_hidden_states: list[list[float]]
