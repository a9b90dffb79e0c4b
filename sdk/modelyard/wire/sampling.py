from typing import Annotated

from pydantic import BaseModel, BeforeValidator, Field

from modelyard.resources.schema import Json
from modelyard.wire.base import Body

# Below this, dividing by the temperature overflows, and the result is the likeliest token anyway.
GREEDY_TEMPERATURE = 1e-5

TokenId = Annotated[int, Field(ge=0, lt=2**31, strict=True)]
TokenCount = Annotated[int, Field(ge=1, lt=2**31)]
Temperature = Annotated[float, Field(ge=0, le=100)]
TopP = Annotated[float, Field(ge=0, le=1)]
TopK = Annotated[int, Field(ge=-1, lt=2**31)]


def _as_list(value: object) -> object:
    listed = [value] if isinstance(value, str) else value
    return [one for one in listed if one != ""] if isinstance(listed, list) else listed


class SamplingDefaults(Body):
    """The fields that a model's generation config, or `config.options`, gives defaults for."""

    temperature: Temperature = 1.0
    """0 always takes the likeliest token."""
    top_p: TopP = 1.0
    """So does 0 here."""
    top_k: TopK = 0
    """0 and -1 mean no limit."""
    min_p: float = Field(default=0.0, ge=0, le=1)
    repetition_penalty: float = Field(default=1.0, ge=0.01, le=100)
    """Applies to the tokens of the prompt and the reply."""

    @classmethod
    def _normalized(cls, fields: Json) -> Json:
        # A top_p of 0 becomes greedy sampling, since neither vLLM nor the providers accept it.
        greedy = {"top_p": 1, "temperature": 0} if fields.get("top_p") == 0 else {}
        return super()._normalized(fields | greedy)


class Sampling(SamplingDefaults):
    """How the tokens of a reply are chosen, and where it ends."""

    seed: int | None = Field(default=None, ge=-(2**63), lt=2**64)
    presence_penalty: float = Field(default=0.0, ge=-2, le=2)
    frequency_penalty: float = Field(default=0.0, ge=-2, le=2)
    logit_bias: dict[Annotated[int, Field(ge=0, lt=2**31)], Annotated[float, Field(ge=-100, le=100)]] = Field(
        default={}, max_length=1024, fail_fast=True
    )
    stop: Annotated[
        list[Annotated[str, Field(min_length=1, max_length=256)]],
        Field(max_length=64, fail_fast=True),
        BeforeValidator(_as_list, json_schema_input_type=str | list[str]),
    ] = []
    """One string or a list. The reply ends before the first of them."""
    stop_token_ids: list[TokenId] = Field(default=[], max_length=1024, fail_fast=True)
    ignore_eos: bool = False
    min_tokens: int = Field(default=0, ge=0, lt=2**31)
    """No end token is chosen before the reply has this many."""


class PromptTokensDetails(BaseModel):
    cached_tokens: int


class Usage(BaseModel):
    prompt_tokens: int
    completion_tokens: int
    total_tokens: int
    prompt_tokens_details: PromptTokensDetails
