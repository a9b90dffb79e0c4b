"""Chooses each sequence's next token, by its own settings and seed."""

import math
import random
from collections import abc

import numpy as np
import torch
from torch import Tensor

from modelyard_serving.engine.scoring import score
from modelyard_serving.engine.sequence import Sequence
from modelyard_serving.errors import BadRequestError, RequestError
from modelyard_serving.text.generation import Step

# Below this, dividing by the temperature overflows, and the result is the likeliest token anyway.
GREEDY_TEMPERATURE = 1e-5
# Sorting a whole vocabulary takes milliseconds, and top_p nearly always ends within this many.
LIKELY_CANDIDATES = 256


def not_a_number() -> RequestError:
    return RequestError(
        "The model's output is not a number. It may overflow in this dtype; try bfloat16 or float32."
    )


def _is_adjusted(sequence: Sequence) -> bool:
    sampling = sequence.generation.sampling
    penalties = sampling.repetition_penalty != 1 or sampling.presence_penalty or sampling.frequency_penalty
    limits = sequence.generated < sampling.min_tokens or sequence.generation.guide
    return bool(penalties or sampling.logit_bias or limits)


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
    if guide := sequence.generation.guide:
        barred = np.frombuffer(guide.allowed(), np.uint8, len(logits)) == 0
        logits.masked_fill_(torch.from_numpy(barred).to(logits.device), -torch.inf)
    if sequence.generated < sampling.min_tokens:
        going_on = logits.index_fill(0, ids(sequence.generation.stop_tokens), -torch.inf)
        # A grammar that is complete leaves nothing but the end.
        logits = logits if guide and going_on.max() == -torch.inf else going_on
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


def draw_one_by_one(logits: Tensor, sequences: abc.Sequence[Sequence]) -> list[int]:
    """For a CPU, where sorting is dear."""
    return [_draw(row, sequence) for row, sequence in zip(logits, sequences, strict=True)]


def draw_together(logits: Tensor, sequences: abc.Sequence[Sequence]) -> list[int]:
    """For a GPU, where waiting for each row's result is dear."""
    settings = [
        (one.temperature, one.top_k if one.top_k > 0 else math.inf, one.top_p, one.min_p)
        for one in (sequence.generation.sampling for sequence in sequences)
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


def _append(sequence: Sequence, token: int, logits: Tensor, row: int) -> Step:
    generation = sequence.generation
    if generation.guide:
        generation.guide.accept(token)
    if generation.alternatives is None:
        return sequence.append(token)
    return sequence.append(token, score(logits[row : row + 1], [token], generation.alternatives)[0])


def sample(logits: Tensor, sequences: abc.Sequence[Sequence]) -> list[Step | Exception]:
    """Appends a token to each sequence. A row that cannot be sampled fails its own sequence only."""
    raw = logits
    errors: dict[int, Exception] = {}
    if changed := [at for at, sequence in enumerate(sequences) if _is_adjusted(sequence)]:
        logits = raw.to(torch.float32, copy=True)
        for at in changed:
            try:
                logits[at] = adjusted(raw[at], sequences[at])
            except BadRequestError as error:
                errors[at] = error
    peaks, likeliest = logits.max(-1)
    errors |= {at: not_a_number() for at, finite in enumerate(peaks.isfinite().tolist()) if not finite}
    tokens = likeliest.tolist()
    temperatures = (sequence.generation.sampling.temperature for sequence in sequences)
    if drawn := [at for at, one in enumerate(temperatures) if one >= GREEDY_TEMPERATURE and at not in errors]:
        draw = draw_one_by_one if logits.is_cpu else draw_together
        for at, token in zip(drawn, draw(logits[drawn], [sequences[at] for at in drawn]), strict=True):
            tokens[at] = token
    return [errors.get(at) or _append(sequence, tokens[at], raw, at) for at, sequence in enumerate(sequences)]
