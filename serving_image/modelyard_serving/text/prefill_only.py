"""Runs requests that generate no token, and give prompt logprobs or a hidden state."""

import asyncio
from collections import deque
from collections.abc import AsyncGenerator, Iterable, Iterator, Sequence
from functools import partial

from modelyard_serving.admission.admit import Cost, admit
from modelyard_serving.admission.callers import RequestUsage, request_usage
from modelyard_serving.engines.interface import Engine, EngineOutput, EngineRequest
from modelyard_serving.text.model import TextModel
from modelyard_serving.text.submission import Submission

# A cap, so that one request with thousands of prompts neither fills the queue nor delays other requests.
MAX_IN_FLIGHT = 64

Outcome = asyncio.Future[EngineOutput | Exception]


def _settle(outcome: Outcome, result: EngineOutput | Exception) -> None:
    if not outcome.done():
        outcome.set_result(result)


async def _outputs(
    engine: Engine, usage: RequestUsage, unstarted: Iterator[EngineRequest]
) -> AsyncGenerator[EngineOutput]:
    started: deque[tuple[Submission, Outcome]] = deque()
    try:
        while True:
            while len(started) < MAX_IN_FLIGHT and (request := next(unstarted, None)):
                outcome: Outcome = asyncio.get_running_loop().create_future()
                started.append((Submission(engine, usage, request, partial(_settle, outcome)), outcome))
            if not started:
                return
            if isinstance(output := await started[0][1], Exception):
                raise output
            started.popleft()
            yield output
    finally:
        for submission, _ in started:
            submission.cancel()


def run_prefill_only(
    model: TextModel, requests: Iterable[EngineRequest], lengths: Sequence[int]
) -> AsyncGenerator[EngineOutput]:
    """Admits the requests by their `lengths`, and yields their outputs in order. Close it when done."""
    usage = request_usage()
    admit(usage, Cost(model.places, min(len(lengths), MAX_IN_FLIGHT), sum(lengths)))
    usage.note_queued()
    return _outputs(model.engine, usage, iter(requests))
