"""Chooses each sequence's next token, by its own settings and seed."""

import random
from collections import abc

import torch
from torch import Tensor

from modelyard_serving.engine.sequence import Sequence
from modelyard_serving.errors import RequestError
from modelyard_serving.text.generation import Step

# Below this, dividing by the temperature overflows, and the result is the likeliest token anyway.
GREEDY_TEMPERATURE = 1e-5
# Sorting a whole vocabulary takes milliseconds, and top_p nearly always ends within this many.
LIKELY_CANDIDATES = 256


def _is_adjusted(sequence: Sequence) -> bool:
    sampling = sequence.generation.sampling
    penalties = sampling.repetition_penalty != 1 or sampling.presence_penalty or sampling.frequency_penalty
    return bool(penalties or sampling.logit_bias or sequence.generated < sampling.min_tokens)


def adjusted(logits: Tensor, sequence: Sequence) -> Tensor:
    sampling, logits = sequence.generation.sampling, logits.to(torch.float32, copy=True)

    def ids(tokens: abc.Iterable[int]) -> Tensor:
        return torch.tensor(list(tokens), dtype=torch.long, device=logits.device)

    if (penalty := sampling.repetition_penalty) != 1:
        seen = ids(set(sequence.tokens))
        logits[seen] = torch.where(logits[seen] > 0, logits[seen] / penalty, logits[seen] * penalty)
    if sequence.generated and (sampling.presence_penalty or sampling.frequency_penalty):
        said, counts = ids(sequence.tokens[-sequence.generated :]).unique(return_counts=True)
        logits[said] -= sampling.presence_penalty + sampling.frequency_penalty * counts
    if sampling.logit_bias:
        logits[ids(sampling.logit_bias)] += logits.new_tensor(list(sampling.logit_bias.values()))
    if sequence.generated < sampling.min_tokens:
        logits[ids(sequence.generation.stop_tokens)] = -torch.inf
    return logits


def candidates(logits: Tensor, sequence: Sequence) -> tuple[Tensor, Tensor | None]:
    """The weights to draw by, and their tokens unless they are the whole vocabulary's in order."""
    sampling, tokens = sequence.generation.sampling, None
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
    """Depends on the seed and the position alone, so a batch or a pre-emption cannot change a reply."""
    seed = sequence.generation.sampling.seed
    return (random if seed is None else random.Random(f"{seed} {sequence.generated}")).random()


def _draw(logits: Tensor, sequence: Sequence) -> int:
    weights, tokens = candidates(logits, sequence)
    edges = weights.cumsum(0, dtype=torch.float64)
    index = min(int(torch.searchsorted(edges, edges[-1] * _uniform(sequence), right=True)), len(edges) - 1)
    return index if tokens is None else int(tokens[index])


def _choose(row: Tensor, likeliest: int, sequence: Sequence) -> int:
    greedy = sequence.generation.sampling.temperature < GREEDY_TEMPERATURE
    if _is_adjusted(sequence):
        row = adjusted(row, sequence)
        likeliest = int(row.argmax())
    return likeliest if greedy else _draw(row, sequence)


def sample(logits: Tensor, sequences: abc.Sequence[Sequence]) -> list[Step | Exception]:
    """Appends a token to each sequence. A row that cannot be sampled fails its own sequence only."""
    peaks, likeliest = logits.max(-1)
    overflow = "The model's output is not a number. It may overflow in this dtype; try bfloat16 or float32."
    return [
        sequence.append(_choose(row, token, sequence)) if finite else RequestError(overflow)
        for row, token, finite, sequence in zip(
            logits, likeliest.tolist(), peaks.isfinite().tolist(), sequences, strict=True
        )
    ]
