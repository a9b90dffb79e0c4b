"""Adapts a provider's streams to ReplyStream, which the text routes read."""

import asyncio
import time
from collections.abc import AsyncGenerator
from contextlib import aclosing, suppress
from dataclasses import replace
from typing import Protocol

from pydantic_core import from_json

from modelyard.resources.schema import Json
from modelyard_serving.admission.admit import Cost
from modelyard_serving.hosted.account import Account
from modelyard_serving.hosted.request import CHOICE, HostedRequest, provider_name
from modelyard_serving.hosted.schema_check import mismatch
from modelyard_serving.hosted.token_count import TokenCount, estimate_prompt
from modelyard_serving.text.metrics import TextMetrics
from modelyard_serving.text.output_processor import Delta
from modelyard_serving.text.parsers.reader import is_json, parse_json
from modelyard_serving.text.replies import ReplyStream, TokenUsage, usage_of
from modelyard_serving.text.stop_strings import StopStrings


class Provider(Protocol):
    def stream(self, hosted: HostedRequest, index: int) -> AsyncGenerator[Delta | TokenUsage]:
        """Streams one reply. It yields as soon as the provider accepts, and the usage before the finish."""

    async def count_tokens(self, hosted: HostedRequest) -> int: ...


class HostedReplies(ReplyStream):
    def __init__(
        self, provider: Provider, account: Account, metrics: TextMetrics, hosted: HostedRequest, count: int
    ) -> None:
        prompt = estimate_prompt(hosted)
        super().__init__(Cost(account.places, count, count * prompt))
        self._provider, self._account, self._metrics, self._hosted = provider, account, metrics, hosted
        self._counts = [TokenCount(self._usage, prompt) for _ in range(count)]
        self._names = {provider_name(one.function.name): one.function.name for one in hosted.request.tools}
        self._strict_schemas = {one.name: one.parameters for one in hosted.request.functions if one.strict}
        self._accepted = [asyncio.get_running_loop().create_future() for _ in range(count)]
        self._tasks = [asyncio.create_task(self._relay(index)) for index in range(count)]

    def cancel(self) -> None:
        for task, count in zip(self._tasks, self._counts, strict=True):
            task.cancel()
            count.end()

    def usage(self) -> TokenUsage:
        """The sum over all replies. It counts the prompt once per reply, as the provider does."""
        rows = (
            (
                one.prompt_tokens,
                one.completion_tokens,
                one.prompt_tokens_details.cached_tokens,
                one.reasoning_tokens,
                one.cache_write_tokens,
            )
            for one in (count.total for count in self._counts)
        )
        return usage_of(*map(sum, zip(*rows, strict=True)))

    async def accepted(self) -> "HostedReplies":
        """Waits until the provider has accepted, so that its error can become the HTTP status."""
        for error in await asyncio.gather(*self._accepted):
            if error:
                raise error
        return self

    def _choice(self, text: str, last: Delta) -> Delta:
        with suppress(ValueError, KeyError, TypeError):
            if (choice := from_json(text)[CHOICE]) in self._hosted.choices:
                return replace(last, content=choice)
        if last.finish == "stop":
            raise self._account.failure(None, "its reply is none of the choices")
        return last

    def _as_requested(self, delta: Delta, stops: StopStrings) -> Delta:
        """Restores the functions' own names, and applies the stop strings that the provider could not."""
        if delta.finish == "stop" and self._hosted.request.must_call and not delta.stop:
            raise self._account.failure(None, "it called no tool, though tool_choice asks for one")
        for call in delta.calls:
            call.name = self._names.get(call.name, call.name)
        for piece in delta.pieces:
            piece.name = self._names.get(piece.name, piece.name)
        delta.content = stops.push(delta.content) + (stops.flush() if delta.finish else "")
        return replace(delta, finish="stop", stop=stops.match) if stops.found else delta

    async def _check_fit(self, what: str, value: object, schema: Json) -> None:
        if problem := await asyncio.to_thread(mismatch, value, schema):
            raise self._account.failure(None, f"{what} does not fit its schema: {problem}")

    async def _check_schemas(self, delta: Delta, content: str) -> None:
        """Checks strict calls and the finished reply against their schemas. `content` is the text so far."""
        for call in delta.calls:
            if schema := self._strict_schemas.get(call.name):
                await self._check_fit(f"its call of {call.name}", call.arguments, schema)
        schema = None if self._hosted.choices else self._hosted.schema
        if schema is not None and delta.finish == "stop" and not delta.stop:
            if not is_json(content):
                raise self._account.failure(None, "its reply is not the JSON that was asked for")
            await self._check_fit("its reply", parse_json(content), schema)

    async def _deltas(self, index: int) -> AsyncGenerator[Delta]:
        began, has_begun, held, content = time.monotonic(), False, "", ""
        stops, count = StopStrings(self._hosted.request.stop), self._counts[index]
        async with aclosing(self._provider.stream(self._hosted, index)) as events:
            async for event in events:
                if not self._accepted[index].done():
                    self._accepted[index].set_result(None)
                if isinstance(event, TokenUsage):
                    count.report(event)
                    continue
                count.add(event)
                if event and not has_begun:
                    has_begun = True
                    self._usage.note_first_token()
                    self._metrics.observe_first_token(self._usage, time.monotonic() - began)
                if self._hosted.choices:
                    held, event.content = held + event.content, ""
                delta = self._choice(held, event) if self._hosted.choices and event.finish else event
                delta = self._as_requested(delta, stops)
                await self._check_schemas(delta, content := content + delta.content)
                if delta.finish:
                    count.end()
                yield delta
                if delta.finish:
                    return
        raise self._account.failure(None, "its stream ended before the reply did")

    async def _relay(self, index: int) -> None:
        try:
            async with aclosing(self._deltas(index)) as deltas:
                async for delta in deltas:
                    if delta:
                        self._backlog.put(delta)
                    # While this waits, the unread connection applies backpressure to the provider.
                    await self._backlog.has_capacity.wait()
        except Exception as error:
            self._fail(error)

    def _fail(self, error: Exception) -> None:
        """Ends all replies with the error. A reply that the provider has not accepted counts no tokens."""
        self._backlog.put(error)
        for accepted, count in zip(self._accepted, self._counts, strict=True):
            if not accepted.done():
                accepted.set_result(error)
                count.is_final = True
        self.cancel()
