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
from modelyard_serving.hosted.anthropic_request import USUAL_MAX_TOKENS, ModelCapabilities, arguments
from modelyard_serving.hosted.anthropic_stream import FINISHES, StreamParser
from modelyard_serving.hosted.request import HostedRequest
from modelyard_serving.text.output_processor import Delta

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
        # A proxy may pass on nothing but messages. Any other trouble shows in the call that follows.
        with suppress(anthropic.APIError, AttributeError, KeyError, TypeError):
            info: Any = (await self._client.models.retrieve(self._model)).model_dump(warnings=False)
            kinds = info["capabilities"]["thinking"]["types"]
            taken = frozenset(kind for kind, one in kinds.items() if one and one["supported"])
            return ModelCapabilities(info["max_tokens"] or USUAL_MAX_TOKENS, taken)
        return ModelCapabilities(
            thinking=frozenset({"enabled", *([] if BUDGET_ONLY.search(self._model) else ["adaptive"])}),
            is_guess=True,
        )

    async def _open(self, hosted: HostedRequest) -> Any:
        self._client.api_key = self._account.key()
        capabilities = self._capabilities or await self._fetch_capabilities()
        while True:
            body = arguments(hosted, capabilities)
            try:
                stream = await self._client.messages.create(model=self._model, stream=True, **body)
            # Only a 400 shows whether a model supports sampling fields or this kind of thinking.
            except anthropic.BadRequestError as error:
                if "extra_body" in body and SAMPLING_WORDS.search(error.message):
                    capabilities = replace(capabilities, sampling=False)
                elif capabilities.is_guess and "thinking" in body and "not support" in error.message:
                    capabilities = replace(
                        capabilities, thinking=capabilities.thinking - {body["thinking"]["type"]}
                    )
                else:
                    raise
            else:
                self._capabilities = capabilities
                return stream

    async def stream(self, hosted: HostedRequest, index: int) -> AsyncGenerator[Delta | Usage]:
        parser = StreamParser(index)
        with self._translate_errors():
            async with await self._open(hosted) as events:
                async for event in events:
                    for taken in parser.take(event):
                        yield taken
        if parser.stop_reason and parser.stop_reason not in FINISHES:
            raise self._account.failure(None, f"it ended the reply with {parser.stop_reason}")
