"""Streams a tool call's arguments as JSON text while they are generated, whatever format they come in."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

from modelyard.wire.tools import ToolCall
from modelyard_serving.text.parsers.reader import PartialCall
from modelyard_serving.text.parsers.tool_calls import new_call_id


def as_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def json_prefix(value: object) -> str:
    """The prefix of `as_json(value)` that stays the same however the value's last item continues."""
    if isinstance(value, str):
        return as_json(value)[:-1]
    if isinstance(value, list):
        return "[" + ", ".join([*map(as_json, value[:-1]), *map(json_prefix, value[-1:])])
    if isinstance(value, dict):
        pairs = list(value.items())
        whole = (f"{as_json(key)}: {as_json(item)}" for key, item in pairs[:-1])
        return "{" + ", ".join(
            [*whole, *(f"{as_json(key)}: {json_prefix(item)}" for key, item in pairs[-1:])]
        )
    return ""


@dataclass(slots=True)
class CallPiece:
    """The next piece of a call's arguments. All pieces of one call come before those of the next."""

    id: str
    name: str
    arguments: str

    @classmethod
    def whole(cls, call: ToolCall) -> Self:
        return cls(call.id, call.name, as_json(call.arguments))


class CallStream:
    """Tracks what has been streamed of the calls in one section of a reply."""

    def __init__(self) -> None:
        self._sent: list[CallPiece] = []

    @property
    def is_open(self) -> bool:
        return bool(self._sent)

    def forget(self) -> None:
        """Resets when the text turns out not to be a call. What was already sent stays unfinished."""
        self._sent = []

    def _extend(self, number: int, name: str, text: str) -> CallPiece | None:
        if number == len(self._sent):
            self._sent.append(CallPiece(new_call_id(), name, ""))
        sent = self._sent[number]
        is_last = number == len(self._sent) - 1
        if sent.name != name or not (text.startswith(sent.arguments) if is_last else text == sent.arguments):
            return None
        piece, sent.arguments = CallPiece(sent.id, name, text[len(sent.arguments) :]), text
        return piece

    def advance(self, calls: Sequence[PartialCall]) -> Iterator[CallPiece]:
        for number, (name, arguments) in enumerate(calls):
            text = json_prefix(arguments) if number == len(calls) - 1 else as_json(arguments)
            if (piece := self._extend(number, name, text)) and piece.arguments:
                yield piece

    def finish(self, calls: Sequence[ToolCall]) -> Iterator[CallPiece]:
        """Sends the rest. A call that contradicts what was sent, as with a repeated key, is resent whole."""
        for number, call in enumerate(calls):
            if not (piece := self._extend(number, call.name, as_json(call.arguments))):
                yield CallPiece.whole(call)
            elif piece.arguments:
                yield piece
        self.forget()
