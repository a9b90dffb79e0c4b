"""POST /complete."""

from collections.abc import AsyncGenerator

from fastapi import Response

from modelyard.wire.complete import CompleteLine, CompleteRequest, LastCompleteLine
from modelyard_serving.engines.interface import Prompt
from modelyard_serving.errors import ContextLengthError
from modelyard_serving.responses.streaming import NDJSON, RecordStream
from modelyard_serving.text.model import TextModel, TextRequest
from modelyard_serving.text.replies import ReplyStream


async def _lines(replies: ReplyStream, truncated: int) -> AsyncGenerator[CompleteLine]:
    async for delta in replies:
        if delta.content or delta.thinking or delta.calls:
            yield CompleteLine(content=delta.content, thinking=delta.thinking, tool_calls=delta.calls)
        if delta.finish:
            yield LastCompleteLine(
                finish_reason=delta.finish, usage=replies.usage(), truncated_prompt_tokens=truncated
            )


def answer(replies: ReplyStream, truncated: int = 0) -> Response:
    return RecordStream(_lines(replies, truncated), NDJSON)


async def complete(model: TextModel, request: CompleteRequest) -> Response:
    adapter = await model.adapter(request.adapter)
    chat = await model.prompts.render(request, adapter)
    reply_format = await model.formats.for_chat(request, request, chat.rendered)
    prompt = whole = await model.prompts.with_images(chat, adapter)
    total = model.engine.max_total_tokens
    # A prompt with images is never truncated, since a model cannot read an image whose start was cut.
    if request.truncate and not whole.images:
        prompt = Prompt(whole.tokens[-(total - min(request.max_new_tokens, total // 2)) :])
    if len(prompt.tokens) >= total:
        what = "The prompt and its pictures have" if prompt.images else "The prompt has"
        raise ContextLengthError(f"{what} {len(prompt.tokens)} tokens", total, "messages")
    text_request = TextRequest(
        [prompt],
        request.max_new_tokens,
        request,
        adapter,
        reply_format,
        end_tokens=chat.rendered.end_tokens,
    )
    return answer(model.generate(text_request), len(whole.tokens) - len(prompt.tokens))
