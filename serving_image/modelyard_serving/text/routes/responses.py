"""POST /v1/responses."""

from collections.abc import AsyncGenerator, Iterator
from itertools import count

from fastapi import Response
from pydantic_core import to_json

from modelyard.resources.schema import Json
from modelyard.wire.responses import CustomTool, ResponsesRequest
from modelyard_serving.admission.identity import identity
from modelyard_serving.responses.errors import as_request_error
from modelyard_serving.responses.streaming import NAMED_SSE, RecordStream
from modelyard_serving.text.parsers.reader import is_json
from modelyard_serving.text.routes.blocks import Block, Blocks, Change
from modelyard_serving.text.routes.chat_model import Answer, ChatModel
from modelyard_serving.text.routes.custom_tools import CustomInputStream, custom_input
from modelyard_serving.text.routes.responses_request import Tools, tools_of, translate

INCOMPLETE = {"length": "max_output_tokens", "content_filter": "content_filter"}
ECHOED = {
    *("instructions", "max_output_tokens", "metadata", "parallel_tool_calls", "reasoning"),
    *("text", "tool_choice", "tools"),
}
ID_PREFIXES = {"message": "msg", "reasoning": "rs", "function_call": "fc", "custom_tool_call": "ctc"}


def _text_part(kind: str, text: str) -> Json:
    return {
        "type": kind,
        "text": text,
        **({"annotations": [], "logprobs": []} if kind == "output_text" else {}),
    }


