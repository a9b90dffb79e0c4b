"""POST /v1/chat/completions."""

import asyncio
import json
from collections.abc import AsyncIterator

from fastapi import Response

from modelyard.resources.schema import Json
from modelyard.wire.openai import ChatRequest
from modelyard.wire.tools import ToolCall
from modelyard_serving.text.model import TextModel, TextRequest
from modelyard_serving.text.output_processor import Delta
from modelyard_serving.text.replies import ReplyStream
from modelyard_serving.text.routes import openai
from modelyard_serving.text.tokenizer import Tokenizer


def _call(call: ToolCall) -> Json:
    function = {"name": call.name, "arguments": json.dumps(call.arguments, ensure_ascii=False)}
    return {"id": call.id, "type": "function", "function": function}


def _logprobs(tokenizer: Tokenizer, delta: Delta) -> Json:
    def entry(token: int, logprob: float) -> Json:
        content = tokenizer.token_bytes(token)
        return {"token": openai.token_name(content), "logprob": logprob, "bytes": list(content)}

    scores = (token.score for token in delta.tokens if not token.is_hidden)
    content = [
        {**entry(score.token, score.logprob), "top_logprobs": [entry(*other) for other in score.top_logprobs]}
        for score in scores
    ]
    return {"content": content, "refusal": None}


def _choice(tokenizer: Tokenizer | None, delta: Delta, /, **message: Json) -> Json:
    logprobs = _logprobs(tokenizer, delta) if tokenizer else None
    return {"index": delta.index, **message, "logprobs": logprobs, "finish_reason": delta.finish}


def _message(delta: Delta, calls: list[Json], has_called: bool) -> Json:
    return {
        "content": delta.content or (None if has_called else ""),
        **({"reasoning_content": delta.thinking} if delta.thinking else {}),
        **({"tool_calls": calls} if calls else {}),
    }


async def _streamed_choices(tokenizer: Tokenizer | None, replies: ReplyStream) -> AsyncIterator[Json]:
    calls_so_far: list[int] = []
    async for delta in replies:
        # OpenAI's stream helper needs choices to begin in order, and doubles a first chunk's logprobs.
        for index in range(len(calls_so_far), len(replies)):
            calls_so_far.append(0)
            yield _choice(tokenizer, Delta(index), delta={"role": "assistant", "content": ""})
        calls = [
            {"index": index, **_call(call)}
            for index, call in enumerate(delta.calls, calls_so_far[delta.index])
        ]
        calls_so_far[delta.index] += len(calls)
        yield _choice(tokenizer, delta, delta=_message(delta, calls, calls_so_far[delta.index] > 0))


def _whole_choices(tokenizer: Tokenizer | None, sums: list[Delta]) -> list[Json]:
    messages = (
        {"role": "assistant", **_message(one, list(map(_call, one.calls)), bool(one.calls))} for one in sums
    )
    return [_choice(tokenizer, one, message=message) for one, message in zip(sums, messages, strict=True)]


async def answer(
    name: str, request: ChatRequest, replies: ReplyStream, tokenizer: Tokenizer | None = None
) -> Response:
    """Builds the response, streamed or whole. With a tokenizer, it includes logprobs."""
    head = openai.head(name, "chatcmpl", "chat.completion.chunk" if request.stream else "chat.completion")
    if request.stream:
        return openai.streamed(head, _streamed_choices(tokenizer, replies), replies, request.stream_options)
    return openai.whole(
        head, await asyncio.to_thread(_whole_choices, tokenizer, await replies.whole()), replies
    )


async def chat(model: TextModel, request: ChatRequest) -> Response:
    adapter = openai.adapter_of(model, request)
    rendered = await model.prompts.render(request)
    reply_format = await model.formats.for_chat(request, request, rendered)
    prompt = await model.prompts.with_images(rendered.tokens, request, adapter)
    room = openai.max_reply_tokens(
        model, len(prompt.tokens), request.max_completion_tokens or request.max_tokens, "messages"
    )
    top_logprobs = request.top_logprobs if request.logprobs else None
    replies = model.generate(
        TextRequest(
            [prompt], room, openai.sampling_of(model, request), adapter, reply_format, request.n, top_logprobs
        )
    )
    return await answer(
        adapter or model.name, request, replies, model.tokenizer if request.logprobs else None
    )
