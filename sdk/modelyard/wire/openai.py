"""The requests of the OpenAI routes."""

from typing import Annotated, ClassVar

from pydantic import BeforeValidator, Field, ValidationError, ValidatorFunctionWrapHandler, WrapValidator

from modelyard.wire.base import Body
from modelyard.wire.messages import Messages
from modelyard.wire.sampling import Sampling, TokenCount, TokenId

MOST_PROMPTS = 64
Prompt = str | Annotated[list[TokenId], Field(fail_fast=True)]


class StreamOptions(Body):
    ignored: ClassVar = frozenset({"include_obfuscation"})

    include_usage: bool = False
    continuous_usage_stats: bool = False
    """Puts the usage so far into every chunk."""


class OpenAIRequest(Sampling):
    ignored: ClassVar = frozenset(
        {"user", "store", "metadata", "service_tier", "safety_identifier", "prompt_cache_key"}
    )

    model: str | None = None
    """Any name is answered by the deployment's model."""
    stream: bool = False
    stream_options: StreamOptions = StreamOptions()


class ChatRequest(OpenAIRequest):
    unsupported: ClassVar = {
        "n": (1,),
        "logprobs": (False,),
        "top_logprobs": (0,),
        "tools": ([],),
        "tool_choice": ("none", "auto"),
        "parallel_tool_calls": (True, False),
        "response_format": ({"type": "text"},),
        "chat_template_kwargs": ({},),
        **dict.fromkeys(("guided_json", "guided_regex", "guided_choice", "guided_grammar"), ()),
    }

    messages: Messages
    max_completion_tokens: TokenCount | None = None
    """When left out, as many as fit."""
    max_tokens: TokenCount | None = None
    """The older name of max_completion_tokens."""


def _as_prompts(value: object) -> object:
    many = isinstance(value, list) and all(isinstance(item, str | list) for item in value[:1])
    return value if many else [value]


def _in_one_sentence(value: object, validate: ValidatorFunctionWrapHandler) -> object:
    try:
        return validate(value)
    except ValidationError:
        raise ValueError(f"must be text, token ids, or a list of 1 to {MOST_PROMPTS} of either") from None


class CompletionRequest(OpenAIRequest):
    unsupported: ClassVar = {
        "n": (1,),
        "best_of": (1,),
        "echo": (False,),
        "suffix": ("",),
        "logprobs": (),
        "return_token_ids": (False,),
    }

    prompt: Annotated[
        list[Prompt],
        Field(min_length=1, max_length=MOST_PROMPTS),
        WrapValidator(_in_one_sentence),
        BeforeValidator(_as_prompts, json_schema_input_type=Prompt | list[Prompt]),
    ]
    max_tokens: TokenCount = 16
