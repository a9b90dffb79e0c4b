"""Gemini's API, for text and for images."""

import asyncio
import base64
from collections.abc import AsyncGenerator, Iterator
from contextlib import aclosing, contextmanager
from typing import Any

import httpx2
from google import genai
from google.genai import errors, types

from modelyard.wire.complete import FinishReason
from modelyard.wire.tools import ToolCall
from modelyard.wire.unknown_fields import note_ignored
from modelyard_serving.errors import BadRequestError, RequestError
from modelyard_serving.hosted import call_ids, gemini_request
from modelyard_serving.hosted.account import MAX_RUNNING, TIMEOUT_SECONDS, Account
from modelyard_serving.hosted.request import HostedRequest
from modelyard_serving.media.images import ImageFile, decode
from modelyard_serving.models.image_generation import GeneratedImage, ImageGenerationRequest, cropped
from modelyard_serving.text.output_processor import Delta
from modelyard_serving.text.parsers.call_stream import CallPiece
from modelyard_serving.text.replies import TokenUsage, usage_of

FILTERED: dict[str, FinishReason] = dict.fromkeys(
    (
        *("SAFETY", "RECITATION", "BLOCKLIST", "PROHIBITED_CONTENT", "SPII", "ESCALATION", "LANGUAGE"),
        *("IMAGE_SAFETY", "IMAGE_PROHIBITED_CONTENT", "IMAGE_RECITATION", "MODEL_ARMOR"),
    ),
    "content_filter",
)
FINISHES: dict[str, FinishReason] = {
    "STOP": "stop",
    "MAX_TOKENS": "length",
    "CONTINUATION": "length",
    **FILTERED,
}
SHAPES = ((1, 1), (2, 3), (3, 2), (3, 4), (4, 3), (4, 5), (5, 4), (9, 16), (16, 9), (21, 9))


def _parts(response: types.GenerateContentResponse) -> list[types.Part]:
    content = response.candidates[0].content if response.candidates else None
    return (content.parts if content else None) or []


def _blocked(response: types.GenerateContentResponse) -> str | None:
    feedback = response.prompt_feedback
    if not (feedback and feedback.block_reason):
        return None
    words = feedback.block_reason_message or ""
    return f"it blocked the prompt, for {feedback.block_reason.value}. {words}".strip()


def _tool_call(call: types.FunctionCall, signature: bytes | None) -> ToolCall:
    payload = {"id": call.id, "signature": signature and base64.b64encode(signature).decode()}
    packed = call_ids.pack("gemini", {name: value for name, value in payload.items() if value})
    return ToolCall(id=packed, name=call.name or "", arguments=call.args or {})


def _usage(counts: types.GenerateContentResponseUsageMetadata) -> TokenUsage:
    thought = counts.thoughts_token_count or 0
    said = (counts.candidates_token_count or 0) + thought
    return usage_of(counts.prompt_token_count or 0, said, counts.cached_content_token_count or 0, thought)