class _Writer:
    def __init__(self, request: ResponsesRequest, tools: Tools, answer: Answer) -> None:
        self._tools, self._replies, self._blocks = tools, answer.replies, Blocks(answer.replies)
        self._id, self._numbers = identity().journal.start.id, count()
        self._summarizes = request.reasoning.summary not in (None, "none")
        echoed = request.model_dump(include=ECHOED, by_alias=True, exclude_none=True)
        if request.text.format.type != "json_schema":
            echoed["text"] = {"format": {"type": request.text.format.type}}
        if not self._summarizes:
            echoed["reasoning"].pop("summary", None)
        self._head = {
            "id": f"resp_{self._id}",
            "object": "response",
            "created_at": identity().journal.start.created,
            "model": answer.model,
            **echoed,
            **request.model_dump(include={"temperature", "top_p"}, exclude_unset=True),
            "store": False,
            "error": None,
            "incomplete_details": None,
        }
        self._input = CustomInputStream()

    def _kind(self, block: Block) -> str:
        if block.kind != "call":
            return "message" if block.kind == "text" else "reasoning"
        tool = self._tools.get(block.name)
        return "custom_tool_call" if tool and isinstance(tool[1], CustomTool) else "function_call"

    def _item_id(self, block: Block) -> str:
        return f"{ID_PREFIXES[self._kind(block)]}_{self._id}{block.index}"

    def _status(self, block: Block) -> str:
        if block.kind == "call":
            return "completed" if is_json(block.text) else "incomplete"
        is_cut = block is self._blocks.all[-1] and self._blocks.last.finish in INCOMPLETE
        return "incomplete" if is_cut else "completed"

    def _item(self, block: Block, *, is_done: bool = True) -> Json:
        kind, texts = self._kind(block), [block.text] if is_done else []
        item = {
            "id": self._item_id(block),
            "type": kind,
            "status": self._status(block) if is_done else "in_progress",
        }
        if kind == "message":
            return {**item, "role": "assistant", "content": [_text_part("output_text", one) for one in texts]}
        if kind == "reasoning":
            summary = [_text_part("summary_text", one) for one in texts if self._summarizes]
            return {
                **item,
                "summary": summary,
                "content": [_text_part("reasoning_text", one) for one in texts],
            }
        namespace, tool = self._tools.get(block.name, (None, None))
        text = "".join(texts)
        return {
            **item,
            "call_id": block.call_id,
            "name": tool.name if tool else block.name,
            **({"namespace": namespace} if namespace else {}),
            **({"arguments": text} if kind == "function_call" else {"input": custom_input(text)}),
        }

    def _finished(self) -> Json:
        usage, reason = self._replies.usage(), INCOMPLETE.get(self._blocks.last.finish or "")
        cached = usage.prompt_tokens_details.cached_tokens
        return {
            **self._head,
            "status": "incomplete" if reason else "completed",
            "incomplete_details": reason and {"reason": reason},
            "output": list(map(self._item, self._blocks.all)),
            "usage": {
                "input_tokens": usage.prompt_tokens,
                "input_tokens_details": {
                    "cached_tokens": cached,
                    "cache_write_tokens": usage.cache_write_tokens,
                },
                "output_tokens": usage.completion_tokens,
                "output_tokens_details": {"reasoning_tokens": usage.reasoning_tokens},
                "total_tokens": usage.total_tokens,
            },
        }

    async def whole(self) -> Json:
        await self._blocks.whole()
        return self._finished()

    def _text_events(self, change: Change) -> Iterator[tuple[str, Json]]:
        # Each entry has the part's event name, its text's event name, its type, and their shared fields.
        parts: list[tuple[str, str, str, Json]] = (
            [("content_part", "output_text", "output_text", {"content_index": 0})]
            if change.block.kind == "text"
            else [("content_part", "reasoning_text", "reasoning_text", {"content_index": 0})]
        )
        if change.block.kind == "thinking" and self._summarizes:
            parts.append(
                ("reasoning_summary_part", "reasoning_summary_text", "summary_text", {"summary_index": 0})
            )
        for of_part, of_text, kind, place in parts:
            logprobs: Json = {"logprobs": []} if kind == "output_text" else {}
            if change.step == "start":
                yield f"{of_part}.added", {**place, "part": _text_part(kind, "")}
            elif change.step == "piece":
                yield f"{of_text}.delta", {**place, "delta": change.piece, **logprobs}
            else:
                yield f"{of_text}.done", {**place, "text": change.block.text, **logprobs}
                yield f"{of_part}.done", {**place, "part": _text_part(kind, change.block.text)}

    def _custom_call_events(self, change: Change) -> Iterator[tuple[str, Json]]:
        if change.step == "start":
            self._input = CustomInputStream()
        if fresh := self._input.push(change.piece, last=change.step == "stop"):
            yield "custom_tool_call_input.delta", {"delta": fresh}
        if change.step == "stop":
            yield "custom_tool_call_input.done", {"input": self._input.sent}

    def _call_events(self, change: Change) -> Iterator[tuple[str, Json]]:
        if self._kind(change.block) == "custom_tool_call":
            yield from self._custom_call_events(change)
        elif change.step == "piece":
            yield "function_call_arguments.delta", {"delta": change.piece}
        elif change.step == "stop":
            item = self._item(change.block)
            yield "function_call_arguments.done", {"name": item["name"], "arguments": item["arguments"]}

    def _event(self, name: str, /, **fields: object) -> Json:
        return {"type": f"response.{name}", "sequence_number": next(self._numbers), **fields}

    def _item_events(self, change: Change) -> Iterator[Json]:
        block = change.block
        if change.step == "start":
            yield self._event(
                "output_item.added", output_index=block.index, item=self._item(block, is_done=False)
            )
        for name, fields in self._call_events(change) if block.kind == "call" else self._text_events(change):
            yield self._event(name, item_id=self._item_id(block), output_index=block.index, **fields)
        if change.step == "stop":
            yield self._event("output_item.done", output_index=block.index, item=self._item(block))

    async def events(self) -> AsyncGenerator[Json]:
        begun: Json = {**self._head, "status": "in_progress", "output": [], "usage": None}
        yield self._event("created", response=begun)
        yield self._event("in_progress", response=begun)
        try:
            async for change in self._blocks.changes():
                for event in self._item_events(change):
                    yield event
        except Exception as error:
            detail = as_request_error(error).body.error
            failure = {"code": "server_error", "message": detail.message}
            yield self._event("failed", response={**begun, "status": "failed", "error": failure})
            # OpenAI's clients raise only for an event that has a top-level `error`.
            flat = detail.model_dump(exclude={"type"})
            yield {"type": "error", "sequence_number": next(self._numbers), **flat, "error": detail}
        else:
            response = self._finished()
            yield self._event(response["status"], response=response)


async def responses(model: ChatModel, request: ResponsesRequest) -> Response:
    tools = tools_of(request)
    with translate(request, tools).chat_request() as chat_request:
        answer = await model.reply(chat_request, lowers_limit=True)
        writer = _Writer(request, tools, answer)
        if request.stream:
            return RecordStream(writer.events(), NAMED_SSE)
        return Response(to_json(await writer.whole()), media_type="application/json")
