"""Runs generations that only read: each gives one step, with scores or a hidden state."""

import asyncio
from collections import deque
from collections.abc import AsyncGenerator, Iterable
from functools import partial

from modelyard_serving.text.generation import Cancel, Generation, Step
from modelyard_serving.text.model import TextModel

# So that one request with thousands of them neither fills the queue nor holds up those behind it.
AT_ONCE = 64

Outcome = asyncio.Future[Step | Exception]


def _settle(outcome: Outcome, result: Step | Exception) -> None:
    if not outcome.done():
        outcome.set_result(result)


async def read_all(model: TextModel, generations: Iterable[Generation]) -> AsyncGenerator[Step]:
    """In their order. They share their prefixes through the engine's cache."""
    unstarted = iter(generations)
    started: deque[tuple[Generation, Outcome, Cancel]] = deque()
    try:
        while True:
            while len(started) < AT_ONCE and (generation := next(unstarted, None)):
                outcome: Outcome = asyncio.get_running_loop().create_future()
                started.append(
                    (generation, outcome, model.engine.submit(generation, partial(_settle, outcome)))
                )
            if not started:
                return
            if isinstance(step := await started[0][1], Exception):
                raise step
            model.metrics.prompt_tokens.inc(len(started.popleft()[0].prompt))
            model.metrics.cached_tokens.inc(step.cached_tokens)
            yield step
    finally:
        for _, _, cancel in started:
            cancel()
