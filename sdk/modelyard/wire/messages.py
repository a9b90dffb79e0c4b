from typing import Annotated, ClassVar, Literal, Self

from pydantic import BeforeValidator, Field, ValidationInfo, field_validator, model_validator

from modelyard.resources.schema import Json
from modelyard.wire.base import Body, refusal
from modelyard.wire.tools import (
    MOST_TOOLS,
    AllowedToolsChoice,
    AnyTool,
    EarlierCall,
    Function,
    NamedTool,
    ToolChoice,
)

MOST_MESSAGES = 4096
MOST_PARTS = 16_384
# The names for a message's reasoning: on the chat route, on /complete, and on other servers.
REASONING_NAMES = ("reasoning_content", "thinking", "reasoning")
ReasoningEffort = Literal["none", "minimal", "low", "medium", "high", "xhigh", "max"]


class TextPart(Body):
    ignored: ClassVar = frozenset({"cache_control"})

    type: Literal["text"]
    text: str


class ImageUrl(Body):
    url: str
    """A data URL, or an http(s) URL on a host that config.imageHosts lists."""
    detail: Literal["auto", "low", "high", "original"] = "auto"
    """For OpenAI's own models. Here the model's processor sets the size."""


def _as_url(value: object) -> object:
    return {"url": value} if isinstance(value, str) else value


class ImagePart(Body):
    ignored: ClassVar = frozenset({"cache_control"})

    type: Literal["image_url"]
    image_url: Annotated[ImageUrl, BeforeValidator(_as_url, json_schema_input_type=ImageUrl | str)]


class UnreadPart(Body):
    """No model here reads one. In the user's last message it is refused, and elsewhere a note replaces it."""

    type: Literal["input_audio", "file", "video_url"]

    @classmethod
    def _normalized(cls, fields: Json) -> Json:
        return {"type": fields.get("type")}


def _refusal_as_text(part: object) -> object:
    is_refusal = isinstance(part, dict) and part.get("type") == "refusal"
    return {"type": "text", "text": part.get("refusal")} if isinstance(part, dict) and is_refusal else part


Part = Annotated[
    TextPart | ImagePart | UnreadPart, Field(discriminator="type"), BeforeValidator(_refusal_as_text)
]


def _as_parts(content: object) -> object:
    if isinstance(content, str):
        return [{"type": "text", "text": content}]
    if not isinstance(content, list):
        raise ValueError("must be a string or a list of parts")
    return content


class Message(Body):
    # Clients send a reply back as they got it.
    ignored: ClassVar = frozenset({"annotations", "parsed", "cache_control"})

    role: Literal["system", "developer", "user", "assistant", "tool"]
    content: Annotated[
        list[Part],
        Field(fail_fast=True),
        BeforeValidator(_as_parts, json_schema_input_type=str | list[Part]),
    ] = []
    name: str | None = Field(default=None, max_length=256)
    reasoning_content: str | None = None
    tool_calls: list[EarlierCall] = Field(default=[], max_length=MOST_TOOLS, fail_fast=True)
    tool_call_id: str | None = None

    @classmethod
    def _normalized(cls, fields: Json) -> Json:
        given = [fields.pop(name, None) for name in REASONING_NAMES]
        fields["reasoning_content"] = next((one for one in given if one and isinstance(one, str)), None)
        # A reply that is a refusal or audio has no content of its own.
        refused, spoken = fields.pop("refusal", None), fields.pop("audio", None)
        if not fields.get("content") and (refused or spoken):
            fields["content"] = refused or [{"type": "input_audio"}]
        # OpenAI's older way to write a call and its result.
        if (call := fields.pop("function_call", None)) and not fields.get("tool_calls"):
            fields["tool_calls"] = [{"function": call}]
        return {"content": ""} | fields | {"role": "tool"} if fields.get("role") == "function" else fields

    @model_validator(mode="after")
    def _fits_its_role(self) -> "Message":
        if self.role != "assistant" and "content" not in self.model_fields_set:
            raise ValueError(f"a {self.role} message needs content")
        if self.role != "assistant" and self.tool_calls:
            raise ValueError("only an assistant message has tool_calls")
        return self

    @property
    def text(self) -> str:
        return "\n".join(part.text for part in self.content if isinstance(part, TextPart))


