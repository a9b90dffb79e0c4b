"""The requests of the OpenAI routes."""

from typing import Annotated, ClassVar, Self

from pydantic import BeforeValidator, Field, WrapValidator, model_validator

from modelyard.wire.base import Body, in_one_sentence
from modelyard.wire.guidance import Guidance
from modelyard.wire.messages import Conversation
from modelyard.wire.sampling import Sampling, TokenCount, TokenId

MOST_PROMPTS = 64
MOST_REPLIES = 128
Prompt = str | Annotated[list[TokenId], Field(fail_fast=True)]
ReplyCount = Annotated[int, Field(ge=1, le=MOST_REPLIES)]
AlternativeCount = Annotated[int, Field(ge=0, le=20)]


class StreamOptions(Body):
    ignored: ClassVar = frozenset({"include_obfuscation"})

    include_usage: bool = False
    continuous_usage_stats: bool = False
    """Puts the usage so far into every chunk."""


class OpenAIRequest(Sampling, Guidance):
    ignored: ClassVar = frozenset(
        {"user", "store", "metadata", "service_tier", "safety_identifier", "prompt_cache_key"}
    )

    model: str | None = None
    """An adapter's name picks it. Any other is answered by the deployment's model."""
    n: ReplyCount = 1
    stream: bool = False
    stream_options: StreamOptions = StreamOptions()


class ChatRequest(OpenAIRequest, Conversation):
    max_completion_tokens: TokenCount | None = None
    """When left out, as many as fit."""
    max_tokens: TokenCount | None = None
    """The older name of max_completion_tokens."""
    logprobs: bool = False
    top_logprobs: AlternativeCount = 0

    @model_validator(mode="after")
    def _top_logprobs_are_wanted(self) -> Self:
        if self.top_logprobs and not self.logprobs:
            raise ValueError("top_logprobs needs logprobs to be true")
        return self


def as_prompts(value: object) -> object:
    many = isinstance(value, list) and all(isinstance(item, str | list) for item in value[:1])
    return value if many else [value]


class CompletionRequest(OpenAIRequest):
    unsupported: ClassVar = {"suffix": ("",)}

    prompt: Annotated[
        list[Prompt],
        Field(min_length=1, max_length=MOST_PROMPTS, fail_fast=True),
        WrapValidator(in_one_sentence(f"text, token ids, or a list of 1 to {MOST_PROMPTS} of either")),
        BeforeValidator(as_prompts, json_schema_input_type=Prompt | list[Prompt]),
    ]
    max_tokens: int = Field(default=16, ge=0, lt=2**31)
    """0, with echo and logprobs, only scores the prompt."""
    best_of: ReplyCount | None = None
    """Generates this many, and returns the n with the highest log probability per token."""
    echo: bool = False
    logprobs: AlternativeCount | None = None
    return_token_ids: bool = False

    @property
    def tries(self) -> int:
        return self.best_of or self.n

    @model_validator(mode="after")
    def _counts_agree(self) -> Self:
        if self.tries < self.n:
            raise ValueError("best_of must be at least n")
        if self.tries > self.n and self.stream:
            raise ValueError("best_of above n cannot be streamed")
        if (replies := self.tries * len(self.prompt)) > MOST_REPLIES:
            raise ValueError(
                f"prompt, n and best_of ask for {replies} replies, and the limit is {MOST_REPLIES}"
            )
        return self
