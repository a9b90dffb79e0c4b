"""Translates a request of OpenAI's Responses API to the chat request."""

from collections.abc import Iterator

from modelyard.resources.schema import Json
from modelyard.wire import responses as wire
from modelyard.wire.sampling import Sampling
from modelyard.wire.tools import CUSTOM_INPUT
from modelyard_serving.text.routes.translation import (
    Translation,
    given_fields,
    image_part,
    text_part,
    unread_part,
)

NO_FILES = "Send a file's text as input_text, and an image as a data URL in input_image."
NAMES = {
    "messages": "input",
    "max_tokens": "max_output_tokens",
    "response_format": "text.format",
    "reasoning_effort": "reasoning.effort",
}

# Each tool, with its namespace, by the name that the model sees.
Tools = dict[str, tuple[str | None, wire.FunctionTool | wire.CustomTool]]


def _full_name(namespace: str | None, name: str) -> str:
    return f"{namespace}.{name}" if namespace else name


def tools_of(request: wire.ResponsesRequest) -> Tools:
    added = (tool for item in request.input if isinstance(item, wire.AdditionalTools) for tool in item.tools)
    tools: Tools = {}
    for given in (*request.tools, *added):
        namespace, members = (
            (given.name, given.tools) if isinstance(given, wire.Namespace) else (None, [given])
        )
        tools |= {_full_name(namespace, tool.name): (namespace, tool) for tool in members}
    return tools


def _chat_tool(name: str, tool: wire.FunctionTool | wire.CustomTool) -> Json:
    if isinstance(tool, wire.FunctionTool):
        return {
            "function": {"name": name, **tool.model_dump(include={"description", "parameters", "strict"})}
        }
    custom: Json = {"name": name, "description": tool.description}
    if tool.format and tool.format.definition:
        custom["format"] = {"type": "grammar", "grammar": tool.format.model_dump(exclude={"type"})}
    return {"type": "custom", "custom": custom}


def _named(tool: wire.ChosenTool) -> Json:
    return {"function": {"name": _full_name(tool.namespace, tool.name)}}


def _tool_choice(given: str | wire.ChosenTool | wire.AllowedTools) -> str | Json:
    if isinstance(given, wire.AllowedTools):
        allowed = {"mode": given.mode, "tools": list(map(_named, given.tools))}
        return {"type": "allowed_tools", "allowed_tools": allowed}
    return _named(given) if isinstance(given, wire.ChosenTool) else given


def _parts(content: list[wire.Text | wire.Refusal | wire.InputImage | wire.InputFile]) -> Iterator[Json]:
    for part in content:
        if isinstance(part, wire.InputImage):
            yield image_part(part.image_url)
        elif isinstance(part, wire.InputFile):
            yield unread_part("file" if part.type == "input_file" else part.type)
        else:
            yield text_part(part.text if isinstance(part, wire.Text) else part.refusal)


def _assistant_message(translation: Translation, origin: str) -> Json:
    """The assistant message to add an item to, since one turn is several items but one chat message."""
    if translation.messages and translation.messages[-1]["role"] == "assistant":
        return translation.messages[-1]
    return translation.add(origin, "assistant", [], tool_calls=[], reasoning_content="")


def _add_item(translation: Translation, origin: str, item: object) -> None:
    if isinstance(item, wire.CallOutput):
        translation.add(origin, "tool", list(_parts(item.output)), tool_call_id=item.call_id)
    elif isinstance(item, wire.MessageItem) and item.role != "assistant":
        translation.add(origin, item.role, list(_parts(item.content)))
    elif isinstance(item, wire.MessageItem):
        _assistant_message(translation, origin)["content"] += _parts(item.content)
    elif isinstance(item, wire.ReasoningItem) and (parts := item.content or item.summary):
        _assistant_message(translation, origin)["reasoning_content"] += "\n".join(one.text for one in parts)
    elif isinstance(item, wire.FunctionCall | wire.CustomToolCall):
        arguments = item.arguments if isinstance(item, wire.FunctionCall) else {CUSTOM_INPUT: item.input}
        function = {"name": _full_name(item.namespace, item.name), "arguments": arguments}
        _assistant_message(translation, origin)["tool_calls"].append(
            {"id": item.call_id, "function": function}
        )


def _response_format(form: wire.TextFormat) -> Json:
    if form.type != "json_schema":
        return {"type": form.type}
    return {"type": form.type, "json_schema": {"name": form.name, "schema": form.schema_}}


def translate(request: wire.ResponsesRequest, tools: Tools) -> Translation:
    fields = {
        **given_fields(request, Sampling),
        "tools": [_chat_tool(name, tool) for name, (_, tool) in tools.items()],
        "tool_choice": _tool_choice(request.tool_choice),
        "parallel_tool_calls": request.parallel_tool_calls,
        "model": request.model,
        "stream": request.stream,
        "max_tokens": request.max_output_tokens,
        "response_format": _response_format(request.text.format),
        "reasoning_effort": request.reasoning.effort,
        "chat_template_kwargs": request.chat_template_kwargs,
    }
    translation = Translation(dict(NAMES), NO_FILES, fields)
    if request.instructions:
        translation.add("instructions", "system", [text_part(request.instructions)])
    for number, item in enumerate(request.input):
        _add_item(translation, f"input[{number}]", item)
    return translation