class Gemini:
    def __init__(self, account: Account) -> None:
        self._account, self._model = account, account.source.model
        self._http = httpx2.AsyncClient(limits=httpx2.Limits(max_connections=MAX_RUNNING))
        self._key = ""
        self._client: Any = None
        # By (thinks, effort): the thinking configs to try, starting from the first one that worked.
        self._thinking: dict[tuple[bool, str | None], list[types.ThinkingConfig | None]] = {}
        self._models()

    def _models(self) -> Any:
        if (key := self._account.key()) != self._key:
            options = types.HttpOptions(
                base_url=self._account.source.base_url,
                timeout=TIMEOUT_SECONDS * 1000,
                httpx_async_client=self._http,
            )
            self._client = genai.Client(vertexai=False, api_key=key, http_options=options)
            self._key = key
        return self._client.aio.models

    @contextmanager
    def _translate_errors(self) -> Iterator[None]:
        try:
            yield
        except errors.APIError as error:
            body = error.details.get("error") if isinstance(error.details, dict) else None
            listed = body.get("details") if isinstance(body, dict) else None
            details = {
                key: value for one in listed or () if isinstance(one, dict) for key, value in one.items()
            }
            wait = getattr(error.response, "headers", {}).get("retry-after") or details.get("retryDelay")
            # Gemini answers 400 for a wrong API key.
            status = 401 if str(details.get("reason")).startswith("API_KEY") else error.code
            raise self._account.failure(
                status, str(error.message or error.status), wait and str(wait)
            ) from None
        except (httpx2.HTTPError, ValueError) as error:
            raise self._account.failure(None, f"{type(error).__name__}: {error}") from None

    async def _chunks(
        self, hosted: HostedRequest, index: int
    ) -> AsyncGenerator[types.GenerateContentResponse]:
        """Tries each thinking config in turn, since only a 400 shows which ones a model supports."""
        contents, config = (
            list(map(gemini_request.content, hosted.turns)),
            gemini_request.config(hosted, index),
        )
        wish = (hosted.thinks, hosted.request.reasoning_effort)
        ways = self._thinking.get(wish) or gemini_request.thinking_configs(self._model, *wish)
        # Some models do not say which argument they refuse.
        signs = ("thinking",) if wish in self._thinking else ("thinking", "invalid argument")
        for number, config.thinking_config in enumerate(ways):
            has_begun = False
            try:
                stream = await self._models().generate_content_stream(
                    model=self._model, contents=contents, config=config
                )
                async with aclosing(stream):
                    async for chunk in stream:
                        if not has_begun and (name := gemini_request.ignored_field(hosted, ways[number])):
                            note_ignored(name)
                        has_begun, self._thinking[wish] = True, ways[number:]
                        yield chunk
                return
            except errors.APIError as error:
                if (
                    has_begun
                    or error.code != 400
                    or config.thinking_config is None
                    or not any(sign in str(error.message).lower() for sign in signs)
                ):
                    raise

    async def count_tokens(self, hosted: HostedRequest) -> int:
        with self._translate_errors():
            answer = await self._models().count_tokens(
                model=self._model, contents=gemini_request.counted(hosted)
            )
        return int(answer.total_tokens or 0)

    async def stream(self, hosted: HostedRequest, index: int) -> AsyncGenerator[Delta | TokenUsage]:
        calls, last = 0, None
        with self._translate_errors():
            async with aclosing(self._chunks(hosted, index)) as chunks:
                async for chunk in chunks:
                    if blocked := _blocked(chunk):
                        raise BadRequestError(f"Gemini says that {blocked}", "messages", "content_filter")
                    if counts := chunk.usage_metadata:
                        yield _usage(counts)
                    for part in _parts(chunk):
                        if not part.function_call:
                            yield (
                                Delta(index, thinking=part.text or "")
                                if part.thought
                                else Delta(index, part.text or "")
                            )
                        elif not calls or hosted.request.may_call_several:
                            calls += 1
                            call = _tool_call(part.function_call, part.thought_signature)
                            yield Delta(index, calls=[call], pieces=[CallPiece.whole(call)])
                    last = (
                        chunk.candidates[0]
                        if chunk.candidates and chunk.candidates[0].finish_reason
                        else last
                    )
        if last and last.finish_reason:
            if not (finish := FINISHES.get(last.finish_reason.value)):
                raise self._account.failure(
                    None,
                    f"it ended with {last.finish_reason.value}. {last.finish_message or ''}".strip(),
                )
            yield Delta(index, finish="tool_calls" if finish == "stop" and calls else finish)

    async def generate_image(self, request: ImageGenerationRequest) -> GeneratedImage:
        (width, height), longest = request.size, max(request.size)
        across, down = min(SHAPES, key=lambda shape: abs(shape[0] / shape[1] - width / height))
        seed = request.seed % 2**31 if "seed" in request.asked_for else None
        shape = types.ImageConfig(
            aspect_ratio=f"{across}:{down}",
            image_size="4K" if longest > 2048 else "2K" if longest > 1024 else None,
        )
        config = types.GenerateContentConfig(
            response_modalities=["TEXT", "IMAGE"],
            image_config=shape,
            seed=seed,
            automatic_function_calling=types.AutomaticFunctionCallingConfig(disable=True),
        )
        with self._translate_errors():
            response = await self._models().generate_content(
                model=self._model, contents=request.prompt, config=config
            )
        # While Gemini thinks, it may send draft images, which are skipped.
        parts = [part for part in _parts(response) if not part.thought]
        if not (content := next((one.inline_data.data for one in parts if one.inline_data), None)):
            finish = response.candidates[0].finish_reason if response.candidates else None
            words = " ".join(filter(None, (finish and finish.value, *(part.text for part in parts))))
            raise self._account.failure(None, _blocked(response) or f"it made no picture: {words}")
        try:
            image = await asyncio.to_thread(decode, ImageFile(content, "its answer"))
        except RequestError as error:
            raise self._account.failure(None, str(error)) from None
        image = await asyncio.to_thread(cropped, image, request.size)
        return GeneratedImage(image, None, None, None if seed is None else request.seed)
