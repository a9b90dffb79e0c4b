"""POST /v1/responses."""

import re
from typing import Annotated, ClassVar, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from modelyard.resources.schema import Json
from modelyard.wire.base import Body, refusal
from modelyard.wire.blocks import BY_TYPE, as_blocks, refusing_types, without_hosted_tools
from modelyard.wire.messages import MOST_MESSAGES, MOST_PARTS, ReasoningEffort
from modelyard.wire.openai import OPENAIS_OWN, OpenAIRequest, StreamOptions
from modelyard.wire.sampling import Sampling, TokenCount
from modelyard.wire.tools import MOST_TOOLS, ToolName
from modelyard.wire.unknown_fields import note_ignored

NO_STATE = "This server keeps no state: send the earlier items back in input, with store set to false."
# The items that OpenAI's own tools write.
HOSTED_ITEM = re.compile(r"mcp_\w+|\w+_(call|output)")
OWN_CALLS = ("function_call", "function_call_output", "custom_tool_call", "custom_tool_call_output")


class Text(Body):
    ignored: ClassVar = frozenset({"annotations", "logprobs", "parsed"})

    type: Literal["input_text", "output_text", "text", "summary_text", "reasoning_text"]
    text: str


class Refusal(Body):
    type: Literal["refusal"]
    refusal: str


class InputImage(Body):
    ignored: ClassVar = frozenset({"detail"})

    type: Literal["input_image"]
    image_url: str


class InputFile(Body):
    """No model here reads one."""

    type: Literal["input_file", "input_audio"]

    @classmethod
    def _normalized(cls, fields: Json) -> Json:
        return {"type": fields.get("type")}


def _stored_image_as_file(part: object) -> object:
    return {"type": "input_file"} if isinstance(part, dict) and part.get("file_id") else part


Part = Annotated[Text | Refusal | InputImage | InputFile, BY_TYPE, BeforeValidator(_stored_image_as_file)]
Content = Annotated[
    list[Part],
    Field(max_length=MOST_PARTS, fail_fast=True),
    BeforeValidator(as_blocks, json_schema_input_type=str | list[Part]),
]


class _Tool(Body):
    name: ToolName
    description: str | None = None


class FunctionTool(_Tool):
    type: Literal["function"]
    parameters: Json | None = None
    strict: bool = False


class InputFormat(Body):
    type: Literal["text", "grammar"]
    syntax: str = ""
    definition: str = ""


class CustomTool(_Tool):
    """A tool that takes free text."""

    type: Literal["custom"]
    format: InputFormat | None = None
    """A grammar is shown to the model, and not enforced."""


class Namespace(_Tool):
    type: Literal["namespace"]
    tools: list[Annotated[FunctionTool | CustomTool, BY_TYPE]] = Field(max_length=MOST_TOOLS, fail_fast=True)


Tools = Annotated[
    list[Annotated[FunctionTool | CustomTool | Namespace, BY_TYPE]],
    Field(max_length=MOST_TOOLS, fail_fast=True),
    BeforeValidator(without_hosted_tools("function", "custom", "namespace")),
]


class _Item(Body):
    ignored: ClassVar = frozenset({"id", "status", "phase", "parsed_arguments", "encrypted_content"})


class MessageItem(_Item):
    type: Literal["message"]
    role: Literal["system", "developer", "user", "assistant"]
    content: Content


class ReasoningItem(_Item):
    type: Literal["reasoning"]
    content: list[Text] = Field(default=[], max_length=MOST_PARTS, fail_fast=True)
    summary: list[Text] = Field(default=[], max_length=MOST_PARTS, fail_fast=True)


class _Call(_Item):
    call_id: str
    name: str
    namespace: str | None = None


class FunctionCall(_Call):
    type: Literal["function_call"]
    arguments: str | Json = ""


class CustomToolCall(_Call):
    type: Literal["custom_tool_call"]
    input: str = ""


class CallOutput(_Item):
    type: Literal["function_call_output", "custom_tool_call_output"]
    call_id: str | None = None
    output: Content


class AdditionalTools(_Item):
    type: Literal["additional_tools"]
    role: str = "developer"
    tools: Tools


