"""POST /v1/completions."""

import asyncio
import math
from collections import defaultdict
from collections.abc import AsyncIterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import accumulate

from fastapi import Response

from modelyard.resources.schema import Json
from modelyard.wire.openai import CompletionRequest
from modelyard_serving.admission.identity import identity
from modelyard_serving.engines.interface import Prompt, TokenScore
from modelyard_serving.text.detokenizer import Detokenizer
from modelyard_serving.text.model import TextModel, TextRequest
from modelyard_serving.text.output_processor import Delta
from modelyard_serving.text.replies import EngineReplies
from modelyard_serving.text.routes import openai
from modelyard_serving.text.tokenizer import Tokenizer


@dataclass(frozen=True)
class _Echo:
    text: str
    # Where each of the prompt's tokens starts in `text`.
    offsets: list[int]


def _echo(tokenizer: Tokenizer, given: str | list[int], tokens: list[int]) -> _Echo:
    detokenizer = Detokenizer(tokenizer.decode, ())
    pieces = [*map(detokenizer.push, tokens), detokenizer.flush()]
    decoded = "".join(pieces)
    text = given if isinstance(given, str) else decoded
    # The tokenizer's own start token is not part of the text that the caller sent.
    added = len(decoded) - len(text) if decoded.endswith(text) else 0
    starts = [0, *accumulate(map(len, pieces))][: len(tokens)]
    return _Echo(text, [min(len(text), max(0, start - added)) for start in starts])


class _Choices:
    """Writes a request's choices, whole or piece by piece."""

    def __init__(self, tokenizer: Tokenizer, request: CompletionRequest, prompts: list[list[int]]) -> None:
        self._tokenizer, self._request, self._prompts = tokenizer, request, prompts
        pairs = zip(request.prompt, prompts, strict=True)
        self._echoes = [_echo(tokenizer, *pair) if request.echo else _Echo("", []) for pair in pairs]
        self._sums: dict[int, float] = defaultdict(float)

    def _name(self, token: int) -> str:
        return openai.token_name(self._tokenizer.token_bytes(token))

    def _likeliest(self, score: TokenScore) -> dict[str, float]:
        likeliest: dict[str, float] = {}
        for token, logprob in (*score.top_logprobs, (score.token, score.logprob)):
            likeliest.setdefault(self._name(token), logprob)
        return likeliest

    def _logprobs(self, delta: Delta, prompt: list[int], echo: _Echo, *, echoes: bool) -> Json:
        scores = [*delta.prompt_logprobs, *(token.score for token in delta.tokens)]
        # Nothing comes before the first token, so it has no score.
        first = prompt[:1] if echoes else []
        return {
            "tokens": [self._name(token) for token in (*first, *(score.token for score in scores))],
            "token_logprobs": [*[None] * len(first), *(score.logprob for score in scores)],
            "top_logprobs": [*[None] * len(first), *map(self._likeliest, scores)],
            "text_offset": [
                *(echo.offsets if echoes else ()),
                *(len(echo.text) + one.offset for one in delta.tokens),
            ],
        }

    def write(self, delta: Delta) -> Json:
        request, is_first = self._request, delta.index not in self._sums
        prompt, echo = self._prompts[delta.index // request.n], self._echoes[delta.index // request.n]
        self._sums[delta.index] += _sum(delta)
        echoes = request.echo and is_first
        choice = {
            "index": delta.index,
            "text": (echo.text if echoes else "") + delta.content,
            "logprobs": None
            if request.logprobs is None
            else self._logprobs(delta, prompt, echo, echoes=echoes),
            "finish_reason": delta.finish,
        }
        if request.return_token_ids:
            choice["prompt_token_ids"] = prompt if is_first else None
            choice["token_ids"] = [token.score.token for token in delta.tokens]
            choice["cumulative_logprob"] = self._sums[delta.index]
        return choice

    async def stream(self, replies: EngineReplies) -> AsyncIterator[Json]:
        async for delta in replies:
            yield await asyncio.to_thread(self.write, delta) if delta.prompt_logprobs else self.write(delta)

    def write_best(self, sums: list[Delta]) -> list[Json]:
        best_of, count = self._request.sequences_per_prompt, self._request.n
        groups = [sums[start : start + best_of] for start in range(0, len(sums), best_of)]
        if best_of > count:
            groups = [sorted(group, key=lambda one: -_sum(one) / max(1, len(one.tokens))) for group in groups]
        best = (one for group in groups for one in group[:count])
        return [self.write(replace(one, index=index)) for index, one in enumerate(best)]


def _sum(delta: Delta) -> float:
    return math.fsum(token.score.logprob for token in delta.tokens)


async def completions(model: TextModel, request: CompletionRequest) -> Response:
    prompts, rooms, asked = [], [], None if request.max_tokens == -1 else request.max_tokens
    for given in request.prompt:
        [tokens] = (
            [given]
            if isinstance(given, list)
            else await model.tokenizer.encode([given], "prompt", special=True)
        )
        rooms.append(openai.max_reply_tokens(model, len(tokens), asked, "prompt"))
        model.check_tokens(tokens, "prompt")
        prompts.append(tokens)
    make_choices = partial(_Choices, model.tokenizer, request, prompts)
    choices = await asyncio.to_thread(make_choices) if request.echo else make_choices()
    is_scored = (
        request.logprobs is not None or request.return_token_ids or request.sequences_per_prompt > request.n
    )
    text_request = TextRequest(
        [Prompt(tokens) for tokens in prompts],
        max(rooms),
        openai.sampling_of(model, request, min(rooms)),
        await model.adapter_named(request.model),
        await model.formats.for_text(request),
        request.sequences_per_prompt,
        top_logprobs=(request.logprobs or 0) if is_scored else None,
        scores_prompts=request.echo and request.logprobs is not None,
        continues_text=True,
        skip_special_tokens=request.skip_special_tokens,
    )
    head = openai.head(identity().name(model.name), "cmpl", "text_completion")
    replies = model.generate(text_request)
    if request.stream:
        return openai.streamed(head, choices.stream(replies), replies, request.stream_options)
    return openai.whole(head, await asyncio.to_thread(choices.write_best, await replies.whole()), replies)
