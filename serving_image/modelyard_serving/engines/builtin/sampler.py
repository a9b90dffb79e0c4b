"""Samples each sequence's next token, with its own penalties, grammar, temperature and seed."""

import math
import random
from collections import abc

import numpy as np
import torch
from torch import Tensor

from modelyard_serving.engines.builtin.logprobs import score
from modelyard_serving.engines.interface import EngineOutput
from modelyard_serving.engines.sequence import Sequence
from modelyard_serving.errors import BadRequestError, nan_error
from modelyard_serving.models.pretrained import GREEDY_TEMPERATURE

# Sorting a whole vocabulary takes milliseconds, and top_p nearly always ends within this many.
LIKELY_CANDIDATES = 256

Draw = abc.Callable[[Tensor, abc.Sequence[Sequence]], list[int]]


def _has_logits_processors(sequence: Sequence) -> bool:
    sampling = sequence.request.sampling
    penalties = sampling.repetition_penalty != 1 or sampling.presence_penalty or sampling.frequency_penalty
    limits = sequence.num_output_tokens < sampling.min_tokens or sequence.request.matcher
    return bool(penalties or sampling.logit_bias or limits)


def processed_logits(logits: Tensor, sequence: Sequence) -> Tensor:
    sampling, logits = sequence.request.sampling, logits.to(torch.float32, copy=True)

    def ids(tokens: abc.Iterable[int]) -> Tensor:
        return torch.tensor(list(tokens), dtype=torch.long, device=logits.device)

    if (penalty := sampling.repetition_penalty) != 1:
        seen = ids(set(sequence.tokens))
        logits[seen] = torch.where(logits[seen] > 0, logits[seen] / penalty, logits[seen] * penalty)
    if sequence.num_output_tokens and (sampling.presence_penalty or sampling.frequency_penalty):
        said, counts = ids(sequence.tokens[-sequence.num_output_tokens :]).unique(return_counts=True)
        logits[said] -= sampling.presence_penalty + sampling.frequency_penalty * counts
    if sampling.logit_bias:
        logits[ids(sampling.logit_bias)] += logits.new_tensor(list(sampling.logit_bias.values()))
    if matcher := sequence.request.matcher:
        barred = np.frombuffer(matcher.allowed(), np.uint8, len(logits)) == 0
        logits.masked_fill_(torch.from_numpy(barred).to(logits.device), -torch.inf)
    if sequence.num_output_tokens < sampling.min_tokens:
        going_on = logits.index_fill(0, ids(sequence.request.stop_tokens), -torch.inf)
        # A grammar that is complete leaves nothing but the end.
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


def _uniform(sequence: Sequence) -> float:
    """A random number from the seed and the position alone, so batching cannot change a seeded reply."""
    seed = sequence.request.sampling.seed
    return (random if seed is None else random.Random(f"{seed} {sequence.num_output_tokens}")).random()


def _sample_row(logits: Tensor, sequence: Sequence) -> int:
    weights, tokens = candidates(logits, sequence)
    edges = weights.cumsum(0, dtype=torch.float64)
    index = min(int(torch.searchsorted(edges, edges[-1] * _uniform(sequence), right=True)), len(edges) - 1)
    return index if tokens is None else int(tokens[index])


def sample_rows(logits: Tensor, sequences: abc.Sequence[Sequence]) -> list[int]:
    """Samples row by row. For a CPU, where sorting the whole vocabulary is slow."""
    return [_sample_row(row, sequence) for row, sequence in zip(logits, sequences, strict=True)]


def sample_batched(logits: Tensor, sequences: abc.Sequence[Sequence]) -> list[int]:
    """Samples all rows at once. For a GPU, where synchronizing for each row is slow."""
    settings = [
        (one.temperature, one.top_k if one.top_k > 0 else math.inf, one.top_p, one.min_p)
        for one in (sequence.request.sampling for sequence in sequences)
    ]
    temperature, top_k, top_p, min_p = torch.tensor(settings, device=logits.device).t()[:, :, None]
    ordered, tokens = logits.float().sort(descending=True, stable=True)
    ranks = torch.arange(logits.shape[1], device=logits.device)
    weights = (ordered / temperature).masked_fill_(ranks >= top_k, -torch.inf).softmax(-1)
    beyond = (weights.cumsum(-1) - weights >= top_p) & (ranks > 0) & (top_p < 1)
    edges = weights.masked_fill_(beyond | (weights < min_p * weights[:, :1]), 0).cumsum(-1)
    draws = edges[:, -1:] * edges.new_tensor([[_uniform(sequence)] for sequence in sequences])
    chosen: list[int] = tokens.gather(1, (edges < draws).sum(-1, keepdim=True))[:, 0].tolist()
    return chosen


def _append(sequence: Sequence, token: int, logits: Tensor, row: int) -> EngineOutput:
    request = sequence.request
    if request.matcher:
        request.matcher.accept(token)
    if request.top_logprobs is None:
        return sequence.append(token)
    return sequence.append(token, score(logits[row : row + 1], [token], request.top_logprobs)[0])


def sample(
    logits: Tensor, sequences: abc.Sequence[Sequence], draw: Draw = sample_rows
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
    peaks, likeliest = logits.max(-1)
    errors |= {at: nan_error() for at, finite in enumerate(peaks.isfinite().tolist()) if not finite}
    tokens = likeliest.tolist()
    temperatures = (sequence.request.sampling.temperature for sequence in sequences)
    if drawn := [at for at, one in enumerate(temperatures) if one >= GREEDY_TEMPERATURE and at not in errors]:
        for at, token in zip(drawn, draw(logits[drawn], [sequences[at] for at in drawn]), strict=True):
            tokens[at] = token
    return [errors.get(at) or _append(sequence, tokens[at], raw, at) for at, sequence in enumerate(sequences)]
