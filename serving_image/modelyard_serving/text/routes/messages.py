"""POST /v1/messages and /v1/messages/count_tokens."""

from collections.abc import AsyncGenerator, Iterator

from fastapi import Response
from pydantic_core import from_json, to_json

from modelyard.resources.schema import Json
from modelyard.wire.anthropic import CountTokensRequest, MessagesRequest, TokenCounted
from modelyard.wire.base import anthropic_error
from modelyard_serving.admission.identity import identity
from modelyard_serving.responses.errors import as_request_error
from modelyard_serving.responses.streaming import NAMED_SSE, RecordStream
from modelyard_serving.text.routes.blocks import Block, Blocks, Change
from modelyard_serving.text.routes.chat_model import Answer, ChatModel
from modelyard_serving.text.routes.messages_request import thinks, translate

STOP_REASONS = {
    "stop": "end_turn",
    "length": "max_tokens",
    "tool_calls": "tool_use",
    "content_filter": "refusal",
}
# A dummy signature, since clients drop a thinking block that has none. Nothing here checks it.
SIGNATURE = "modelyard"
# For each kind of block, the type of its deltas and their field.
DELTAS = {
    "text": ("text_delta", "text"),
    "thinking": ("thinking_delta", "thinking"),
    "call": ("input_json_delta", "partial_json"),
}


def _content_block(block: Block) -> Json:
    if block.kind == "call":
        return {
            "type": "tool_use",
            "id": block.call_id,
            "name": block.name,
            "input": from_json(block.text or "{}"),
        }
    if block.kind == "thinking":
        return {"type": "thinking", "thinking": block.text, "signature": SIGNATURE if block.text else ""}
    return {"type": "text", "text": block.text}


def _block_events(change: Change) -> Iterator[Json]:
    block, place = change.block, {"index": change.block.index}
    if change.step == "start":
        yield {"type": "content_block_start", **place, "content_block": _content_block(block)}
    elif change.step == "piece":
        kind, name = DELTAS[block.kind]
        yield {"type": "content_block_delta", **place, "delta": {"type": kind, name: change.piece}}
    else:
        if block.kind == "thinking":
            yield {
                "type": "content_block_delta",
                **place,
                "delta": {"type": "signature_delta", "signature": SIGNATURE},
            }
        yield {"type": "content_block_stop", **place}


class _Writer:
    def __init__(self, request: MessagesRequest, answer: Answer) -> None:
        self._replies, self._blocks = answer.replies, Blocks(answer.replies, shows_thinking=thinks(request))
        self._head = {
            "id": f"msg_{identity().journal.start.id}",
            "type": "message",
            "role": "assistant",
            "model": answer.model,
        }

    def _usage(self) -> Json:
        usage = self._replies.usage()
        cached = usage.prompt_tokens_details.cached_tokens
        return {
            "input_tokens": usage.prompt_tokens - cached - usage.cache_write_tokens,
            "cache_read_input_tokens": cached,
            "cache_creation_input_tokens": usage.cache_write_tokens,
            "output_tokens": usage.completion_tokens,
        }

    def _ending(self) -> Json:
        last = self._blocks.last
        stop = last.stop if last.finish == "stop" else None
        return {
            "stop_reason": "stop_sequence" if stop else STOP_REASONS[last.finish or "stop"],
            "stop_sequence": stop,
        }

    async def whole(self) -> Json:
        content = list(map(_content_block, await self._blocks.whole()))
        return {**self._head, "content": content, **self._ending(), "usage": self._usage()}

    async def events(self) -> AsyncGenerator[Json]:
        begun: Json = {**self._head, "content": [], "stop_reason": None, "stop_sequence": None}
        try:
            async for change in self._blocks.changes():
                # message_start waits for the first block, since only then are the cached tokens known.
                if change.step == "start" and change.block.index == 0:
                    yield {"type": "message_start", "message": {**begun, "usage": self._usage()}}
                for event in _block_events(change):
                    yield event
        except Exception as error:
            failure = as_request_error(error)
            yield anthropic_error(failure.status, failure.body.error)
        else:
            yield {"type": "message_delta", "delta": self._ending(), "usage": self._usage()}
            yield {"type": "message_stop"}


async def messages(model: ChatModel, request: MessagesRequest) -> Response:
    with translate(request).chat_request() as chat_request:
        answer = await model.reply(chat_request, lowers_limit=True)
        writer = _Writer(request, answer)
        if request.stream:
            return RecordStream(writer.events(), NAMED_SSE)
        return Response(to_json(await writer.whole()), media_type="application/json")


async def count_tokens(model: ChatModel, request: CountTokensRequest) -> TokenCounted:
    with translate(request).chat_request() as chat_request:
        return TokenCounted(input_tokens=await model.count_tokens(chat_request))
