"""Samples each sequence's next token, with its own penalties, grammar, temperature and seed."""

import math
import random
from collections import abc

import numpy as np
import torch
from torch import Tensor

from modelyard.wire.sampling import GREEDY_TEMPERATURE
from modelyard_serving.engines.builtin.logprobs import score
from modelyard_serving.engines.interface import EngineOutput
from modelyard_serving.engines.sequence import Sequence
from modelyard_serving.errors import BadRequestError, nan_error

# Sorting a whole vocabulary takes milliseconds, and top_p nearly always ends within this many.
LIKELY_CANDIDATES = 256

# Picks a token from each row, or None from one that has a NaN.
Choose = abc.Callable[[Tensor, abc.Sequence[Sequence]], list[int | None]]


def _has_logits_processors(sequence: Sequence) -> bool:
    sampling = sequence.request.sampling
    penalties = sampling.repetition_penalty != 1 or sampling.presence_penalty or sampling.frequency_penalty
    limits = sequence.num_output_tokens < sampling.min_tokens or sequence.request.matcher
    return bool(penalties or sampling.logit_bias or limits)


def processed_logits(logits: Tensor, sequence: Sequence) -> Tensor:
    sampling, logits = sequence.request.sampling, logits.to(torch.float32, copy=True)

    def sent(tensor: Tensor) -> Tensor:
        # A blocking copy would wait for the GPU.
        return tensor.to(logits.device, non_blocking=True)

    def ids(tokens: abc.Iterable[int]) -> Tensor:
        return sent(torch.tensor(list(tokens), dtype=torch.long))

    if (penalty := sampling.repetition_penalty) != 1:
        seen = ids(set(sequence.tokens))
        logits[seen] = torch.where(logits[seen] > 0, logits[seen] / penalty, logits[seen] * penalty)
    if sequence.num_output_tokens and (sampling.presence_penalty or sampling.frequency_penalty):
        said, counts = map(
            sent, torch.tensor(sequence.tokens[-sequence.num_output_tokens :]).unique(return_counts=True)
        )
        logits[said] -= sampling.presence_penalty + sampling.frequency_penalty * counts
    if sampling.logit_bias:
        logits[ids(sampling.logit_bias)] += sent(torch.tensor(list(sampling.logit_bias.values())))
    if matcher := sequence.request.matcher:
        barred = np.frombuffer(matcher.allowed(), np.uint8, len(logits)) == 0
        logits.masked_fill_(sent(torch.from_numpy(barred)), -torch.inf)
    if sequence.num_output_tokens < sampling.min_tokens:
        going_on = logits.index_fill(0, ids(sequence.request.stop_tokens), -torch.inf)
        # A finished grammar allows only a stop token, so it overrides min_tokens.
        logits = logits if matcher and going_on.max() == -torch.inf else going_on
    return logits


def candidates(logits: Tensor, sequence: Sequence) -> tuple[Tensor, Tensor | None]:
    """Applies temperature, top_k, top_p and min_p. Returns weights, and their tokens (None for all)."""
    sampling, tokens = sequence.request.sampling, None
    if 0 < sampling.top_k < len(logits):
        logits, tokens = logits.topk(sampling.top_k)
    weights = torch.softmax(logits.float() / sampling.temperature, -1)
    if sampling.top_p < 1:
        if tokens is None:
            likely = weights.topk(min(LIKELY_CANDIDATES, len(weights)))
            weights, tokens = (
                likely if likely.values.sum() > sampling.top_p else weights.sort(descending=True)
            )
        kept = int((weights.cumsum(0) < sampling.top_p).sum()) + 1
        weights, tokens = weights[:kept], tokens[:kept]
    if sampling.min_p:
        weights = torch.where(weights >= sampling.min_p * weights.max(), weights, 0)
    return weights, tokens


def uniform(sequence: Sequence) -> float:
    """A random number from the seed and the position alone, so batching cannot change a seeded reply."""
    seed = sequence.request.sampling.seed
    return (random if seed is None else random.Random(f"{seed} {sequence.num_output_tokens}")).random()


def _settings(sequence: Sequence) -> tuple[float, ...]:
    own = sequence.request.sampling
    if own.temperature < GREEDY_TEMPERATURE:
        return 0, 0, 1, 0, 0
    log_min_p = math.log(own.min_p) if own.min_p else -math.inf
    return own.temperature, max(0, own.top_k), own.top_p, log_min_p, uniform(sequence)


def kernel_settings(sequences: abc.Sequence[Sequence]) -> Tensor:
    """The per-sequence settings that the CPU and GPU sampling kernels take beside the logits."""
    return torch.tensor(list(map(_settings, sequences)), dtype=torch.float32)


def kernel_tokens(tokens: Tensor) -> list[int | None]:
    return [None if token < 0 else token for token in tokens.tolist()]


def _sample_row(logits: Tensor, sequence: Sequence) -> int:
    weights, tokens = candidates(logits, sequence)
    edges = weights.cumsum(0, dtype=torch.float64)
    index = min(int(torch.searchsorted(edges, edges[-1] * uniform(sequence), right=True)), len(edges) - 1)
    return index if tokens is None else int(tokens[index])


def choose_by_rows(logits: Tensor, sequences: abc.Sequence[Sequence]) -> list[int | None]:
    """Samples on a CPU without the kernels. Going row by row lets top_p sort only the likeliest tokens."""
    peaks, likeliest = logits.max(-1)
    tokens: list[int | None] = likeliest.tolist()
    for at, (sequence, is_finite) in enumerate(zip(sequences, peaks.isfinite().tolist(), strict=True)):
        if not is_finite:
            tokens[at] = None
        elif sequence.request.sampling.temperature >= GREEDY_TEMPERATURE:
            tokens[at] = _sample_row(logits[at], sequence)
    return tokens


def _append(sequence: Sequence, token: int, logits: Tensor, row: int) -> EngineOutput:
    request = sequence.request
    if request.matcher:
        request.matcher.accept(token)
    if request.top_logprobs is None:
        return sequence.append(token)
    return sequence.append(token, score(logits[row : row + 1], [token], request.top_logprobs)[0])


def sample(
    logits: Tensor, sequences: abc.Sequence[Sequence], choose: Choose = choose_by_rows
) -> list[EngineOutput | Exception]:
    """Appends a token to each sequence. A row that cannot be sampled fails its own sequence only."""
    raw = logits
    errors: dict[int, Exception] = {}
    if changed := [at for at, sequence in enumerate(sequences) if _has_logits_processors(sequence)]:
        logits = raw.to(torch.float32, copy=True)
        for at in changed:
            try:
                logits[at] = processed_logits(raw[at], sequences[at])
            except BadRequestError as error:
                errors[at] = error
    return [
        errors.get(at) or (nan_error() if token is None else _append(sequence, token, raw, at))
        for at, (sequence, token) in enumerate(zip(sequences, choose(logits, sequences), strict=True))
    ]
