"""The routes of text2text."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from pydantic_core import from_json

from modelyard.clients.calls import Call, Stream
from modelyard.clients.functions import FunctionTool, ToolCall
from modelyard.clients.images import AnyPicture, data_url
from modelyard.resources.schema import Json
from modelyard.wire.complete import FinishReason
from modelyard.wire.sampling import Usage

# A single user message, or a conversation in OpenAI's format.
Messages = str | Sequence[Mapping[str, Any]]
Tools = Iterable[Callable[..., Any] | Mapping[str, Any]]


@dataclass(frozen=True)
class Chunk:
    """Part of a reply, or a whole one. Only the last chunk has the finish reason and the token counts."""

    content: str = ""
    thinking: str = ""
    tool_calls: tuple[ToolCall, ...] = ()
    finish_reason: FinishReason | None = None
    usage: Usage | None = None
    truncated_prompt_tokens: int = 0

    @classmethod
    def join(cls, chunks: Iterable[Self]) -> Self:
        pieces = [cls(), *chunks]
        return replace(
            pieces[-1],
            content="".join(one.content for one in pieces),
            thinking="".join(one.thinking for one in pieces),
            tool_calls=tuple(call for one in pieces for call in one.tool_calls),
        )

    @property
    def message(self) -> Json:
        """The reply as an assistant message, to append to the conversation."""
        calls = [
            {"id": one.id, "type": "function", "function": {"name": one.name, "arguments": one.arguments}}
            for one in self.tool_calls
        ]
        extras = {"reasoning_content": self.thinking, "tool_calls": calls}
        return {"role": "assistant", "content": self.content} | {
            name: value for name, value in extras.items() if value
        }

    def __str__(self) -> str:
        return self.content


def _listed(messages: Messages, pictures: Iterable[AnyPicture] = ()) -> list[Mapping[str, Any]]:
    listed = [{"role": "user", "content": messages}] if isinstance(messages, str) else list(messages)
    parts = [{"type": "image_url", "image_url": {"url": data_url(one)}} for one in pictures]
    if not (parts and listed):
        return list(listed)
    content = listed[-1].get("content") or []
    said = [{"type": "text", "text": content}] if isinstance(content, str) else content
    return [*listed[:-1], {**listed[-1], "content": [*parts, *said]}]


def complete(
    messages: Messages, *, tools: Tools = (), pictures: Sequence[AnyPicture] = (), **options: object
) -> Stream[Chunk]:
    """The model's reply: in chunks from `complete`, and as one from `reply`.

    `tools` are functions or OpenAI's schemas, `pictures` join the last message, and `options` are the other
    fields of /complete.
    """
    given = [FunctionTool(one) if callable(one) else one for one in tools]
    functions = {one.name: one for one in given if isinstance(one, FunctionTool)}
    specs = [one.spec if isinstance(one, FunctionTool) else one for one in given]

    def read(line: bytes) -> Chunk:
        record = from_json(line)
        return Chunk(
            record["content"],
            record["thinking"],
            tuple(
                ToolCall(one["id"], one["name"], one["arguments"], functions.get(one["name"]))
                for one in record["tool_calls"]
            ),
            record["finish_reason"],
            Usage.model_validate(record["usage"]) if "usage" in record else None,
            record.get("truncated_prompt_tokens", 0),
        )

    body = {"messages": _listed(messages, pictures), "tools": specs or None, **options}
    return Stream("/complete", body, read, lambda _, latest: bool(latest and latest.finish_reason))


def loglikelihoods(messages: Messages, continuations: Sequence[str], **options: object) -> Call[list[float]]:
    """The natural log of each continuation's probability, as the reply to the messages."""
    body = {"messages": _listed(messages), "continuations": continuations, **options}
    return Call("/loglikelihoods", body, lambda content: from_json(content)["loglikelihoods"])


def last_hidden_states(
    parts: Sequence[str], continuations_of_each_part: Sequence[Sequence[str]], **options: object
) -> Stream[NDArray[np.float32]]:
    """Yields an array for each part, with a row for each of its continuations."""
    return Stream(
        "/last_hidden_states",
        {"parts": parts, "continuations_of_each_part": continuations_of_each_part, **options},
        lambda line: np.array(from_json(line)["last_hidden_states"], np.float32),
        lambda count, _: count == len(parts),
    )
