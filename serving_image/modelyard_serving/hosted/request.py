"""A chat request in the shape that both providers share."""

import hashlib
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Literal

from pydantic_core import to_json

from modelyard.resources.schema import Json
from modelyard.wire.complete import CompleteRequest
from modelyard.wire.messages import Message, TextPart
from modelyard.wire.openai import ChatRequest
from modelyard.wire.tools import Function, NamedTool
from modelyard_serving.errors import BadRequestError, UnsupportedError
from modelyard_serving.hosted import call_ids
from modelyard_serving.media.fetching import ImageFetcher, on_decoder_thread
from modelyard_serving.media.images import check_sizes, in_standard_format
from modelyard_serving.text.chat.prompts import image_urls

WireRequest = ChatRequest | CompleteRequest
# Each needs the logits, which no provider gives.
LOCAL_ONLY = (
    *("logprobs", "min_p", "repetition_penalty", "logit_bias", "stop_token_ids", "ignore_eos", "min_tokens"),
    *("guided_regex", "guided_grammar", "guided_whitespace_pattern"),
)
CHOICE = "choice"
# What a client library's objects take for a part, however short.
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
    schema: Json | None
    # The schema asks for one of them, under the key CHOICE.
    choices: list[str]

    @cached_property
    def size(self) -> int:
        """About the bytes that it takes to send, with a copy for each reply."""
        request = self.request
        parts = len(request.tools) + sum(
            1 + len(one.content) + len(one.tool_calls) for one in request.messages
        )
        sent = to_json([self.system, self.turns, request.tools, self.schema], bytes_mode="base64")
        return (len(sent) + PART_BYTES * parts) * (request.n if isinstance(request, ChatRequest) else 1)

    @property
    def functions(self) -> list[Function]:
        given = (tool.function for tool in self.request.tools)
        return [one.model_copy(update={"name": provider_name(one.name)}) for one in given]

    @property
    def forced_function(self) -> str | None:
        choice = self.request.tool_choice
        return provider_name(choice.function.name) if isinstance(choice, NamedTool) else None

    @property
    def stop_sequences(self) -> list[str]:
        """Anthropic refuses one that is only white space. HostedReplies applies them all."""
        return [one for one in self.request.stop if one.strip()]

    def given(self, name: str) -> float | None:
        """A sampling field, unless the request left it to the provider."""
        value: float | None = getattr(self.request, name) if name in self.request.model_fields_set else None
        return value


def refuse(request: WireRequest, names: tuple[str, ...], who: str) -> None:
    for name in names:
        if (
            name in request.model_fields_set
            and getattr(request, name) != type(request).model_fields[name].default
        ):
            raise UnsupportedError(f"{who} cannot do {name}. Leave it out.", name)


def _turns(messages: list[Message], images: Iterator[HostedImagePart]) -> list[Turn]:
    turns: list[Turn] = []
    for number, message in enumerate(messages):
        every = (part.text if isinstance(part, TextPart) else next(images) for part in message.content)
        # Providers refuse a text that is blank.
        parts = [part for part in every if not isinstance(part, str) or part.strip()]
        role: Literal["user", "assistant"] = "assistant" if message.role == "assistant" else "user"
        if message.role in ("system", "developer"):
            if any(isinstance(part, HostedImagePart) for part in parts):
                raise BadRequestError("A system message cannot have a picture.", f"messages[{number}]")
            continue
        if not (parts or message.tool_calls or message.role == "tool"):
            continue
        if not turns or turns[-1].role != role:
            turns.append(Turn(role))
        if message.role == "tool":
            _add_result(turns, message, parts, f"messages[{number}]")
            continue
        turns[-1].parts += parts
        turns[-1].calls += (
            HostedToolCall(
                call.id or f"call_{number}_{index}",
                provider_name(call.function.name),
                call.function.arguments,
            )
            for index, call in enumerate(message.tool_calls)
        )
    if not turns:
        raise BadRequestError("messages needs a user message that is not empty.", "messages")
    return turns


def _add_result(turns: list[Turn], message: Message, parts: list[str | HostedImagePart], param: str) -> None:
    calls, results = turns[-2].calls if len(turns) > 1 else [], turns[-1].results
    answered = {result.call.id for result in results}
    fitting = (
        call for call in calls if call.id not in answered and message.tool_call_id in (None, "", call.id)
    )
    if (call := next(fitting, None)) is None:
        raise BadRequestError(
            f"{param} answers no open call of the assistant message before it.", f"{param}.tool_call_id"
        )
    places = {one.id: at for at, one in enumerate(calls)}
    results.append(ToolResult(call, parts))
    results.sort(key=lambda result: places[result.call.id])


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
    check_sizes(files := await fetcher.fetch(image_urls(request)))
    images = [HostedImagePart(*await on_decoder_thread(partial(in_standard_format, file))) for file in files]
    if isinstance(request, ChatRequest):
        max_tokens, choices = request.max_completion_tokens or request.max_tokens, request.guided_choice or []
    else:
        max_tokens, choices = request.max_new_tokens, request.guided_choice or request.choices
    one_of = {
        "type": "object",
        "properties": {CHOICE: {"type": "string", "enum": choices}},
        "required": [CHOICE],
    }
    system = "\n\n".join(one.text for one in request.messages if one.role in ("system", "developer"))
    return HostedRequest(
        request,
        system,
        _turns(request.messages, iter(images)),
        max_tokens,
        thinks,
        one_of if choices else request.json_schema,
        choices,
    )