def _counted(messages: object) -> object:
    """Limits the number of parts before they are validated, since validating takes far longer."""
    listed = [one for one in messages if isinstance(one, dict)] if isinstance(messages, list) else []
    parts = (one.get(field) for one in listed for field in ("content", "tool_calls"))
    if (count := sum(len(own) for own in parts if isinstance(own, list))) > MOST_PARTS:
        raise ValueError(f"has {count:,} parts and tool calls, and the limit is {MOST_PARTS:,}")
    return messages


Messages = Annotated[
    list[Message], Field(max_length=MOST_MESSAGES, fail_fast=True), BeforeValidator(_counted)
]


class Conversation(Body):
    """What a chat template makes a prompt of."""

    messages: Annotated[Messages, Field(min_length=1)]
    tools: list[AnyTool] = Field(default=[], max_length=MOST_TOOLS, fail_fast=True)
    tool_choice: ToolChoice = "auto"
    parallel_tool_calls: bool = True
    chat_template_kwargs: Json = Field(default={}, max_length=64)
    """Variables for the chat template, such as enable_thinking."""
    reasoning_effort: ReasoningEffort | None = None
    """`none` turns thinking off, and any other turns it on."""
    add_generation_prompt: bool = True
    """Ends the prompt with the start of the assistant's turn."""
    continue_final_message: bool = False
    """Leaves the last message open, for the model to go on with."""

    @model_validator(mode="after")
    def _can_be_continued(self) -> Self:
        if self.continue_final_message:
            if self.add_generation_prompt and "add_generation_prompt" in self.model_fields_set:
                raise refusal("continue_final_message", "needs add_generation_prompt to be false")
            if not self.messages or self.messages[-1].tool_calls:
                raise refusal("continue_final_message", "needs a last message with no tool calls")
        return self

    @property
    def thinking_switch(self) -> dict[str, bool]:
        """The chat template's `enable_thinking` variable, as reasoning_effort sets it."""
        return {"enable_thinking": self.reasoning_effort != "none"} if self.reasoning_effort else {}

    @field_validator("tools")
    @classmethod
    def _distinct(cls, tools: list[AnyTool]) -> list[AnyTool]:
        names = [tool.function.name for tool in tools]
        if twice := next((name for name in names if names.count(name) > 1), None):
            raise ValueError(f"two are called {twice}")
        return tools

    @field_validator("tool_choice")
    @classmethod
    def _declared(cls, choice: ToolChoice, info: ValidationInfo) -> ToolChoice:
        names = [tool.function.name for tool in info.data.get("tools", [])]
        named = [choice] if isinstance(choice, NamedTool) else []
        if isinstance(choice, AllowedToolsChoice):
            named = choice.allowed_tools.tools
            if choice.allowed_tools.mode == "required" and not named:
                raise ValueError("required needs at least one entry in allowed_tools")
        if unknown := next((one for one in named if one.function.name not in names), None):
            raise ValueError(f"tools has no function called {unknown.function.name[:128]}")
        if choice == "required" and not names:
            raise ValueError("required needs at least one entry in tools")
        return choice

    @property
    def functions(self) -> list[Function]:
        """The functions that the model is told of."""
        functions = [tool.function for tool in self.tools]
        if not isinstance(self.tool_choice, AllowedToolsChoice):
            return functions
        allowed = {one.function.name for one in self.tool_choice.allowed_tools.tools}
        return [function for function in functions if function.name in allowed]

    @property
    def tool_mode(self) -> Literal["none", "auto", "required"]:
        choice = self.tool_choice
        if isinstance(choice, AllowedToolsChoice):
            return choice.allowed_tools.mode
        return "required" if isinstance(choice, NamedTool) else choice

    @property
    def callable(self) -> list[Function]:
        """The functions that the reply may call."""
        if isinstance(choice := self.tool_choice, NamedTool):
            return [function for function in self.functions if function.name == choice.function.name]
        return [] if choice == "none" else self.functions

    @property
    def must_call(self) -> bool:
        return self.tool_mode == "required"

    @property
    def may_call_several(self) -> bool:
        return self.parallel_tool_calls and not isinstance(self.tool_choice, NamedTool)
