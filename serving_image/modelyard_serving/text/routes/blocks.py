"""Cuts a reply into blocks of reasoning, text and tool calls that follow one another.

The Responses API calls them items, and the Messages API content blocks.
"""

from collections.abc import AsyncIterator, Iterator
from dataclasses import dataclass, field
from typing import Literal

from modelyard_serving.text.output_processor import Delta
from modelyard_serving.text.parsers.call_stream import CallPiece
from modelyard_serving.text.replies import ReplyStream

Kind = Literal["thinking", "text", "call"]


@dataclass
class Block:
    index: int
    kind: Kind
    call_id: str = ""
    name: str = ""
    pieces: list[str] = field(default_factory=list)

    @property
    def text(self) -> str:
        """The block's text. For a call, that is its arguments."""
        return "".join(self.pieces)


@dataclass(slots=True)
class Change:
    step: Literal["start", "piece", "stop"]
    block: Block
    piece: str = ""


class Blocks:
    def __init__(self, replies: ReplyStream, *, shows_thinking: bool = True) -> None:
        self._replies, self._shows_thinking = replies, shows_thinking
        self.all: list[Block] = []
        # The latest delta. Once the reply has ended, it has the finish reason and the stop string.
        self.last = Delta(0)

    def _write(self, kind: Kind, piece: str, call_id: str = "", name: str = "") -> Iterator[Change]:
        if not (self.all and (self.all[-1].kind, self.all[-1].call_id) == (kind, call_id)):
            yield from (Change("stop", block) for block in self.all[-1:])
            self.all.append(Block(len(self.all), kind, call_id, name))
            yield Change("start", self.all[-1])
        if piece:
            self.all[-1].pieces.append(piece)
            yield Change("piece", self.all[-1], piece)

    def _take(self, delta: Delta, pieces: list[CallPiece]) -> Iterator[Change]:
        self.last, open_call = delta, self.all[-1].call_id if self.all else None
        for piece in (one for one in pieces if one.id == open_call):
            yield from self._write("call", piece.arguments, piece.id)
        if delta.thinking and self._shows_thinking:
            yield from self._write("thinking", delta.thinking)
        if delta.content:
            yield from self._write("text", delta.content)
        for piece in (one for one in pieces if one.id != open_call):
            yield from self._write("call", piece.arguments, piece.id, piece.name)
        if delta.finish:
            yield from self._write("text", "") if not self.all else ()
            yield Change("stop", self.all[-1])

    async def changes(self) -> AsyncIterator[Change]:
        async for delta in self._replies:
            for change in self._take(delta, delta.pieces):
                yield change

    async def whole(self) -> list[Block]:
        [delta] = await self._replies.whole()
        list(self._take(delta, list(map(CallPiece.whole, delta.calls))))
        return self.all
