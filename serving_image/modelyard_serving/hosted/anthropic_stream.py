"""Parses Anthropic's stream events into deltas and usage."""

from collections.abc import Iterator
from typing import Any

from pydantic_core import from_json

from modelyard.resources.schema import Json
from modelyard.wire.complete import FinishReason
from modelyard.wire.sampling import Usage
from modelyard.wire.tools import ToolCall
from modelyard_serving.hosted import call_ids
from modelyard_serving.hosted.anthropic_request import ANSWER_TOOL
from modelyard_serving.text.output_processor import Delta
from modelyard_serving.text.replies import usage_of

FINISHES: dict[str, FinishReason] = {
    "end_turn": "stop",
    "stop_sequence": "stop",
    "tool_use": "stop",
    "max_tokens": "length",
    "model_context_window_exceeded": "length",
    "refusal": "content_filter",
}


class StreamParser:
    def __init__(self, index: int) -> None:
        self._index, self._block, self._json = index, dict[str, Any](), ""
        self._thoughts: list[Json] = []
        self._counts: dict[str, int] = {}
        self._has_called = False
        self.stop_reason: str | None = None

    def _usage(self, reported: Any) -> Usage:
        self._counts |= {name: count for name, count in reported if isinstance(count, int)}
        cached, count = self._counts.get("cache_read_input_tokens", 0), self._counts.get
        return usage_of(
            count("input_tokens", 0) + count("cache_creation_input_tokens", 0) + cached,
            count("output_tokens", 0),
            cached,
        )

    def _call(self, *, may_be_cut: bool) -> Iterator[Delta]:
        """A call with no arguments looks like one that the token limit cut, until the next event."""
        if self._block.get("type") != "tool_use" or (may_be_cut and not self._json):
            return
        name, self._block = self._block["name"], {}
        if name == ANSWER_TOOL:
            yield Delta(self._index, "" if self._json else "{}")
            return
        try:
            arguments = from_json(self._json or "{}")
        except ValueError:
            return
        call_id = call_ids.pack("anthropic", {"thoughts": self._thoughts} if self._thoughts else {})
        self._thoughts, self._has_called = [], True
        yield Delta(self._index, calls=[ToolCall(id=call_id, name=name, arguments=arguments)])

    def _piece(self, delta: Any) -> Delta:
        if delta.type == "input_json_delta":
            self._json += delta.partial_json
            return Delta(self._index, delta.partial_json if self._block["name"] == ANSWER_TOOL else "")
        if (key := delta.type.removesuffix("_delta")) in ("thinking", "signature"):
            self._block[key] = self._block.get(key, "") + getattr(delta, key)
        return Delta(self._index, getattr(delta, "text", ""), getattr(delta, "thinking", ""))

    def take(self, event: Any) -> Iterator[Delta | Usage]:
        if event.type == "message_start":
            yield self._usage(event.message.usage)
        elif event.type == "content_block_start":
            yield from self._call(may_be_cut=False)
            self._block, self._json = event.content_block.model_dump(exclude_none=True), ""
            if self._block["type"] in ("thinking", "redacted_thinking"):
                self._thoughts.append(self._block)
        elif event.type == "content_block_delta":
            yield self._piece(event.delta)
        elif event.type == "content_block_stop":
            yield from self._call(may_be_cut=True)
        elif event.type == "message_delta":
            self.stop_reason = event.delta.stop_reason
            yield from self._call(may_be_cut=FINISHES.get(self.stop_reason or "") != "stop")
            yield self._usage(event.usage)
        elif event.type == "message_stop" and (finish := FINISHES.get(self.stop_reason or "")):
            yield Delta(self._index, finish="tool_calls" if finish == "stop" and self._has_called else finish)
