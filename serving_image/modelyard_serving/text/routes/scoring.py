"""POST /loglikelihoods and /last_hidden_states."""

import math
from collections.abc import AsyncGenerator
from contextlib import aclosing
from dataclasses import replace
from itertools import accumulate, chain, islice

from fastapi import Response

from modelyard.wire.sampling import Sampling
from modelyard.wire.scoring import (
    HiddenStatesLine,
    HiddenStatesRequest,
    Loglikelihoods,
    LoglikelihoodsRequest,
)
from modelyard_serving.engines.interface import EngineOutput, EngineRequest
from modelyard_serving.errors import BadRequestError, ContextLengthError
from modelyard_serving.responses.streaming import NDJSON, RecordStream
from modelyard_serving.text.model import TextModel
from modelyard_serving.text.prefill_only import run_prefill_only

PREFILL_ONLY = EngineRequest((), 0, Sampling(), frozenset())


def _check_fit(model: TextModel, before: int, continuation: list[int], param: str) -> None:
    model.check_tokens(continuation, param)
    if (length := before + len(continuation)) > (total := model.engine.max_total_tokens):
        raise ContextLengthError(f"{param} and the text before it have {length} tokens", total, param)


async def loglikelihoods(model: TextModel, request: LoglikelihoodsRequest) -> Loglikelihoods:
    adapter = await model.adapter(request.adapter)
    chat = await model.prompts.render(request, adapter)
    continuations = await model.tokenizer.encode(request.continuations, "continuations", special=False)
    prompt = await model.prompts.with_images(chat, adapter)
    if not prompt.tokens:
        raise BadRequestError("messages must give at least one token.", "messages")
    for index, continuation in enumerate(continuations):
        _check_fit(model, len(prompt.tokens), continuation, f"continuations[{index}]")
    shared = replace(
        PREFILL_ONLY,
        adapter=adapter.key if adapter else None,
        images=prompt.images,
        prompt_logprobs_from=len(prompt.tokens),
        shared_prefix_tokens=len(prompt.tokens) - 1,
    )
    model.engine.check(shared)
    scored = [one for one in continuations if one]
    outputs = run_prefill_only(
        model,
        (replace(shared, prompt=prompt.tokens + one) for one in scored),
        [len(prompt.tokens) + len(one) for one in scored],
    )
    sums = iter([math.fsum(score.logprob for score in output.prompt_logprobs) async for output in outputs])
    return Loglikelihoods(loglikelihoods=[next(sums) if one else 0.0 for one in continuations])


async def _lines(
    outputs: AsyncGenerator[EngineOutput], counts: list[int]
) -> AsyncGenerator[HiddenStatesLine]:
    async with aclosing(outputs):
        for count in counts:
            yield HiddenStatesLine(
                last_hidden_states=[list((await anext(outputs)).hidden_state) for _ in range(count)]
            )


async def last_hidden_states(model: TextModel, request: HiddenStatesRequest) -> Response:
    adapter = await model.adapter(request.adapter)
    shared = replace(PREFILL_ONLY, adapter=adapter.key if adapter else None, wants_hidden_state=True)
    model.engine.check(shared)
    encode, field = model.tokenizer.encode, "continuations_of_each_part"
    parts = await encode(request.parts[:1], "parts", special=True) + await encode(
        request.parts[1:], "parts", special=False
    )
    text = list(chain.from_iterable(parts))
    model.check_tokens(text, "parts")
    counts = [len(own) for own in request.continuations_of_each_part]
    encoded = iter(
        await encode(list(chain.from_iterable(request.continuations_of_each_part)), field, special=False)
    )
    prompts = []
    for number, (end, count) in enumerate(zip(accumulate(map(len, parts)), counts, strict=True)):
        for index, continuation in enumerate(islice(encoded, count)):
            param = f"{field}[{number}][{index}]"
            if not continuation:
                raise BadRequestError(f"{param} must give at least one token.", param)
            _check_fit(model, end, continuation, param)
            prompts.append((end, continuation))
    engine_requests = (
        replace(shared, prompt=text[:end] + continuation, shared_prefix_tokens=end)
        for end, continuation in prompts
    )
    lengths = [end + len(continuation) for end, continuation in prompts]
    return RecordStream(_lines(run_prefill_only(model, engine_requests, lengths), counts), NDJSON)
