"""POST /v1/messages and /v1/messages/count_tokens."""

from typing import Annotated, ClassVar, Literal, Self

from pydantic import BaseModel, BeforeValidator, Field, model_validator

from modelyard.resources.schema import Json
from modelyard.wire.base import Body, refusal
from modelyard.wire.blocks import BY_TYPE, as_blocks, without_hosted_tools
from modelyard.wire.messages import MOST_MESSAGES, MOST_PARTS, ReasoningEffort
from modelyard.wire.sampling import SamplingDefaults, TokenCount
from modelyard.wire.tools import MOST_TOOLS, ToolName

BOUNDED = Field(max_length=MOST_PARTS, fail_fast=True)


class _Cacheable(Body):
    ignored: ClassVar = frozenset({"citations", "caller", "signature", "parsed_output"})

    cache_control: Json | None = None


class TextBlock(_Cacheable):
    type: Literal["text"]
    text: str


class Base64Source(Body):
    type: Literal["base64"]
    media_type: str
    data: str


class UrlSource(Body):
    type: Literal["url"]
    url: str


class ImageBlock(_Cacheable):
    type: Literal["image"]
    source: Annotated[Base64Source | UrlSource, BY_TYPE]


class TextSource(Body):
    ignored: ClassVar = frozenset({"media_type"})

    type: Literal["text"]
    data: str


class DocumentBlock(_Cacheable):
    type: Literal["document"]
    source: TextSource
    title: str | None = None
    context: str | None = None


class SearchResultBlock(_Cacheable):
    type: Literal["search_result"]
    title: str
    source: str
    content: Annotated[list[TextBlock], BOUNDED]


class ToolReferenceBlock(_Cacheable):
    type: Literal["tool_reference"]
    tool_name: str


class UnreadBlock(Body):
    """Stands for a block that only Anthropic's own service can read, such as a PDF or a web search."""

    type: Literal["unread"]
    original_type: str


def _unless_readable(block: object) -> object:
    if not (isinstance(block, dict) and isinstance(kind := block.get("type"), str)):
        return block
    source = block["source"].get("type") if isinstance(block.get("source"), dict) else None
    is_file = source == "file" or (kind == "document" and source in ("base64", "url", "content"))
    return {"type": "unread", "original_type": kind} if is_file or kind not in READ_TYPES else block


READ_TYPES = {
    *("text", "image", "document", "search_result", "tool_reference"),
    *("thinking", "tool_use", "tool_result"),
}
OR_UNREAD = BeforeValidator(_unless_readable)
Shown = TextBlock | ImageBlock | DocumentBlock | SearchResultBlock | ToolReferenceBlock | UnreadBlock


class ThinkingBlock(_Cacheable):
    type: Literal["thinking"]
    thinking: str


class ToolUseBlock(_Cacheable):
    type: Literal["tool_use"]
    id: str
    name: str
    input: Json | str = {}


class ToolResultBlock(_Cacheable):
    type: Literal["tool_result"]
    tool_use_id: str
    content: Annotated[list[Annotated[Shown, BY_TYPE, OR_UNREAD]], BOUNDED, BeforeValidator(as_blocks)] = []
    is_error: bool = False
    status: Literal["running", "completed", "failed"] | None = None


Block = Annotated[Shown | ThinkingBlock | ToolUseBlock | ToolResultBlock, BY_TYPE, OR_UNREAD]


class InputMessage(Body):
    role: Literal["user", "assistant", "system"]
    content: Annotated[
        list[Block], BOUNDED, BeforeValidator(as_blocks, json_schema_input_type=str | list[Block])
    ]


class InputTool(_Cacheable):
    ignored: ClassVar = frozenset({"eager_input_streaming"})

    type: Literal["custom"] = "custom"
    name: ToolName
    description: str | None = None
    input_schema: Json
    strict: bool = False


class ToolChoice(Body):
    type: Literal["auto", "any", "tool", "none"]
    name: str | None = None
    disable_parallel_tool_use: bool = False

    @model_validator(mode="after")
    def _names_its_tool(self) -> Self:
        if self.type == "tool" and self.name is None:
            raise refusal("name", "required")
        return self


class Thinking(Body):
    type: Literal["enabled", "adaptive", "disabled", "between_tools"]


class OutputFormat(Body):
    type: Literal["json_schema"]
    schema_: Json = Field(alias="schema")


class OutputConfig(Body):
    effort: ReasoningEffort | None = None
    format: OutputFormat | None = None


class CountTokensRequest(_Cacheable):
    ignored: ClassVar = frozenset({"metadata", "service_tier"})
    refused: ClassVar = {
        "mcp_servers": ("Connect to them in the client, and offer their tools.", []),
        "container": ("No code runs here.",),
        "stop": ("Use stop_sequences.", []),
        "response_format": ("Use output_config.format.",),
    }

    model: str | None = None
    messages: list[InputMessage] = Field(min_length=1, max_length=MOST_MESSAGES, fail_fast=True)
    """If the last one is the assistant's, the reply goes on with its text."""
    system: Annotated[
        list[TextBlock], BOUNDED, BeforeValidator(as_blocks, json_schema_input_type=str | list[TextBlock])
    ] = []
    tools: Annotated[
        list[InputTool],
        Field(max_length=MOST_TOOLS, fail_fast=True),
        BeforeValidator(without_hosted_tools("custom")),
    ] = []
    """Anthropic's own tools are left out if there are others."""
    tool_choice: ToolChoice = ToolChoice(type="auto")
    thinking: Thinking = Thinking(type="disabled")
    output_config: OutputConfig = OutputConfig()
    output_format: OutputFormat | None = None
    """The older name of output_config.format."""
    chat_template_kwargs: Json = Field(default={}, max_length=64)


class MessagesRequest(CountTokensRequest, SamplingDefaults):
    max_tokens: TokenCount
    """Lowered to what fits."""
    stop_sequences: list[str] = Field(default=[], max_length=64, fail_fast=True)
    stream: bool = False
    inference_geo: str | None = None


class TokenCounted(BaseModel):
    input_tokens: int
