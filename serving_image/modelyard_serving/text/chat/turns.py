"""Converts a request's messages and tools to the dicts that chat templates read."""

from collections.abc import Iterator, Sequence

from modelyard.resources.schema import Json
from modelyard.wire.messages import Message, TextPart
from modelyard.wire.tools import Tool

Content = str | list[Json]


def tool_specs(tools: Sequence[Tool]) -> list[Json]:
    """Many templates fail on a function with no description or parameters."""
    return [
        {
            "type": "function",
            "function": {
                "name": one.name,
                "description": one.description or "",
                "parameters": one.parameters or {"type": "object", "properties": {}},
            },
        }
        for one in (tool.function for tool in tools)
    ]


def as_parts(content: Content) -> list[Json]:
    return [{"type": "text", "text": content}] if isinstance(content, str) else content


def join(*contents: Content, gap: str = "\n") -> Content:
    filled = [one for one in contents if one]
    if all(isinstance(one, str) for one in filled):
        return gap.join(map(str, filled))
    return [part for one in filled for part in (*as_parts(gap), *as_parts(one))][1:]


def _turn(message: Message) -> Json:
    parts = [
        {"type": "text", "text": part.text} if isinstance(part, TextPart) else {"type": "image"}
        for part in message.content
    ]
    optional = {"name": message.name, "reasoning_content": message.reasoning_content}
    return {
        "role": "system" if message.role == "developer" else message.role,
        "content": parts if {"type": "image"} in parts else message.text,
        **{key: value for key, value in optional.items() if value},
    }


def turns_of(messages: Sequence[Message]) -> Iterator[Json]:
    """Every call gets an id, and every result that of its call and the function's name."""
    unanswered: dict[str, str] = {}
    for number, message in enumerate(messages):
        turn = _turn(message)
        if message.tool_calls:
            ids = [call.id or f"call_{number}_{index}" for index, call in enumerate(message.tool_calls)]
            calls = list(zip(ids, message.tool_calls, strict=True))
            unanswered = {id_: call.function.name for id_, call in calls}
            turn["tool_calls"] = [
                {"id": id_, "type": "function", "function": call.function.model_dump()} for id_, call in calls
            ]
        elif message.role == "tool":
            id_ = message.tool_call_id or next(iter(unanswered), f"call_{number}")
            name = unanswered.pop(id_, None) or message.name
            turn |= {"tool_call_id": id_, **({"name": name} if name else {})}
        yield turn