class HostedCall(Body):
    """What one of OpenAI's own tools did, in a conversation that began there. The model does not see it."""

    type: Literal["hosted_call"]


def _typed(item: object) -> object:
    if not isinstance(item, dict):
        return item
    if (kind := item.get("type")) not in OWN_CALLS and HOSTED_ITEM.fullmatch(str(kind)[:80]):
        note_ignored(f"input.{kind}")
        return {"type": "hosted_call"}
    if kind:
        return item
    return item | {"type": "item_reference" if item.keys() - {"type"} == {"id"} else "message"}


Item = Annotated[
    MessageItem | ReasoningItem | FunctionCall | CustomToolCall | CallOutput | AdditionalTools | HostedCall,
    BY_TYPE,
    refusing_types(item_reference=NO_STATE, compaction=NO_STATE),
    BeforeValidator(_typed),
]


def _as_items(given: object) -> object:
    return [{"role": "user", "content": given}] if isinstance(given, str) else given


class ChosenTool(Body):
    type: Literal["function", "custom"]
    name: str
    namespace: str | None = None


class AllowedTools(Body):
    type: Literal["allowed_tools"]
    mode: Literal["auto", "required"] = "auto"
    tools: Annotated[
        list[ChosenTool],
        Field(max_length=MOST_TOOLS, fail_fast=True),
        BeforeValidator(without_hosted_tools("function", "custom")),
    ]


class TextFormat(Body):
    type: Literal["text", "json_object", "json_schema"]
    name: str = "response"
    description: str | None = None
    schema_: Json | None = Field(default=None, alias="schema")
    strict: bool = True
    """The schema is enforced either way."""

    @model_validator(mode="after")
    def _has_its_schema(self) -> Self:
        if self.type == "json_schema" and self.schema_ is None:
            raise refusal("schema", "required")
        return self


class TextOptions(Body):
    format: TextFormat = TextFormat(type="text")


class ReasoningOptions(Body):
    effort: ReasoningEffort | None = None
    summary: Literal["auto", "concise", "detailed", "none"] | None = None
    """Any but `none` repeats the reasoning as its summary, which is all that some clients show."""


class ResponsesRequest(Sampling):
    ignored: ClassVar = (OPENAIS_OWN - {"metadata"}) | {"truncation"}
    refused: ClassVar = OpenAIRequest.refused | {
        "previous_response_id": (NO_STATE, ""),
        "conversation": (NO_STATE,),
        "prompt": ("This server stores no prompts: send the text as instructions.",),
        "background": ("This server keeps no state: set stream, and keep the connection open.", False),
        "top_logprobs": ("Use /v1/chat/completions.", 0),
        "response_format": ("Use text.format.",),
    }

    model: str | None = None
    input: Annotated[
        list[Item],
        Field(min_length=1, max_length=3 * MOST_MESSAGES, fail_fast=True),
        BeforeValidator(_as_items, json_schema_input_type=str | list[Item]),
    ]
    instructions: str | None = None
    tools: Tools = []
    """OpenAI's hosted tools are left out if there are others."""
    tool_choice: Literal["none", "auto", "required"] | ChosenTool | AllowedTools = "auto"
    parallel_tool_calls: bool = True
    text: TextOptions = TextOptions()
    reasoning: ReasoningOptions = ReasoningOptions()
    max_output_tokens: TokenCount | None = None
    """Lowered to what fits."""
    include: list[str] = Field(default=[], max_length=64, fail_fast=True)
    metadata: dict[str, str] = Field(default={}, max_length=64, fail_fast=True)
    chat_template_kwargs: Json = Field(default={}, max_length=64)
    stream: bool = False
    stream_options: StreamOptions = StreamOptions()

    @classmethod
    def _normalized(cls, fields: Json) -> Json:
        choice, include = fields.get("tool_choice"), fields.get("include")
        if isinstance(choice, dict) and choice.get("type") not in ("function", "custom", "allowed_tools"):
            raise refusal(
                "tool_choice", "can name only a function or a custom tool; hosted tools do not run here"
            )
        if isinstance(include, list) and "message.output_text.logprobs" in include:
            raise refusal("include", "log probabilities are not supported. Use /v1/chat/completions.")
        return super()._normalized(fields)
