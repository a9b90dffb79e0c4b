"""Runs requests that generate no token, and give prompt logprobs or a hidden state."""

import asyncio
from collections import deque
from collections.abc import AsyncGenerator, Iterable
from functools import partial

from modelyard_serving.engines.interface import Cancel, EngineOutput, EngineRequest
from modelyard_serving.server.callers import request_usage
from modelyard_serving.text.model import TextModel

# So that one request with thousands of them neither fills the queue nor holds up those behind it.
MAX_IN_FLIGHT = 64

Outcome = asyncio.Future[EngineOutput | Exception]


def _settle(outcome: Outcome, result: EngineOutput | Exception) -> None:
    if not outcome.done():
        outcome.set_result(result)


async def run_prefill_only(
    model: TextModel, requests: Iterable[EngineRequest]
) -> AsyncGenerator[EngineOutput]:
    """Yields the outputs in the requests' order. The prefix cache computes a shared prefix once."""
    unstarted, usage = iter(requests), request_usage()
    started: deque[tuple[EngineRequest, Outcome, Cancel]] = deque()
    try:
        while True:
            while len(started) < MAX_IN_FLIGHT and (request := next(unstarted, None)):
                outcome: Outcome = asyncio.get_running_loop().create_future()
                started.append(
                    (request, outcome, model.queue.submit(usage.caller, request, partial(_settle, outcome)))
                )
            if not started:
                return
            if isinstance(output := await started[0][1], Exception):
                raise output
            finished, _, release = started.popleft()
            release()
            usage.note_first_token()
            usage.count(len(finished.prompt), output.cached_tokens)
            yield output
    finally:
        for _, _, cancel in started:
            cancel()
