"""The one stream of events that every route's answer is made from."""

import asyncio
import time
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator
from dataclasses import dataclass

from modelyard.wire.sampling import PromptTokensDetails, Usage
from modelyard_serving.errors import TooLargeError
from modelyard_serving.text.generation import Cancel, Engine, Generation, Step
from modelyard_serving.text.metrics import TextMetrics
from modelyard_serving.text.reply import Delta, Reply

# Each takes about 500 bytes until the answer is sent.
MOST_SCORES = 1_000_000


def usage_of(prompt: int, completion: int, cached: int) -> Usage:
    details = PromptTokensDetails(cached_tokens=cached)
    return Usage(
        prompt_tokens=prompt,
        completion_tokens=completion,
        total_tokens=prompt + completion,
        prompt_tokens_details=details,
    )


@dataclass
class _Started:
    reply: Reply
    cancel: Cancel
    # 0 for a further reply to the same prompt, which is counted once.
    prompt_tokens: int
    first_token_at: float = 0

    @property
    def cached_tokens(self) -> int:
        return min(self.prompt_tokens, self.reply.cached_tokens)


class Answers(ABC):
    """One request's replies, from an engine or from a provider."""

    @abstractmethod
    def __len__(self) -> int: ...

    @abstractmethod
    def __aiter__(self) -> AsyncIterator[Delta]: ...

    @abstractmethod
    def usage(self) -> Usage: ...

    @abstractmethod
    def cancel(self) -> None: ...

    async def whole(self) -> list[Delta]:
        sums, scores = [Delta(index) for index in range(len(self))], 0
        try:
            async for delta in self:
                sums[delta.index].add(delta)
                if (scores := scores + delta.count_scores()) > MOST_SCORES:
                    message = f"An answer that is not streamed may have {MOST_SCORES:,} log probabilities."
                    raise TooLargeError(f"{message} Stream it, or ask for fewer.", "logprobs")
        finally:
            self.cancel()
        return sums


class Replies(Answers):
    """The replies to one request's prompts, interleaved as they are generated."""

    def __init__(self, engine: Engine, metrics: TextMetrics) -> None:
        self._engine, self._metrics = engine, metrics
        self._started: list[_Started] = []
        self._steps: asyncio.Queue[tuple[int, Step | Exception]] = asyncio.Queue()
        self._began = time.monotonic()

    def __len__(self) -> int:
        return len(self._started)

    def start(self, generation: Generation, reply: Reply, *, is_first_try: bool) -> None:
        index = len(self._started)
        cancel = self._engine.submit(generation, lambda step: self._steps.put_nowait((index, step)))
        self._started.append(_Started(reply, cancel, len(generation.prompt) if is_first_try else 0))

    def cancel(self) -> None:
        for one in self._started:
            one.cancel()

    def usage(self) -> Usage:
        prompt = sum(one.prompt_tokens for one in self._started)
        completion = sum(one.reply.tokens for one in self._started)
        cached = sum(one.cached_tokens for one in self._started)
        return usage_of(prompt, completion, cached)

    def _advance(self, one: _Started, step: Step) -> Delta:
        if not one.reply.has_begun:
            one.first_token_at = time.monotonic()
            self._metrics.first_token_seconds.observe(one.first_token_at - self._began)
            self._metrics.prompt_tokens.inc(one.prompt_tokens)
        self._metrics.generated_tokens.inc(step.token is not None)
        if (delta := one.reply.advance(step)).finish:
            self._metrics.cached_tokens.inc(one.cached_tokens)
            if gaps := max(0, one.reply.tokens - 1):
                self._metrics.between_tokens_seconds.observe((time.monotonic() - one.first_token_at) / gaps)
            one.cancel()
        return delta

    async def __aiter__(self) -> AsyncIterator[Delta]:
        unfinished = len(self._started)
        while unfinished:
            index, step = await self._steps.get()
            if self._started[index].reply.has_finished:
                continue
            if isinstance(step, Exception):
                raise step
            if delta := self._advance(self._started[index], step):
                unfinished -= delta.finish is not None
                yield delta
