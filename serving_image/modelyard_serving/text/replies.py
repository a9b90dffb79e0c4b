"""The stream of deltas from which every text route builds its response."""

import asyncio
import time
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import AsyncIterator, Iterator
from dataclasses import dataclass, field
from functools import partial

from pydantic import Field

from modelyard.wire.sampling import PromptTokensDetails, Usage
from modelyard_serving.admission.admit import Cost, admit
from modelyard_serving.admission.callers import request_usage
from modelyard_serving.admission.identity import identity
from modelyard_serving.admission.journal import Step
from modelyard_serving.engines.interface import Engine, EngineOutput, EngineRequest
from modelyard_serving.errors import BadRequestError, NotReadyError, TooLargeError
from modelyard_serving.text.backlog import Backlog
from modelyard_serving.text.metrics import TextMetrics
from modelyard_serving.text.output_processor import Delta, OutputProcessor
from modelyard_serving.text.resuming import Replay, step_of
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
    request: EngineRequest
    processor: OutputProcessor
    # 0 for further replies to the same prompt.
    prompt_tokens: int
    submission: Submission | None = None
    replay: Replay | None = None
    has_finished: bool = False
    first_token_at: float = 0
    cached_tokens: int = 0
    # The outputs that no delta has carried yet.
    outputs: list[EngineOutput] = field(default_factory=list)
    # The delta that was read last.
    read: Delta = field(default_factory=lambda: Delta(0))


class EngineReplies(ReplyStream):
    """The replies to one request's prompts, interleaved as they are generated."""

    def __init__(self, engine: Engine, metrics: TextMetrics, cost: Cost) -> None:
        super().__init__(cost)
        self._engine, self._metrics, self._journal = engine, metrics, identity().journal
        self._replies: list[_Reply] = []
        self._began, self._is_paused = time.monotonic(), False
        self._is_replaying, self._replayed = self._journal.resumes, deque[Step]()

    def start(self, request: EngineRequest, processor: OutputProcessor, *, counts_prompt: bool) -> None:
        self._replies.append(reply := _Reply(request, processor, len(request.prompt) * counts_prompt))
        if not self._is_replaying:
            self._submit(reply)

    def _submit(self, reply: _Reply) -> None:
        reply.submission = Submission(
            self._engine,
            self._usage,
            reply.replay.rest() if reply.replay else reply.request,
            partial(self._take, reply),
            counts_prompt=bool(reply.prompt_tokens) and not reply.replay,
        )

    def _submissions(self) -> Iterator[Submission]:
        return (one.submission for one in self._replies if one.submission and not one.submission.has_ended)

    def cancel(self) -> None:
        for submission in self._submissions():
            submission.cancel()

    def usage(self) -> TokenUsage:
        """The usage up to the delta that was read last."""
        return usage_of(
            sum(one.prompt_tokens for one in self._replies),
            sum(one.read.reply_tokens for one in self._replies),
            sum(one.read.cached_tokens for one in self._replies),
            sum(one.processor.reasoning_tokens for one in self._replies),
        )

    def _delta(self, reply: _Reply, output: EngineOutput) -> Delta:
        delta = reply.processor.advance(output)
        delta.cached_tokens, reply.has_finished = reply.cached_tokens, delta.finish is not None
        return delta

    def _count_cached(self, reply: _Reply, output: EngineOutput) -> None:
        """For a resumed reply, whose submission counts no prompt."""
        cached = max(0, min(output.cached_tokens, reply.prompt_tokens) - reply.cached_tokens)
        reply.cached_tokens += cached
        self._usage.count(cached=cached)

    def _advance(self, reply: _Reply, output: EngineOutput) -> None:
        assert reply.submission
        if not reply.first_token_at:
            reply.first_token_at = time.monotonic()
            self._metrics.observe_first_token(self._usage, reply.first_token_at - self._began)
        # vLLM reports cached tokens only with the last output, so the lost pod never did.
        if reply.replay and output.cached_tokens > reply.submission.handle.cached_tokens():
            self._count_cached(reply, output)
        reply.cached_tokens = max(reply.cached_tokens, reply.submission.cached_tokens)
        if (delta := self._delta(reply, output)).finish:
            if not reply.replay and (gaps := max(0, reply.processor.tokens - 1)):
                self._metrics.between_tokens_seconds.observe((time.monotonic() - reply.first_token_at) / gaps)
            reply.submission.cancel()
        if self._journal.is_written:
            reply.outputs.append(output)
        if delta:
            delta.outputs, reply.outputs = reply.outputs, []
            self._backlog.put(delta)
            self._follow_backlog()

    def _take(self, reply: _Reply, output: EngineOutput | Exception) -> None:
        """Handles each engine output at once, so that a stop string also ends a reply that nobody reads."""
        try:
            if isinstance(output, Exception):
                raise output
            self._advance(reply, output)
        except Exception as error:
            self._backlog.put(error)
            self.cancel()

    def _follow_backlog(self) -> None:
        if self._is_paused == self._backlog.has_capacity.is_set():
            self._is_paused = not self._is_paused
            for handle in (one.handle for one in self._submissions()):
                (handle.pause if self._is_paused else handle.resume)()

    def _replay(self, step: Step) -> Delta:
        """Counts the step as if it were made here, so that a made-up journal gets no token for free."""
        if step[0] >= len(self) or (reply := self._replies[step[0]]).has_finished:
            raise BadRequestError("The stream's journal has a step of no reply.")
        if not reply.replay:
            reply.replay = Replay(reply.request, self._engine.vocabulary_size)
            self._usage.count(prompt=reply.prompt_tokens)
        output = reply.replay.output(step)
        self._count_cached(reply, output)
        self._usage.count(generated=output.token is not None)
        return self._delta(reply, output)

    async def _next_replayed(self) -> Delta | None:
        """Once the journal has ended, it submits the replies that have not."""
        while self._is_replaying:
            await asyncio.sleep(0)
            if not self._replayed:
                self._replayed += self._journal.read()
            if not self._replayed:
                self._is_replaying = False
                for reply in (one for one in self._replies if not one.has_finished):
                    self._submit(reply)
            elif delta := self._replay(self._replayed.popleft()):
                return delta
        return None

    async def _next(self) -> Delta:
        try:
            delta = (self._is_replaying and await self._next_replayed()) or await super()._next()
        except NotReadyError:
            self._journal.is_abandoned = True
            raise
        self._replies[delta.index].read = delta
        if delta.outputs:
            self._journal.note([step_of(delta.index, one, delta.cached_tokens) for one in delta.outputs])
        self._follow_backlog()
        return delta
