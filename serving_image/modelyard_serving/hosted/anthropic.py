"""Anthropic's Messages API."""

import re
from collections.abc import AsyncGenerator, Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import Any

import anthropic
import httpx2

from modelyard.resources.schema import Json
from modelyard.wire.unknown_fields import note_ignored
from modelyard_serving.hosted.account import TIMEOUT_SECONDS, Account
from modelyard_serving.hosted.anthropic_request import (
    USUAL_MAX_TOKENS,
    ModelCapabilities,
    answer_tool_schema,
    arguments,
    ignored_fields,
    is_thinking,
    without_thoughts,
)
from modelyard_serving.hosted.anthropic_stream import FINISHES, StreamParser
from modelyard_serving.hosted.request import HostedRequest
from modelyard_serving.text.output_processor import Delta
from modelyard_serving.text.replies import TokenUsage

# An error inside a stream has no HTTP status, so its type is mapped to one.
STATUSES = {"overloaded_error": 529, "rate_limit_error": 429, "invalid_request_error": 400}
SAMPLING_WORDS = re.compile("temperature|top_p|top_k")
FORCING_WORDS = re.compile("tool_choice.*not supported")
THOUGHT_WORDS = re.compile("different conversation|signature", re.IGNORECASE)
NOT_COUNTED = ("max_tokens", "stop_sequences", "extra_body", "inference_geo")
# Matches the models from before adaptive thinking, which take only a token budget.
BUDGET_ONLY = re.compile(r"claude-3|-4-([0-5]\b|2025)")


def _supported(options: Json) -> frozenset[str]:
    return frozenset(name for name, one in options.items() if isinstance(one, dict) and one["supported"])


def _learnt(known: ModelCapabilities, body: Json, refusal: str) -> ModelCapabilities:
    """Updates the capabilities from a 400, which is the only sign of some options that a model refuses."""
    if "extra_body" in body and SAMPLING_WORDS.search(refusal):
        return replace(known, sampling=False)
    if FORCING_WORDS.search(refusal):
        return replace(known, forces_tools=False)
    if (
        "effort" in refusal
        and not is_thinking(body)
        and (effort := body.get("output_config", {}).get("effort"))
    ):
        return replace(known, efforts_without_thinking=known.efforts_without_thinking - {effort})
    if known.is_guess and "thinking" in body and "not support" in refusal:
        return replace(known, thinking=known.thinking - {body["thinking"]["type"]})
    return known


class Anthropic:
    def __init__(self, account: Account) -> None:
        self._account, self._model = account, account.source.model
        # No retries here: the caller's own client retries, guided by Retry-After.
        self._client = anthropic.AsyncAnthropic(
            api_key=account.key(),
            base_url=account.source.base_url,
            max_retries=0,
            timeout=httpx2.Timeout(TIMEOUT_SECONDS, connect=10),
        )
        self._capabilities: ModelCapabilities | None = None

    @contextmanager
    def _translate_errors(self) -> Iterator[None]:
        try:
            yield
        except anthropic.APIStatusError as error:
            detail = error.body.get("error") if isinstance(error.body, dict) else None
            detail = detail if isinstance(detail, dict) else {}
            status = error.status_code if error.status_code != 200 else STATUSES.get(str(detail.get("type")))
            words = str(detail.get("message", error.message))
            raise self._account.failure(status, words, error.response.headers.get("retry-after")) from None
        except (anthropic.APIError, httpx2.HTTPError, ValueError) as error:
            raise self._account.failure(None, f"{type(error).__name__}: {error.__cause__ or error}") from None

    async def _fetch_capabilities(self) -> ModelCapabilities:
        # A proxy may forward only the messages route. Any other failure shows in the call that follows.
        with suppress(anthropic.APIError, AttributeError, KeyError, TypeError):
            info: Any = (await self._client.models.retrieve(self._model)).model_dump(warnings=False)
            thinking = _supported(info["capabilities"]["thinking"]["types"])
            efforts = _supported(info["capabilities"].get("effort") or {})
            return ModelCapabilities(info["max_tokens"] or USUAL_MAX_TOKENS, thinking, efforts)
        return ModelCapabilities(
            thinking=frozenset({"enabled", *([] if BUDGET_ONLY.search(self._model) else ["adaptive"])}),
            is_guess=True,
        )

    async def _send(self, hosted: HostedRequest, call: Callable[[Json], Awaitable[Any]]) -> Any:
        self._client.api_key = self._account.key()
        capabilities = self._capabilities or await self._fetch_capabilities()
        while True:
            body = arguments(hosted, capabilities)
            try:
                answer = await call(body)
            except anthropic.BadRequestError as error:
                if (learnt := _learnt(capabilities, body, error.message)) != capabilities:
                    capabilities = learnt
                # Thinking blocks are signed for their conversation, which clients shorten and edit.
                elif THOUGHT_WORDS.search(error.message) and (plain := without_thoughts(hosted)) != hosted:
                    hosted = plain
                else:
                    raise
            else:
                self._capabilities = capabilities
                for name in ignored_fields(hosted, capabilities, body):
                    note_ignored(name)
                return answer

    async def _create(self, body: Json) -> Any:
        return await self._client.messages.create(model=self._model, stream=True, **body)

    async def _count(self, body: Json) -> int:
        counted = {name: value for name, value in body.items() if name not in NOT_COUNTED}
        return (await self._client.messages.count_tokens(model=self._model, **counted)).input_tokens

    async def count_tokens(self, hosted: HostedRequest) -> int:
        with self._translate_errors():
            return int(await self._send(hosted, self._count))

    async def stream(self, hosted: HostedRequest, index: int) -> AsyncGenerator[Delta | TokenUsage]:
        parser = StreamParser(index, answer_tool_schema(hosted))
        with self._translate_errors():
            async with await self._send(hosted, self._create) as events:
                async for event in events:
                    for taken in parser.take(event):
                        yield taken
        if parser.stop_reason and parser.stop_reason not in FINISHES:
            raise self._account.failure(None, f"it ended the reply with {parser.stop_reason}")
