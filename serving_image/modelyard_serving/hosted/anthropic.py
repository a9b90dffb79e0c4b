"""Anthropic's Messages API."""

import re
from collections.abc import AsyncGenerator, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import Any

import anthropic
import httpx2

from modelyard.wire.sampling import Usage
from modelyard_serving.hosted.account import TIMEOUT_SECONDS, Account
from modelyard_serving.hosted.anthropic_reading import FINISHES, Reading
from modelyard_serving.hosted.anthropic_request import USUAL_MAX_TOKENS, Traits, arguments
from modelyard_serving.hosted.question import Question
from modelyard_serving.text.reply import Delta

# An error within a stream has only its type.
STATUSES = {"overloaded_error": 529, "rate_limit_error": 429, "invalid_request_error": 400}
SAMPLING_WORDS = re.compile("temperature|top_p|top_k")
# The models from before adaptive thinking.
BUDGET_ONLY = re.compile(r"claude-3|-4-([0-5]\b|2025)")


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
        reading = Reading(index)
        with self._explained():
            async with await self._open(question) as events:
                async for event in events:
                    for taken in reading.take(event):
                        yield taken
        if reading.stop_reason and reading.stop_reason not in FINISHES:
            raise self._account.failure(None, f"it ended the reply with {reading.stop_reason}")
