"""Anthropic's Messages API."""

import re
from collections.abc import AsyncGenerator, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import Any

import anthropic
import httpx2
from pydantic_core import from_json

from modelyard.resources.schema import Json
from modelyard.wire.complete import FinishReason
from modelyard.wire.sampling import Usage
from modelyard.wire.tools import ToolCall
from modelyard_serving.hosted import call_ids
from modelyard_serving.hosted.account import TIMEOUT_SECONDS, Account
from modelyard_serving.hosted.answers import usage_of
from modelyard_serving.hosted.anthropic_request import ANSWER_TOOL, USUAL_MAX_TOKENS, Traits, arguments
from modelyard_serving.hosted.question import Question
from modelyard_serving.text.reply import Delta

FINISHES: dict[str, FinishReason] = {
    "end_turn": "stop",
    "stop_sequence": "stop",
    "tool_use": "stop",
    "max_tokens": "length",
    "model_context_window_exceeded": "length",
    "refusal": "content_filter",
}
# An error within a stream has only its type.
STATUSES = {"overloaded_error": 529, "rate_limit_error": 429, "invalid_request_error": 400}
SAMPLING_WORDS = re.compile("temperature|top_p|top_k")
# The models from before adaptive thinking.
BUDGET_ONLY = re.compile(r"claude-3|-4-([0-5]\b|2025)")


class _Reading:
    """Follows the events of one reply."""

    def __init__(self, index: int) -> None:
        self._index, self._block, self._json = index, dict[str, Any](), ""
        self._thoughts: list[Json] = []
        self._counts: dict[str, int] = {}
        self._has_called = False
        self.stop_reason: str | None = None

    def _usage(self, reported: Any) -> Usage:
        self._counts |= {name: count for name, count in reported if isinstance(count, int)}
        cached, count = self._counts.get("cache_read_input_tokens", 0), self._counts.get
        return usage_of(
            count("input_tokens", 0) + count("cache_creation_input_tokens", 0) + cached,
            count("output_tokens", 0),
            cached,
        )

    def _end_of_block(self) -> Delta:
        block = self._block
        if block["type"] in ("thinking", "redacted_thinking"):
            self._thoughts.append(block)
        elif block["type"] == "tool_use" and block["name"] != ANSWER_TOOL:
            # The token limit may have cut it.
            with suppress(ValueError):
                arguments = from_json(self._json or "{}")
                cargo, self._thoughts = {"thoughts": self._thoughts} if self._thoughts else {}, []
                self._has_called = True
                return Delta(
                    self._index,
                    calls=[
                        ToolCall(
                            id=call_ids.pack("anthropic", cargo), name=block["name"], arguments=arguments
                        )
                    ],
                )
        return Delta(self._index, "{}" if block.get("name") == ANSWER_TOOL and not self._json else "")

    def _piece(self, delta: Any) -> Delta:
        if delta.type == "input_json_delta":
            self._json += delta.partial_json
            return Delta(self._index, delta.partial_json if self._block["name"] == ANSWER_TOOL else "")
        if (key := delta.type.removesuffix("_delta")) in ("thinking", "signature"):
            self._block[key] = self._block.get(key, "") + getattr(delta, key)
        return Delta(self._index, getattr(delta, "text", ""), getattr(delta, "thinking", ""))

    def take(self, event: Any) -> Delta | Usage:
        if event.type == "message_start":
            return self._usage(event.message.usage)
        if event.type == "message_delta":
            self.stop_reason = event.delta.stop_reason
            return self._usage(event.usage)
        if event.type == "content_block_start":
            self._block, self._json = event.content_block.model_dump(exclude_none=True), ""
        elif event.type == "content_block_delta":
            return self._piece(event.delta)
        elif event.type == "content_block_stop":
            return self._end_of_block()
        elif event.type == "message_stop" and (finish := FINISHES.get(self.stop_reason or "")):
            return Delta(
                self._index, finish="tool_calls" if finish == "stop" and self._has_called else finish
            )
        return Delta(self._index)


class Anthropic:
    def __init__(self, account: Account) -> None:
        self._account, self._model = account, account.source.model
        # The caller's own client retries, and is told when to.
        self._client = anthropic.AsyncAnthropic(
            api_key=account.key(),
            base_url=account.source.base_url,
            max_retries=0,
            timeout=httpx2.Timeout(TIMEOUT_SECONDS, connect=10),
        )
        self._traits: Traits | None = None

    @contextmanager
    def _explained(self) -> Iterator[None]:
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

    async def _learn_traits(self) -> Traits:
        # A proxy may pass on nothing but messages. Any other trouble shows in the call that follows.
        with suppress(anthropic.APIError, AttributeError, KeyError, TypeError):
            info: Any = (await self._client.models.retrieve(self._model)).model_dump(warnings=False)
            kinds = info["capabilities"]["thinking"]["types"]
            taken = frozenset(kind for kind, one in kinds.items() if one and one["supported"])
            return Traits(info["max_tokens"] or USUAL_MAX_TOKENS, taken)
        return Traits(
            thinking=frozenset({"enabled", *([] if BUDGET_ONLY.search(self._model) else ["adaptive"])}),
            is_guess=True,
        )

    async def _open(self, question: Question) -> Any:
        self._client.api_key = self._account.key()
        traits = self._traits or await self._learn_traits()
        while True:
            body = arguments(question, traits)
            try:
                stream = await self._client.messages.create(model=self._model, stream=True, **body)
            # Nothing but a refusal tells whether a model takes these.
            except anthropic.BadRequestError as error:
                if "extra_body" in body and SAMPLING_WORDS.search(error.message):
                    traits = replace(traits, sampling=False)
                elif traits.is_guess and "thinking" in body and "not support" in error.message:
                    traits = replace(traits, thinking=traits.thinking - {body["thinking"]["type"]})
                else:
                    raise
            else:
                self._traits = traits
                return stream

    async def stream(self, question: Question, index: int) -> AsyncGenerator[Delta | Usage]:
        reading = _Reading(index)
        with self._explained():
            async with await self._open(question) as events:
                async for event in events:
                    yield reading.take(event)
        if reading.stop_reason and reading.stop_reason not in FINISHES:
            raise self._account.failure(None, f"it ended the reply with {reading.stop_reason}")
