"""Computes logprobs from the raw logits: before any penalty, grammar or temperature."""

import math
from collections.abc import Sequence

from torch import Tensor

from modelyard_serving.engines.interface import TokenScore

# OpenAI's figure for a token that cannot occur. JSON has no infinity.
IMPOSSIBLE = -9999.0
ROWS_AT_ONCE = 32


def score(logits: Tensor, tokens: Sequence[int], top_logprobs: int) -> list[TokenScore]:
    """Returns the logprob of each row's token, and the row's top logprobs."""
    scores: list[TokenScore] = []
    for rows in logits.split(ROWS_AT_ONCE):
        own = tokens[len(scores) : len(scores) + len(rows)]
        logprobs = rows.float().log_softmax(-1).clamp_(min=IMPOSSIBLE)
        best = logprobs.topk(min(top_logprobs, logprobs.shape[1]))
        chosen = logprobs[range(len(own)), own].tolist()
        others = (
            list(zip(*row, strict=True))
            for row in zip(best.indices.tolist(), best.values.tolist(), strict=True)
        )
        scores += map(TokenScore, own, chosen, others)
    return scores


def are_numbers(scores: Sequence[TokenScore]) -> bool:
    return not any(math.isnan(one.logprob) for one in scores)
