"""Translates a request of Anthropic's Messages API to the chat request."""

from collections.abc import Iterable, Iterator

from modelyard.resources.schema import Json
from modelyard.wire import anthropic as wire
from modelyard.wire.sampling import SamplingDefaults
from modelyard.wire.unknown_fields import note_ignored
from modelyard_serving.text.routes.translation import (
    Translation,
    given_fields,
    image_part,
    text_part,
    unread_part,
)

NAMES = {
    "stop": "stop_sequences",
    "response_format": "output_config.format",
    "reasoning_effort": "output_config.effort",
}
NO_FILES = "Send a document's text, or its pages as images in base64."
# Claude Code starts its system prompt with a line that changes on each request, defeating the prefix cache.
BILLING_LINE = "x-anthropic-billing-header:"


def thinks(request: wire.CountTokensRequest) -> bool:
    asked = request.chat_template_kwargs.get("enable_thinking")
    return asked if isinstance(asked, bool) else request.thinking.type in ("enabled", "adaptive")


def _parts(blocks: Iterable[object]) -> Iterator[Json]:
    for block in blocks:
        if isinstance(block, wire.TextBlock):
            yield text_part(block.text)
        elif isinstance(block, wire.ImageBlock):
            source = block.source
            yield image_part(
                source.url
                if isinstance(source, wire.UrlSource)
                else f"data:{source.media_type};base64,{source.data}"
            )
        elif isinstance(block, wire.DocumentBlock):
            yield text_part("\n".join(filter(None, (block.title, block.context, block.source.data))))
        elif isinstance(block, wire.SearchResultBlock):
            yield text_part("\n".join((block.title, block.source, *(one.text for one in block.content))))
        elif isinstance(block, wire.ToolReferenceBlock):
            yield text_part(block.tool_name)
        elif isinstance(block, wire.UnreadBlock):
            yield unread_part()


def _without_unread(blocks: list[wire.Block]) -> Iterator[wire.Block]:
    """Drops unreadable blocks from an assistant turn, where a note would teach the model to write notes."""
    for block in blocks:
        if isinstance(block, wire.UnreadBlock):
            note_ignored(f"content.{block.original_type}")
        else:
            yield block


def _add_message(translation: Translation, origin: str, message: wire.InputMessage) -> None:
    blocks = list(_without_unread(message.content)) if message.role == "assistant" else message.content
    parts = list(_parts(blocks))
    results = [one for one in blocks if isinstance(one, wire.ToolResultBlock)]
    for result in results:
        has_failed = result.is_error or result.status == "failed"
        shown = [*([text_part("Error:")] if has_failed else []), *_parts(result.content)]
        translation.add(origin, "tool", shown, tool_call_id=result.tool_use_id)
    calls = [
        {"id": one.id, "function": {"name": one.name, "arguments": one.input}}
        for one in blocks
        if isinstance(one, wire.ToolUseBlock)
    ]
    if parts or calls or not results:
        thoughts = "\n".join(one.thinking for one in blocks if isinstance(one, wire.ThinkingBlock))
        translation.add(origin, message.role, parts, tool_calls=calls, reasoning_content=thoughts)


def _tool_fields(request: wire.CountTokensRequest) -> Json:
    choice = request.tool_choice
    functions = (
        {"parameters": tool.input_schema, **tool.model_dump(include={"name", "description", "strict"})}
        for tool in request.tools
    )
    others = {"any": "required", "tool": {"function": {"name": choice.name}}}
    return {
        "tools": [{"function": function} for function in functions],
        "tool_choice": others.get(choice.type, choice.type),
        "parallel_tool_calls": not choice.disable_parallel_tool_use,
    }


def _cache_control(request: wire.CountTokensRequest) -> Json | None:
    every = (block for message in request.messages for block in message.content)
    blocks = (block for block in every if not isinstance(block, wire.UnreadBlock))
    marked = (one.cache_control for one in (request, *request.tools, *request.system, *blocks))
    return next(filter(None, marked), None)


def translate(request: wire.CountTokensRequest) -> Translation:
    form = request.output_config.format or request.output_format
    fields: Json = {
        **_tool_fields(request),
        "model": request.model,
        "response_format": form and {"type": "json_schema", "json_schema": {"schema": form.schema_}},
        "reasoning_effort": request.output_config.effort,
        "chat_template_kwargs": {"enable_thinking": thinks(request), **request.chat_template_kwargs},
        "cache_control": _cache_control(request),
    }
    if isinstance(request, wire.MessagesRequest):
        fields |= given_fields(request, SamplingDefaults) | {"inference_geo": request.inference_geo}
        fields |= {"max_tokens": request.max_tokens, "stream": request.stream}
        # With no stop_sequences, the model's own stop strings apply.
        fields["stop"] = request.stop_sequences or None
    translation = Translation(dict(NAMES), NO_FILES, fields)
    if system := [one for one in request.system if not one.text.startswith(BILLING_LINE)]:
        translation.add("system", "system", list(_parts(system)))
    for number, message in enumerate(request.messages):
        _add_message(translation, f"messages[{number}]", message)
    if (last := translation.messages[-1])["role"] == "assistant" and not last["tool_calls"]:
        if any(part.get("text") for part in last["content"]):
            fields["continue_final_message"] = True
        else:
            translation.messages.pop()
    return translation
