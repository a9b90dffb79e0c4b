"""The stream of deltas from which every text route builds its response."""

import asyncio
import time
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator
from dataclasses import dataclass

from pydantic import Field

from modelyard.wire.sampling import PromptTokensDetails, Usage
from modelyard_serving.engines.fair_queue import FairQueue
from modelyard_serving.engines.interface import Cancel, EngineOutput, EngineRequest
from modelyard_serving.errors import TooLargeError
from modelyard_serving.server.callers import request_usage
from modelyard_serving.text.metrics import TextMetrics
from modelyard_serving.text.output_processor import Delta, OutputProcessor

# Each takes about 500 bytes until the answer is sent.
MAX_LOGPROBS = 1_000_000


class TokenUsage(Usage):
    """Adds the counts that only the Responses API and the Messages API report."""

    reasoning_tokens: int = Field(exclude=True)
    cache_write_tokens: int = Field(exclude=True)


def usage_of(
    prompt: int, completion: int, cached: int, reasoning: int = 0, cache_write: int = 0
) -> TokenUsage:
    details = PromptTokensDetails(cached_tokens=cached)
    return TokenUsage(
        prompt_tokens=prompt,
        completion_tokens=completion,
        total_tokens=prompt + completion,
        prompt_tokens_details=details,
        reasoning_tokens=reasoning,
        cache_write_tokens=cache_write,
    )


@dataclass
class _Started:
    processor: OutputProcessor
    cancel: Cancel
    # 0 for a further reply to the same prompt, which is counted once.
    prompt_tokens: int
    first_token_at: float = 0

    @property
    def cached_tokens(self) -> int:
        return min(self.prompt_tokens, self.processor.cached_tokens)


class ReplyStream(ABC):
    """One request's replies, from an engine or from a provider."""

    @abstractmethod
    def __len__(self) -> int: ...

    @abstractmethod
    def __aiter__(self) -> AsyncIterator[Delta]: ...

    @abstractmethod
    def usage(self) -> TokenUsage: ...

    @abstractmethod
    def cancel(self) -> None: ...

    async def whole(self) -> list[Delta]:
        sums, scores = [Delta(index) for index in range(len(self))], 0
        try:
            async for delta in self:
                sums[delta.index].add(delta)
                if (scores := scores + delta.count_scores()) > MAX_LOGPROBS:
                    message = f"An answer that is not streamed may have {MAX_LOGPROBS:,} log probabilities."
                    raise TooLargeError(f"{message} Stream it, or ask for fewer.", "logprobs")
        finally:
            self.cancel()
        return sums


class EngineReplies(ReplyStream):
    """The replies to one request's prompts, interleaved as they are generated."""

    def __init__(self, queue: FairQueue, metrics: TextMetrics) -> None:
        self._queue, self._metrics, self._usage = queue, metrics, request_usage()
        self._started: list[_Started] = []
        self._outputs: asyncio.Queue[tuple[int, EngineOutput | Exception]] = asyncio.Queue()
        self._began = time.monotonic()

    def __len__(self) -> int:
        return len(self._started)

    def start(self, request: EngineRequest, processor: OutputProcessor, *, counts_prompt: bool) -> None:
        index = len(self._started)
        cancel = self._queue.submit(
            self._usage.caller, request, lambda output: self._outputs.put_nowait((index, output))
        )
        self._started.append(_Started(processor, cancel, len(request.prompt) if counts_prompt else 0))

    def cancel(self) -> None:
        for one in self._started:
            one.cancel()

    def usage(self) -> TokenUsage:
        prompt = sum(one.prompt_tokens for one in self._started)
        completion = sum(one.processor.tokens for one in self._started)
        cached = sum(one.cached_tokens for one in self._started)
        return usage_of(
            prompt, completion, cached, sum(one.processor.reasoning_tokens for one in self._started)
        )

    def _advance(self, one: _Started, output: EngineOutput) -> Delta:
        if not one.processor.has_begun:
            one.first_token_at = time.monotonic()
            self._metrics.first_token_seconds.observe(one.first_token_at - self._began)
            self._usage.note_started(output.started_at)
            self._usage.note_first_token()
            self._usage.count(prompt=one.prompt_tokens)
        self._usage.count(generated=output.token is not None)
        if (delta := one.processor.advance(output)).finish:
            self._usage.count(cached=one.cached_tokens)
            if gaps := max(0, one.processor.tokens - 1):
                self._metrics.between_tokens_seconds.observe((time.monotonic() - one.first_token_at) / gaps)
            one.cancel()
        return delta

    async def __aiter__(self) -> AsyncIterator[Delta]:
        unfinished = len(self._started)
        while unfinished:
            index, output = await self._outputs.get()
            if self._started[index].processor.has_finished:
                continue
            if isinstance(output, Exception):
                raise output
            if delta := self._advance(self._started[index], output):
                unfinished -= delta.finish is not None
                yield delta
