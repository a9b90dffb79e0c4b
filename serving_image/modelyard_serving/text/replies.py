"""The one stream of events that every route's answer is made from."""

import asyncio
import time
from collections.abc import AsyncIterator
from dataclasses import dataclass

from modelyard.wire.complete import FinishReason
from modelyard.wire.sampling import PromptTokensDetails, Usage
from modelyard_serving.text.detokenizer import Detokenizer
from modelyard_serving.text.generation import Cancel, Engine, Generation, Step
from modelyard_serving.text.metrics import TextMetrics
from modelyard_serving.text.stop_strings import StopStrings


@dataclass(frozen=True, slots=True)
class Delta:
    index: int
    text: str
    finish: FinishReason | None


@dataclass
class _Reply:
    prompt_tokens: int
    detokenizer: Detokenizer
    stops: StopStrings
    cancel: Cancel
    tokens: int = 0
    cached_tokens: int = 0
    finish: FinishReason | None = None

    def advance(self, step: Step) -> str:
        self.tokens += 1
        self.cached_tokens = step.cached_tokens
        piece = "" if step.finish == "stop" else self.detokenizer.push(step.token)
        text = self.stops.push(piece + (self.detokenizer.flush() if step.finish else ""))
        self.finish = "stop" if self.stops.found else step.finish
        return text + (self.stops.flush() if self.finish else "")


class Replies:
    """The replies to one request's prompts, interleaved as they are generated."""

    def __init__(self, engine: Engine, metrics: TextMetrics) -> None:
        self._engine, self._metrics = engine, metrics
        self._replies: list[_Reply] = []
        self._steps: asyncio.Queue[tuple[int, Step | Exception]] = asyncio.Queue()
        self._began = time.monotonic()

    def __len__(self) -> int:
        return len(self._replies)

    def start(self, generation: Generation, detokenizer: Detokenizer) -> None:
        index = len(self._replies)
        cancel = self._engine.submit(generation, lambda step: self._steps.put_nowait((index, step)))
        stops = StopStrings(generation.sampling.stop)
        self._replies.append(_Reply(len(generation.prompt), detokenizer, stops, cancel))

    def cancel(self) -> None:
        for reply in self._replies:
            reply.cancel()

    def usage(self) -> Usage:
        prompt = sum(reply.prompt_tokens for reply in self._replies)
        completion = sum(reply.tokens for reply in self._replies)
        cached = sum(reply.cached_tokens for reply in self._replies)
        return Usage(
            prompt_tokens=prompt,
            completion_tokens=completion,
            total_tokens=prompt + completion,
            prompt_tokens_details=PromptTokensDetails(cached_tokens=cached),
        )

    def _count(self, reply: _Reply) -> None:
        self._metrics.generated_tokens.inc()
        if reply.tokens == 1:
            self._metrics.first_token_seconds.observe(time.monotonic() - self._began)
            self._metrics.prompt_tokens.inc(reply.prompt_tokens)
        if reply.finish:
            self._metrics.cached_tokens.inc(reply.cached_tokens)

    async def __aiter__(self) -> AsyncIterator[Delta]:
        unfinished = len(self._replies)
        while unfinished:
            index, step = await self._steps.get()
            reply = self._replies[index]
            if reply.finish:
                continue
            if isinstance(step, Exception):
                raise step
            text = reply.advance(step)
            self._count(reply)
            if reply.finish:
                reply.cancel()
                unfinished -= 1
            if text or reply.finish:
                yield Delta(index, text, reply.finish)
