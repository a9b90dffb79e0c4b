"""POST /complete."""

from collections.abc import AsyncIterator

from fastapi import Response

from modelyard.wire.complete import CompleteLine, CompleteRequest, LastCompleteLine
from modelyard_serving.shell.streams import NDJSON, RecordStream
from modelyard_serving.text.model import TextModel
from modelyard_serving.text.replies import Replies


async def _lines(replies: Replies, truncated: int) -> AsyncIterator[CompleteLine]:
    async for delta in replies:
        if delta.text:
            yield CompleteLine(content=delta.text)
        if delta.finish:
            yield LastCompleteLine(
                finish_reason=delta.finish, usage=replies.usage(), truncated_prompt_tokens=truncated
            )


async def complete(model: TextModel, request: CompleteRequest) -> Response:
    whole = await model.encode_chat(request.messages)
    total = model.engine.max_total_tokens
    prompt = whole[-(total - min(request.max_new_tokens, total // 2)) :]
    replies = model.generate([prompt], min(request.max_new_tokens, total - len(prompt)), request)
    return RecordStream(_lines(replies, len(whole) - len(prompt)), NDJSON, replies.cancel)
