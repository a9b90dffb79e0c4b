"""OpenAI's chat completions, at OpenAI or at any service that has them."""

import base64
from collections.abc import AsyncGenerator, Iterator
from contextlib import contextmanager

import httpx2
import openai
from pydantic_core import from_json

from modelyard.resources.schema import Json
from modelyard.wire.complete import FinishReason
from modelyard.wire.tools import ToolCall
from modelyard_serving.errors import UnsupportedError
from modelyard_serving.hosted import call_ids
from modelyard_serving.hosted.account import TIMEOUT_SECONDS, Account
from modelyard_serving.hosted.request import HostedImagePart, HostedRequest, Turn, provider_name, refuse
from modelyard_serving.text.output_processor import Delta
from modelyard_serving.text.parsers.call_stream import CallPiece, as_json
from modelyard_serving.text.replies import TokenUsage, usage_of

OPENAI_URL = "https://api.openai.com/v1"
FINISHES: dict[str, FinishReason] = {
    "stop": "stop",
    "tool_calls": "stop",
    "function_call": "stop",
    "length": "length",
    "content_filter": "content_filter",
}
SAMPLING = ("temperature", "top_p", "top_k", "presence_penalty", "frequency_penalty")


def _part(part: str | HostedImagePart) -> Json:
    if isinstance(part, str):
        return {"type": "text", "text": part}
    return {
        "type": "image_url",
        "image_url": {"url": f"data:{part.media_type};base64,{base64.b64encode(part.content).decode()}"},
    }


def _content(parts: list[str | HostedImagePart]) -> str | list[Json]:
    texts = [one for one in parts if isinstance(one, str)]
    return "\n\n".join(texts) if len(texts) == len(parts) else list(map(_part, parts))


def _messages(turns: list[Turn]) -> Iterator[Json]:
    # Other providers' ids are long, and some services take only nine letters and digits.
    ids: dict[str, str] = {}
    for at, turn in enumerate(turns):
        images = []
        for result in turn.results:
            images += [one for one in result.parts if not isinstance(one, str)]
            text = _content([one for one in result.parts if isinstance(one, str)])
            yield {"role": "tool", "tool_call_id": ids.get(result.call.id, result.call.id), "content": text}
        ids |= {call.id: f"c{at:05}{number:03}" for number, call in enumerate(turn.calls)}
        calls = [
            {
                "id": ids[call.id],
                "type": "function",
                "function": {"name": provider_name(call.name), "arguments": as_json(call.arguments)},
            }
            for call in turn.calls
        ]
        # Only a user's message can hold a tool's images.
        if (parts := [*images, *turn.parts]) or calls:
            yield {"role": turn.role, "content": _content(parts), **({"tool_calls": calls} if calls else {})}


def _tools(hosted: HostedRequest) -> Json:
    if not (functions := hosted.functions):
        return {}
    request, forced = hosted.request, hosted.forced_function
    return {
        "tools": [
            {"type": "function", "function": one.model_dump(exclude_defaults=True)} for one in functions
        ],
        "tool_choice": {"type": "function", "function": {"name": forced}} if forced else request.tool_mode,
        "parallel_tool_calls": None if request.parallel_tool_calls else False,
    }


def _response_format(schema: Json | None) -> Json | None:
    if schema is None or schema == {"type": "object"}:
        return schema and {"type": "json_object"}
    # Not strict, which refuses most schemas. The reply is checked against the schema here.
    return {"type": "json_schema", "json_schema": {"name": "reply", "schema": schema}}


def _body(hosted: HostedRequest, index: int, limit_name: str) -> Json:
    request, system = hosted.request, [{"role": "system", "content": hosted.system}] * bool(hosted.system)
    refuse(request, ("continue_final_message",), "OpenAI's API")
    effort = request.reasoning_effort or ("medium" if hosted.has_chosen_thinking else None)
    fields = {
        "messages": [*system, *_messages(hosted.turns)],
        limit_name: hosted.max_tokens,
        **{name: hosted.given(name) for name in SAMPLING},
        "seed": None if request.seed is None else (request.seed + index) % 2**63,
        "reasoning_effort": effort if hosted.thinks else "none",
        "response_format": _response_format(hosted.schema),
        "stream_options": {"include_usage": True},
        **_tools(hosted),
    }
    return {name: value for name, value in fields.items() if value is not None}


def _usage(reported: Json) -> TokenUsage:
    cached = (reported.get("prompt_tokens_details") or {}).get("cached_tokens")
    reasoning = (reported.get("completion_tokens_details") or {}).get("reasoning_tokens")
    return usage_of(reported["prompt_tokens"], reported["completion_tokens"], cached or 0, reasoning or 0)


