"""Converts between the engine's outputs and the steps of a stream's journal."""

import hashlib
from array import array
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from modelyard_serving.admission.journal import Score, Step
from modelyard_serving.engines.interface import EngineOutput, EngineRequest, Prompt, TokenScore
from modelyard_serving.engines.sequence import Sequence
from modelyard_serving.errors import BadRequestError


def digest(fingerprint: str | None, prompts: Iterable[Prompt]) -> str:
    hashed = hashlib.blake2b(str(fingerprint).encode(), digest_size=16)
    for prompt in prompts:
        hashed.update(array("q", [-1, *(prompt.images.hash_ids if prompt.images else prompt.tokens)]))
    return hashed.hexdigest()


def _written(score: TokenScore) -> tuple[Any, ...]:
    return score.token, score.logprob, score.top_logprobs


def _read(score: Score) -> TokenScore:
    return TokenScore(*score)


def step_of(index: int, output: EngineOutput, cached_tokens: int) -> tuple[Any, ...]:
    score = output.score and _written(output.score)
    return index, output.token, cached_tokens, score, list(map(_written, output.prompt_logprobs))


class Replay:
    """Follows one reply through its steps, as the engine did. A caller may have made them up."""

    def __init__(self, request: EngineRequest, vocabulary_size: int) -> None:
        self._sequence, self._vocabulary_size = Sequence(request), vocabulary_size

    def output(self, step: Step) -> EngineOutput:
        _, token, cached_tokens, score, prompt_logprobs = step
        request = self._sequence.request
        if token is not None and not (token < self._vocabulary_size and request.max_new_tokens):
            raise BadRequestError("The stream's journal has a token that this reply cannot have.")
        if token is not None and request.matcher:
            request.matcher.accept(token)
        finish = "length" if token is None else self._sequence.append(token).finish
        return EngineOutput(
            token, finish, cached_tokens, score and _read(score), list(map(_read, prompt_logprobs))
        )

    def rest(self) -> EngineRequest:
        request = self._sequence.request
        made = self._sequence.tokens[len(request.prompt) :]
        return replace(request, output_tokens=made, prompt_logprobs_from=None)
