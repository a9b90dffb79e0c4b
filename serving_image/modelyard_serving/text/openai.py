"""POST /v1/chat/completions and /v1/completions."""

import time
import uuid
from collections.abc import AsyncIterator, Callable
from dataclasses import dataclass

from fastapi import Response
from pydantic_core import to_json

from modelyard.resources.schema import Json
from modelyard.wire.openai import ChatRequest, CompletionRequest, OpenAIRequest, StreamOptions
from modelyard_serving.errors import BadRequestError
from modelyard_serving.shell.streams import SSE, RecordStream
from modelyard_serving.text.model import TextModel
from modelyard_serving.text.replies import Replies


@dataclass(frozen=True)
class Dialect:
    id_prefix: str
    whole_object: str
    chunk_object: str
    whole: Callable[[str], Json]
    chunk: Callable[[str, bool], Json]


CHAT = Dialect(
    "chatcmpl",
    "chat.completion",
    "chat.completion.chunk",
    whole=lambda text: {"message": {"role": "assistant", "content": text}},
    chunk=lambda text, first: {"delta": {**({"role": "assistant"} if first else {}), "content": text}},
)
COMPLETION = Dialect(
    "cmpl",
    "text_completion",
    "text_completion",
    whole=lambda text: {"text": text},
    chunk=lambda text, first: {"text": text},
)


def _choice(index: int, content: Json, finish: str | None) -> Json:
    return {"index": index, **content, "logprobs": None, "finish_reason": finish}


async def _chunks(
    replies: Replies, head: Json, dialect: Dialect, options: StreamOptions
) -> AsyncIterator[Json]:
    head = {**head, "object": dialect.chunk_object, **({"usage": None} if options.include_usage else {})}
    begun = set()
    async for delta in replies:
        choice = _choice(delta.index, dialect.chunk(delta.text, delta.index not in begun), delta.finish)
        begun.add(delta.index)
        yield {
            **head,
            "choices": [choice],
            **({"usage": replies.usage()} if options.continuous_usage_stats else {}),
        }
    if options.include_usage:
        yield {**head, "choices": [], "usage": replies.usage()}


async def _answer(model: TextModel, replies: Replies, request: OpenAIRequest, dialect: Dialect) -> Response:
    head = {"id": f"{dialect.id_prefix}-{uuid.uuid4().hex}", "created": int(time.time()), "model": model.name}
    if request.stream:
        return RecordStream(_chunks(replies, head, dialect, request.stream_options), SSE, replies.cancel)
    texts: list[list[str]] = [[] for _ in range(len(replies))]
    finishes = {}
    try:
        async for delta in replies:
            texts[delta.index].append(delta.text)
            finishes[delta.index] = delta.finish
    finally:
        replies.cancel()
    choices = [
        _choice(index, dialect.whole("".join(text)), finishes[index]) for index, text in enumerate(texts)
    ]
    body = {**head, "object": dialect.whole_object, "choices": choices, "usage": replies.usage()}
    return Response(to_json(body), media_type="application/json")


def _room(model: TextModel, prompt_tokens: int, asked: int | None, param: str) -> int:
    total = model.engine.max_total_tokens
    if prompt_tokens + (asked or 1) > total:
        reply = f" and the reply may have {asked}" if asked else ""
        raise BadRequestError(
            f"The prompt has {prompt_tokens} tokens{reply}, but this deployment's maximum context length is "
            f"{total} tokens. Shorten the prompt, lower max_tokens, or raise config.maxTotalTokens.",
            param,
            "context_length_exceeded",
        )
    return asked or total - prompt_tokens


async def chat(model: TextModel, request: ChatRequest) -> Response:
    prompt = await model.encode_chat(request.messages)
    room = _room(model, len(prompt), request.max_completion_tokens or request.max_tokens, "messages")
    return await _answer(model, model.generate([prompt], room, request), request, CHAT)


async def completions(model: TextModel, request: CompletionRequest) -> Response:
    prompts = []
    for prompt in request.prompt:
        prompts.append(await model.encode(prompt))
        _room(model, len(prompts[-1]), request.max_tokens, "prompt")
    replies = model.generate(prompts, request.max_tokens, request, continues_text=True)
    return await _answer(model, replies, request, COMPLETION)