class _Reply:
    """Collects one reply's chunks. Calls are passed on whole, since some services interleave their pieces."""

    def __init__(self, index: int) -> None:
        self._index, self._calls = index, list[Json]()
        self.finish: str | None = None
        self._has_refused = False

    def _add_to_call(self, piece: Json) -> None:
        # Some services give every call the index 0, or none, and tell calls apart by their ids.
        same = (
            one
            for one in reversed(self._calls)
            if one["index"] == piece.get("index") and (piece.get("id") or one["id"]) == one["id"]
        )
        if (call := next(same, None)) is None:
            self._calls.append(
                call := {"index": piece.get("index"), "id": piece.get("id"), "name": "", "arguments": ""}
            )
        function = piece.get("function") or {}
        call["name"] = call["name"] or function.get("name") or ""
        call["arguments"] += function.get("arguments") or ""

    def take(self, choice: Json) -> Delta:
        delta, self.finish = choice.get("delta") or {}, choice.get("finish_reason") or self.finish
        for piece in delta.get("tool_calls") or ():
            self._add_to_call(piece)
        self._has_refused |= bool(delta.get("refusal"))
        thinking = delta.get("reasoning_content") or delta.get("reasoning") or ""
        return Delta(self._index, delta.get("content") or delta.get("refusal") or "", thinking)

    def end(self) -> Iterator[Delta]:
        """Raises ValueError for a call whose arguments are no JSON object, unless the reply was cut."""
        finish = "content_filter" if self._has_refused else FINISHES[self.finish or ""]
        for raw in self._calls:
            try:
                arguments = from_json(raw["arguments"] or ("{}" if finish == "stop" else ""))
                call = ToolCall(id=call_ids.pack("openai", {}), name=raw["name"], arguments=arguments)
            except ValueError:
                if finish == "stop":
                    raise ValueError(
                        f"the arguments of its call of {raw['name']} are no JSON object"
                    ) from None
                continue
            yield Delta(self._index, calls=[call], pieces=[CallPiece(call.id, call.name, as_json(arguments))])
        yield Delta(self._index, finish="tool_calls" if finish == "stop" and self._calls else finish)


class OpenAI:
    def __init__(self, account: Account) -> None:
        self._account, url = account, account.source.base_url or OPENAI_URL
        # No retries here: the caller's own client retries, guided by Retry-After.
        self._client = openai.AsyncOpenAI(
            api_key=account.key(),
            base_url=url,
            max_retries=0,
            timeout=httpx2.Timeout(TIMEOUT_SECONDS, connect=10),
        )
        # Other services may ignore the newer name in silence, while OpenAI's models refuse the older.
        self._limit_name = "max_completion_tokens" if url == OPENAI_URL else "max_tokens"

    @contextmanager
    def _translate_errors(self) -> Iterator[None]:
        try:
            yield
        except openai.APIStatusError as error:
            words = str(
                error.body.get("message", error.message) if isinstance(error.body, dict) else error.message
            )
            failure = self._account.failure(
                error.status_code, words, error.response.headers.get("retry-after")
            )
            if error.code in ("context_length_exceeded", "insufficient_quota"):
                failure.body.error.code = error.code
            if error.code == "insufficient_quota":
                failure.headers = {**failure.headers, "x-should-retry": "false"}
            raise failure from None
        except (
            openai.APIError,
            httpx2.HTTPError,
            ValueError,
            LookupError,
            TypeError,
            AttributeError,
        ) as error:
            raise self._account.failure(None, f"{type(error).__name__}: {error.__cause__ or error}") from None

    async def _send(
        self, hosted: HostedRequest, index: int
    ) -> openai.AsyncStream[openai.types.chat.ChatCompletionChunk]:
        self._client.api_key, limit_name = self._account.key(), self._limit_name
        body = _body(hosted, index, limit_name)
        try:
            return await self._client.chat.completions.create(
                model=self._account.source.model, messages=[], stream=True, extra_body=body
            )
        except openai.BadRequestError as error:
            if (
                limit_name != "max_tokens"
                or error.param != limit_name
                or "max_completion_tokens" not in error.message
            ):
                raise
            self._limit_name = "max_completion_tokens"
            return await self._send(hosted, index)

    async def count_tokens(self, hosted: HostedRequest) -> int:
        raise UnsupportedError("OpenAI's chat API cannot count a prompt's tokens.")

    async def stream(self, hosted: HostedRequest, index: int) -> AsyncGenerator[Delta | TokenUsage]:
        reply, usage = _Reply(index), None
        with self._translate_errors():
            async with await self._send(hosted, index) as chunks:
                async for chunk in chunks:
                    fields = chunk.model_dump(warnings=False)
                    usage = fields.get("usage") or usage
                    yield reply.take(fields["choices"][0]) if fields.get("choices") else Delta(index)
            if reply.finish is None:
                return
            if reply.finish not in FINISHES:
                raise self._account.failure(None, f"it ended the reply with {reply.finish}")
            if usage:
                yield _usage(usage)
            for delta in reply.end():
                yield delta
