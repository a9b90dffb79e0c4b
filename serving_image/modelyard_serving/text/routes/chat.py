"""POST /v1/chat/completions."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator

from fastapi import Response

from modelyard.resources.schema import Json
from modelyard.wire.openai import ChatRequest
from modelyard.wire.tools import CustomTool
from modelyard_serving.text.output_processor import Delta
from modelyard_serving.text.parsers.call_stream import CallPiece
from modelyard_serving.text.routes import openai
from modelyard_serving.text.routes.chat_model import Answer, ChatModel
from modelyard_serving.text.routes.custom_tools import CustomInputStream
from modelyard_serving.text.tokenizer import Tokenizer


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


class _Choices:
    def __init__(self, request: ChatRequest, answer: Answer) -> None:
        self._replies, self._tokenizer = answer.replies, answer.tokenizer
        self._as_function_call = request.answers_with_function_call
        self._custom_tools = {tool.custom.name for tool in request.tools if isinstance(tool, CustomTool)}
        self._inputs_by_call: dict[str, CustomInputStream] = defaultdict(CustomInputStream)

    def _call(self, piece: CallPiece, *, is_first: bool = True) -> Json:
        if piece.name in self._custom_tools:
            kind, more = "custom", {"input": self._inputs_by_call[piece.id].push(piece.arguments)}
        else:
            kind, more = "function", {"arguments": piece.arguments}
        return (
            {"id": piece.id, "type": kind, kind: {"name": piece.name, **more}} if is_first else {kind: more}
        )

    def _choice(self, delta: Delta, /, **message: Json) -> Json:
        logprobs = _logprobs(self._tokenizer, delta) if self._tokenizer else None
        finish = "function_call" if self._as_function_call and delta.finish == "tool_calls" else delta.finish
        return {"index": delta.index, **message, "logprobs": logprobs, "finish_reason": finish}

    def _message(self, delta: Delta, calls: list[Json], has_called: bool) -> Json:
        message: Json = {"content": delta.content or (None if has_called else "")}
        if delta.thinking:
            message["reasoning_content"] = delta.thinking
        if calls and self._as_function_call:
            arguments = "".join(call["function"]["arguments"] for call in calls)
            message["function_call"] = {**calls[0]["function"], "arguments": arguments}
        elif calls:
            message["tool_calls"] = calls
        return message

    async def stream(self) -> AsyncIterator[Json]:
        # For each choice, the index of each call by its id.
        begun: list[dict[str, int]] = []
        async for delta in self._replies:
            # Every choice opens with an empty chunk, since OpenAI's stream helper needs choices to begin in
            # order, and doubles a first chunk's logprobs.
            for index in range(len(begun), len(self._replies)):
                begun.append({})
                yield self._choice(Delta(index), delta={"role": "assistant", "content": ""})
            indexes, calls = begun[delta.index], []
            for piece in delta.pieces:
                call = self._call(piece, is_first=piece.id not in indexes)
                calls.append({"index": indexes.setdefault(piece.id, len(indexes)), **call})
            yield self._choice(delta, delta=self._message(delta, calls, bool(indexes)))

    def whole(self, sums: list[Delta]) -> list[Json]:
        choices = []
        for one in sums:
            calls = [self._call(CallPiece.whole(call)) for call in one.calls]
            choices.append(
                self._choice(one, message={"role": "assistant", **self._message(one, calls, bool(calls))})
            )
        return choices


async def chat(model: ChatModel, request: ChatRequest) -> Response:
    answer = await model.reply(request)
    choices, replies = _Choices(request, answer), answer.replies
    head = openai.head(
        answer.model, "chatcmpl", "chat.completion.chunk" if request.stream else "chat.completion"
    )
    if request.stream:
        return openai.streamed(head, choices.stream(), replies, request.stream_options)
    return openai.whole(head, await asyncio.to_thread(choices.whole, await replies.whole()), replies)
