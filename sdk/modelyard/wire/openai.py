"""The requests of the OpenAI routes."""

from typing import Annotated, ClassVar, Self

from pydantic import BeforeValidator, Field, WrapValidator, model_validator
from pydantic.json_schema import SkipJsonSchema

from modelyard.resources.schema import Json
from modelyard.wire.base import Body, in_one_sentence, refusal
from modelyard.wire.messages import Conversation
from modelyard.wire.sampling import Sampling, TokenCount, TokenId
from modelyard.wire.structured_outputs import StructuredOutputs

MOST_PROMPTS = 64
MOST_REPLIES = 128
MOST_TOP_LOGPROBS = 20
Prompt = str | Annotated[list[TokenId], Field(fail_fast=True)]
ReplyCount = Annotated[int, Field(ge=1, le=MOST_REPLIES)]
AlternativeCount = Annotated[int, Field(ge=0, le=MOST_TOP_LOGPROBS)]

OPENAIS_OWN = frozenset(
    {"user", "store", "metadata", "service_tier", "safety_identifier", "prompt_cache_key"}
)
# vLLM's fields that are refused and not ignored: each would change the reply, or who shares a cache.
VLLMS_OWN = (
    *("allowed_token_ids", "bad_words", "cache_salt", "include_stop_str_in_output", "logits_processors"),
    *("prompt_embeds", "prompt_logprobs", "truncate_prompt_tokens", "use_beam_search"),
)


class StreamOptions(Body):
    ignored: ClassVar = frozenset({"include_obfuscation"})

    include_usage: bool = False
    continuous_usage_stats: bool = False
    """Puts the usage so far into every chunk."""


class OpenAIRequest(Sampling, StructuredOutputs):
    ignored: ClassVar = OPENAIS_OWN
    refused: ClassVar = {
        "modalities": ("Replies are text.", ["text"], []),
        "audio": ("Replies are text.",),
        "web_search_options": ("Offer a function that searches, in tools.",),
        "moderation": ("Leave it out.",),
        "chat_template": ("Set config.chatTemplate.",),
        "documents": ("Put them in a message, or in chat_template_kwargs.", []),
        **dict.fromkeys(VLLMS_OWN, ("Leave it out.", False, [])),
    }

    model: str | None = None
    """An adapter's name picks it. A deployment with no adapters answers to any name."""
    n: ReplyCount = 1
    stream: bool = False
    stream_options: StreamOptions = StreamOptions()
    skip_special_tokens: bool = True
    """False leaves them in the reply's text, but for the one that ends it."""


def _from_functions(fields: Json) -> Json:
    """Converts OpenAI's legacy `functions` to tools. That form allows one call at a time."""
    functions, choice = fields.pop("functions", []), fields.pop("function_call", "auto")
    if not isinstance(functions, list):
        raise refusal("functions", "must be a list")
    if not functions or fields.get("tools"):
        return fields | {"answers_with_function_call": False}
    return fields | {
        "tools": [{"function": one} for one in functions],
        "tool_choice": {"function": choice} if isinstance(choice, dict) else choice,
        "parallel_tool_calls": False,
        "answers_with_function_call": True,
    }


class ChatRequest(OpenAIRequest, Conversation):
    # OpenRouter's `models` is ignored by name, or it would be refused as a misspelt `model`.
    ignored: ClassVar = OPENAIS_OWN | {"models"}
    refused: ClassVar = OpenAIRequest.refused | {
        "echo": ("Use /v1/completions.", False),
        "best_of": ("Use /v1/completions.", 1),
    }

    max_completion_tokens: TokenCount | None = None
    """-1 is as many as fit. So is leaving it out, unless the model's generation config has a limit."""
    max_tokens: TokenCount | None = None
    """The older name of max_completion_tokens."""
    logprobs: bool = False
    top_logprobs: AlternativeCount = 0
    cache_control: Json | None = None
    """Has Anthropic cache the prompt. Other models cache it unasked."""
    inference_geo: str | None = None
    """The region in which Anthropic runs a hosted model."""
    answers_with_function_call: SkipJsonSchema[bool] = False

    @classmethod
    def _normalized(cls, fields: Json) -> Json:
        limits = ("max_tokens", "max_completion_tokens")
        fields = {name: None if name in limits and value == -1 else value for name, value in fields.items()}
        return super()._normalized(_from_functions(fields))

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
    refused: ClassVar = OpenAIRequest.refused | {"add_special_tokens": ("Send token ids.", True)}

    prompt: Annotated[
        list[Prompt],
        Field(min_length=1, max_length=MOST_PROMPTS, fail_fast=True),
        WrapValidator(in_one_sentence(f"text, token ids, or a list of 1 to {MOST_PROMPTS} of either")),
        BeforeValidator(as_prompts, json_schema_input_type=Prompt | list[Prompt]),
    ]
    max_tokens: int = Field(default=16, ge=-1, lt=2**31)
    """0, with echo and logprobs, only scores the prompt. -1 is as many as fit."""
    best_of: ReplyCount | None = None
    """Generates this many, and returns the n with the highest log probability per token."""
    echo: bool = False
    logprobs: AlternativeCount | None = None
    return_token_ids: bool = False

    @property
    def sequences_per_prompt(self) -> int:
        return self.best_of or self.n

    @model_validator(mode="after")
    def _counts_agree(self) -> Self:
        if self.sequences_per_prompt < self.n:
            raise ValueError("best_of must be at least n")
        if self.sequences_per_prompt > self.n and self.stream:
            raise ValueError("best_of above n cannot be streamed")
        if (replies := self.sequences_per_prompt * len(self.prompt)) > MOST_REPLIES:
            raise ValueError(
                f"prompt, n and best_of ask for {replies} replies, and the limit is {MOST_REPLIES}"
            )
        return self
