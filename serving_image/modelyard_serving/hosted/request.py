"""A chat request in the shape that both providers share."""

import hashlib
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Literal

from pydantic_core import to_json

from modelyard.resources.schema import Json
from modelyard.wire.complete import CompleteRequest
from modelyard.wire.openai import ChatRequest
from modelyard.wire.tools import Function, NamedTool
from modelyard_serving.errors import BadRequestError, UnsupportedError
from modelyard_serving.hosted import call_ids
from modelyard_serving.media.fetching import ImageFetcher, on_decoder_thread
from modelyard_serving.media.images import in_standard_format
from modelyard_serving.text.chat.attachments import read_images
from modelyard_serving.text.chat.rewrites import count_leading_system, in_system_tags
from modelyard_serving.text.chat.tool_results import with_results_in_order
from modelyard_serving.text.chat.turns import Content, as_parts, as_text_unless_images, images_in, turns_of

WireRequest = ChatRequest | CompleteRequest
# These fields need the logits, which no provider gives.
LOCAL_ONLY = (
    *("logprobs", "min_p", "repetition_penalty", "logit_bias", "stop_token_ids", "ignore_eos", "min_tokens"),
    *("guided_regex", "guided_grammar", "guided_whitespace_pattern"),
)
CHOICE = "choice"
# The memory that a client library's objects take for one part, however short.
PART_BYTES = 2048


def provider_name(name: str) -> str:
    """A function's name in the alphabet and length that both providers take."""
    if re.fullmatch(r"[A-Za-z_][A-Za-z0-9_-]{0,63}", name):
        return name
    return f"_{re.sub(r'[^A-Za-z0-9_-]', '_', name)[:54]}_{hashlib.sha256(name.encode()).hexdigest()[:8]}"


@dataclass(frozen=True)
class HostedImagePart:
    content: bytes
    media_type: str


@dataclass(frozen=True)
class HostedToolCall:
    id: str
    name: str
    arguments: Json


@dataclass(frozen=True)
class ToolResult:
    call: HostedToolCall
    parts: list[str | HostedImagePart]


@dataclass
class Turn:
    """Successive messages of one role. Tool results come first, in the order of their calls."""

    role: Literal["user", "assistant"]
    results: list[ToolResult] = field(default_factory=list)
    parts: list[str | HostedImagePart] = field(default_factory=list)
    calls: list[HostedToolCall] = field(default_factory=list)


@dataclass(frozen=True)
class HostedRequest:
    request: WireRequest
    system: str
    turns: list[Turn]
    max_tokens: int | None
    thinks: bool
    # True if the request itself says whether to think, instead of using the deployment's default.
    has_chosen_thinking: bool
    schema: Json | None
    # The allowed replies. The schema asks for one of them, under the key CHOICE.
    choices: list[str]

    @cached_property
    def size(self) -> int:
        """Roughly the bytes needed to send the request, with a copy for each reply."""
        request = self.request
        parts = len(request.tools) + sum(
            1 + len(one.content) + len(one.tool_calls) for one in request.messages
        )
        sent = to_json([self.system, self.turns, request.tools, self.schema], bytes_mode="base64")
        return (len(sent) + PART_BYTES * parts) * (request.n if isinstance(request, ChatRequest) else 1)

    @property
    def functions(self) -> list[Function]:
        return [one.model_copy(update={"name": provider_name(one.name)}) for one in self.request.functions]

    @property
    def forced_function(self) -> str | None:
        choice = self.request.tool_choice
        return provider_name(choice.function.name) if isinstance(choice, NamedTool) else None

    @property
    def stop_sequences(self) -> list[str]:
        """The stop strings to send. Anthropic refuses blank ones, so only HostedReplies applies those."""
        return [one for one in self.request.stop if one.strip()]

    def given(self, name: str) -> float | None:
        """A sampling field's value, or None if the request leaves it to the provider."""
        value: float | None = getattr(self.request, name) if name in self.request.model_fields_set else None
        return value


def refuse(request: WireRequest, names: tuple[str, ...], who: str) -> None:
    for name in names:
        if (
            name in request.model_fields_set
            and getattr(request, name) != type(request).model_fields[name].default
        ):
            raise UnsupportedError(f"{who} cannot do {name}. Leave it out.", name)


def _parts(content: Content, images: Mapping[str, HostedImagePart]) -> list[str | HostedImagePart]:
    every = (images[part["param"]] if "param" in part else part["text"] for part in as_parts(content))
    # Providers refuse a text that is blank.
    return [part for part in every if not isinstance(part, str) or part.strip()]


def _turns(messages: list[Json], images: Mapping[str, HostedImagePart]) -> list[Turn]:
    """Groups messages into turns. `messages` start after the system prompt, with tool results in order."""
    turns: list[Turn] = []
    for message in messages:
        content, role = message["content"], message["role"]
        parts = _parts(
            in_system_tags(as_text_unless_images(content)) if role == "system" else content, images
        )
        if not (parts or "tool_calls" in message or role == "tool"):
            continue
        speaker: Literal["user", "assistant"] = "assistant" if role == "assistant" else "user"
        if not turns or turns[-1].role != speaker:
            turns.append(Turn(speaker))
        if role == "tool":
            turns[-1].results.append(ToolResult(turns[-2].calls[len(turns[-1].results)], parts))
            continue
        turns[-1].parts += parts
        turns[-1].calls += (
            HostedToolCall(call["id"], provider_name(call["function"]["name"]), call["function"]["arguments"])
            for call in message.get("tool_calls", ())
        )
    if not turns:
        raise BadRequestError("messages needs a user message that is not empty.", "messages")
    return turns


def _system_prompt(messages: list[Json]) -> str:
    if image := next((image for message in messages for image in images_in(message["content"])), None):
        raise BadRequestError("A system message cannot have a picture.", image["param"])
    return "\n\n".join(str(as_text_unless_images(message["content"])) for message in messages)


async def hosted_request(request: WireRequest, fetcher: ImageFetcher, enable_thinking: bool) -> HostedRequest:
    refuse(request, LOCAL_ONLY, "A hosted model")
    if not request.continue_final_message:
        refuse(request, ("add_generation_prompt",), "A hosted model")
    given = {name: value for name, value in request.chat_template_kwargs.items() if value is not None}
    variables = request.thinking_switch | given
    thinks = variables.pop("enable_thinking", enable_thinking)
    if variables or not isinstance(thinks, bool):
        raise BadRequestError(
            "A hosted model has no chat template, and takes only enable_thinking, as true or false.",
            "chat_template_kwargs",
        )
    call_ids.check_size(call.id or "" for message in request.messages for call in message.tool_calls)
    images = {
        param: HostedImagePart(*await on_decoder_thread(partial(in_standard_format, file)))
        for param, file in (await read_images(request, fetcher)).items()
    }
    messages = with_results_in_order(turns_of(request.messages, images))
    leading = count_leading_system(messages)
    if isinstance(request, ChatRequest):
        max_tokens, choices = request.max_completion_tokens or request.max_tokens, request.guided_choice or []
    else:
        max_tokens, choices = request.max_new_tokens, request.guided_choice or request.choices
    one_of = {
        "type": "object",
        "properties": {CHOICE: {"type": "string", "enum": choices}},
        "required": [CHOICE],
    }
    return HostedRequest(
        request,
        _system_prompt(messages[:leading]),
        _turns(messages[leading:], images),
        max_tokens,
        thinks,
        "enable_thinking" in given or bool(request.thinking_switch),
        one_of if choices else request.json_schema,
        choices,
    )
