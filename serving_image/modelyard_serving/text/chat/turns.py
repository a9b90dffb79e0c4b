"""Converts a request's messages and tools to the dicts that chat templates read."""

from collections.abc import Container, Iterator, Sequence
from itertools import groupby

from modelyard.resources.schema import Json
from modelyard.wire.messages import Message, Part, TextPart
from modelyard.wire.tools import Function
from modelyard_serving.text.chat.attachments import KINDS, part_param

Content = str | list[Json]


def tool_specs(functions: Sequence[Function]) -> list[Json]:
    """The tools as templates read them, with defaults: many fail with no description or parameters."""
    return [
        {
            "type": "function",
            "function": {
                "name": one.name,
                "description": one.description or "",
                "parameters": one.parameters or {"type": "object", "properties": {}},
            },
        }
        for one in functions
    ]


def as_parts(content: Content) -> list[Json]:
    return [{"type": "text", "text": content}] if isinstance(content, str) else content


def join(*contents: Content, gap: str = "\n") -> Content:
    filled = [one for one in contents if one]
    if all(isinstance(one, str) for one in filled):
        return gap.join(map(str, filled))
    return [part for one in filled for part in (*as_parts(gap), *as_parts(one))][1:]


def _part(part: Part, param: str, images: Container[str]) -> Json:
    if isinstance(part, TextPart):
        return {"type": "text", "text": part.text}
    if param in images:
        return {"type": "image", "param": param}
    return {
        "type": "text",
        "text": f"[This {KINDS[part.type]} was left out, because it cannot be read here.]",
    }


def turns_of(messages: Sequence[Message], images: Container[str]) -> Iterator[Json]:
    """The messages as dicts with lists of parts. `images` names the image fields that the model gets."""
    for number, message in enumerate(messages):
        calls = [
            {
                "id": call.id or f"call_{number}_{at}",
                "type": "function",
                "function": call.function.model_dump(),
            }
            for at, call in enumerate(message.tool_calls)
        ]
        optional = {
            "name": message.name,
            "reasoning_content": message.reasoning_content,
            "tool_calls": calls,
            "tool_call_id": message.role == "tool" and message.tool_call_id,
        }
        yield {
            "role": "system" if message.role == "developer" else message.role,
            "content": [_part(one, part_param(number, at), images) for at, one in enumerate(message.content)],
            **{key: value for key, value in optional.items() if value},
        }


def images_in(content: Content) -> list[Json]:
    return [part for part in as_parts(content) if part["type"] == "image"]


def as_text_unless_images(content: list[Json]) -> Content:
    """Joins neighbouring texts. A template would join them with no gap, which could form a control token."""
    parts: list[Json] = []
    for is_text, run in groupby(content, lambda part: part["type"] == "text"):
        own = list(run)
        parts += [{"type": "text", "text": "\n".join(part["text"] for part in own)}] if is_text else own
    return parts if images_in(parts) else "".join(part["text"] for part in parts)
