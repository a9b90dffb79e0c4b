"""Parses Anthropic's stream events into deltas and usage."""

from collections.abc import Iterator
from typing import Any

from pydantic_core import from_json

from modelyard.resources.schema import Json
from modelyard.wire.complete import FinishReason
from modelyard.wire.tools import ToolCall
from modelyard_serving.hosted import call_ids
from modelyard_serving.hosted.anthropic_request import ANSWER_TOOL, THOUGHTS
from modelyard_serving.hosted.anthropic_schemas import WRAPPED
from modelyard_serving.text.output_processor import Delta
from modelyard_serving.text.parsers.call_stream import CallPiece, as_json
from modelyard_serving.text.parsers.reader import is_json
from modelyard_serving.text.replies import TokenUsage, usage_of

FINISHES: dict[str, FinishReason] = {
    "end_turn": "stop",
    "stop_sequence": "stop",
    "tool_use": "stop",
    "max_tokens": "length",
    "model_context_window_exceeded": "length",
    "refusal": "content_filter",
}


class StreamParser:
    """Parses one reply's events. Raises ValueError if the reply should be JSON and is not."""

    def __init__(self, index: int, answer_tool_schema: Json | None) -> None:
        self._index, self._block, self._json = index, dict[str, Any](), ""
        self._answer_schema = answer_tool_schema
        self._is_wrapped = answer_tool_schema is not None and answer_tool_schema.get("type") != "object"
        # The blocks since the last tool call, to be packed into the next call's id.
        self._before: list[Json] = []
        # Text beside ANSWER_TOOL is no part of the answer, unless the model wrote the JSON there.
        self._held_text = ""
        self._counts: dict[str, int] = {}
        self._has_thought = self._has_called = self._has_answered = False
        self.stop_reason: str | None = None
        self._stop_sequence: str | None = None

    def _usage(self, reported: Any) -> TokenUsage:
        counts = (*reported, *(getattr(reported, "output_tokens_details", None) or ()))
        self._counts |= {name: count for name, count in counts if isinstance(count, int)}
        fresh, read, written, output, thinking = (
            self._counts.get(f"{name}_tokens", 0)
            for name in ("input", "cache_read_input", "cache_creation_input", "output", "thinking")
        )
        return usage_of(fresh + written + read, output, read, thinking, written)

    def _start(self, block: Json) -> None:
        self._block, self._json = block, ""
        if block["type"] in THOUGHTS:
            self._has_thought = True
            self._before.append(block)
        elif block["type"] == "text":
            self._before.append({"type": "text", "length": 0})
        elif block["type"] == "tool_use":
            is_needed = self._has_thought and self._before
            block["id"] = call_ids.pack("anthropic", {"thoughts": self._before} if is_needed else {})
            self._before = []

    def _call(self, *, may_be_cut: bool) -> Iterator[Delta]:
        """Yields the open tool call. An empty one waits for the next event: it may have been cut off."""
        if self._block.get("type") != "tool_use" or (may_be_cut and not self._json):
            return
        block, self._block, rest = self._block, {}, "" if self._json else "{}"
        try:
            call = ToolCall(id=block["id"], name=block["name"], arguments=from_json(self._json + rest))
        except ValueError:
            return
        if call.name == ANSWER_TOOL:
            self._has_answered = True
            yield Delta(self._index, as_json(call.arguments.get(WRAPPED)) if self._is_wrapped else rest)
        else:
            self._has_called = True
            yield Delta(
                self._index, calls=[call], pieces=[CallPiece(call.id, call.name, rest)] if rest else []
            )

    def _arguments(self, piece: str) -> Delta:
        self._json += piece
        if self._block["name"] == ANSWER_TOOL:
            return Delta(self._index, "" if self._is_wrapped else piece)
        return Delta(
            self._index, pieces=[CallPiece(self._block["id"], self._block["name"], piece)] if piece else []
        )

    def _piece(self, delta: Any) -> Delta:
        if delta.type == "input_json_delta":
            return self._arguments(delta.partial_json)
        if (key := delta.type.removesuffix("_delta")) in ("thinking", "signature"):
            self._block[key] = self._block.get(key, "") + getattr(delta, key)
        if (text := getattr(delta, "text", "")) and self._answer_schema is not None:
            self._held_text, text = self._held_text + text, ""
        elif text:
            self._before[-1]["length"] += len(text)
        return Delta(self._index, text, getattr(delta, "thinking", ""))

    def _last(self, finish: FinishReason) -> Delta:
        if finish == "stop" and self._has_called:
            return Delta(self._index, finish="tool_calls")
        text = "" if self._has_answered or self._has_called else self._held_text.strip()
        is_answered = self._has_answered or (is_json(text) and (self._is_wrapped or text.startswith("{")))
        if finish == "stop" and self._answer_schema is not None and not is_answered:
            raise ValueError("its reply is not the JSON that was asked for")
        return Delta(self._index, text, finish=finish, stop=self._stop_sequence)

    def take(self, event: Any) -> Iterator[Delta | TokenUsage]:
        if event.type == "message_start":
            yield self._usage(event.message.usage)
        elif event.type == "content_block_start":
            yield from self._call(may_be_cut=False)
            self._start(event.content_block.model_dump(exclude_none=True))
        elif event.type == "content_block_delta":
            yield self._piece(event.delta)
        elif event.type == "content_block_stop":
            yield from self._call(may_be_cut=True)
        elif event.type == "message_delta":
            self.stop_reason, self._stop_sequence = event.delta.stop_reason, event.delta.stop_sequence
            yield from self._call(may_be_cut=FINISHES.get(self.stop_reason or "") != "stop")
            yield self._usage(event.usage)
        elif event.type == "message_stop" and (finish := FINISHES.get(self.stop_reason or "")):
            yield self._last(finish)
