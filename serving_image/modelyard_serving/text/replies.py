"""The stream of deltas from which every text route builds its response."""

import time
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator
from dataclasses import dataclass
from functools import partial

from pydantic import Field

from modelyard.wire.sampling import PromptTokensDetails, Usage
from modelyard_serving.admission.admit import Cost, admit
from modelyard_serving.admission.callers import request_usage
from modelyard_serving.engines.interface import Engine, EngineOutput, EngineRequest
from modelyard_serving.errors import TooLargeError
from modelyard_serving.text.backlog import Backlog
from modelyard_serving.text.metrics import TextMetrics
from modelyard_serving.text.output_processor import Delta, OutputProcessor
from modelyard_serving.text.submission import Submission

# The cap for a response that is not streamed. Each logprob takes about 500 bytes until it is sent.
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


class ReplyStream(ABC):
    """One request's replies, from an engine or a provider. They are cancelled when the request ends."""

    def __init__(self, cost: Cost) -> None:
        """Admits the replies. Each keeps its place in the queue until it is read, to bound the backlog."""
        self._usage, self._places, self._count = request_usage(), cost.capacity, cost.amount
        admit(self._usage, cost)
        self._usage.note_queued()
        self._usage.at_end(self.cancel)
        self._backlog = Backlog(self._count)

    def __len__(self) -> int:
        return self._count

    @abstractmethod
    def usage(self) -> TokenUsage: ...

    @abstractmethod
    def cancel(self) -> None: ...

    async def _next(self) -> Delta:
        return await self._backlog.get()

    async def __aiter__(self) -> AsyncIterator[Delta]:
        unfinished = len(self)
        while unfinished:
            if (delta := await self._next()).finish:
                unfinished -= 1
                self._usage.is_at_limit |= delta.finish == "length"
                self._usage.release(self._places, 1)
            yield delta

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


@dataclass
class _Reply:
    processor: OutputProcessor
    submission: Submission
    first_token_at: float = 0
    read_tokens: int = 0


class EngineReplies(ReplyStream):
    """The replies to one request's prompts, interleaved as they are generated."""

    def __init__(self, engine: Engine, metrics: TextMetrics, cost: Cost) -> None:
        super().__init__(cost)
        self._engine, self._metrics = engine, metrics
        self._replies: list[_Reply] = []
        self._began, self._is_paused = time.monotonic(), False

    def start(self, request: EngineRequest, processor: OutputProcessor, *, counts_prompt: bool) -> None:
        listener = partial(self._take, len(self._replies))
        submission = Submission(self._engine, self._usage, request, listener, counts_prompt=counts_prompt)
        self._replies.append(_Reply(processor, submission))

    def cancel(self) -> None:
        for one in self._replies:
            one.submission.cancel()

    def usage(self) -> TokenUsage:
        """The usage up to the delta that was read last."""
        return usage_of(
            sum(one.submission.prompt_tokens for one in self._replies),
            sum(one.read_tokens for one in self._replies),
            sum(one.submission.cached_tokens for one in self._replies),
            sum(one.processor.reasoning_tokens for one in self._replies),
        )

    def _advance(self, reply: _Reply, output: EngineOutput) -> None:
        if not reply.first_token_at:
            reply.first_token_at = time.monotonic()
            self._metrics.observe_first_token(self._usage, reply.first_token_at - self._began)
        if (delta := reply.processor.advance(output)).finish:
            if gaps := max(0, reply.processor.tokens - 1):
                self._metrics.between_tokens_seconds.observe((time.monotonic() - reply.first_token_at) / gaps)
            reply.submission.cancel()
        if delta:
            self._backlog.put(delta)
            self._follow_backlog()

    def _take(self, index: int, output: EngineOutput | Exception) -> None:
        """Handles each engine output at once, so that a stop string also ends a reply that nobody reads."""
        try:
            if isinstance(output, Exception):
                raise output
            self._advance(self._replies[index], output)
        except Exception as error:
            self._backlog.put(error)
            self.cancel()

    def _follow_backlog(self) -> None:
        if self._is_paused == self._backlog.has_capacity.is_set():
            self._is_paused = not self._is_paused
            for handle in (one.submission.handle for one in self._replies if not one.submission.has_ended):
                (handle.pause if self._is_paused else handle.resume)()

    async def _next(self) -> Delta:
        delta = await super()._next()
        self._replies[delta.index].read_tokens = delta.reply_tokens
        self._follow_backlog()
        return delta
