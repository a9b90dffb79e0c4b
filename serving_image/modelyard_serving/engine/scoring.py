"""Log probabilities, as the model gives them: before any penalty, guide or temperature."""

import math
from collections.abc import Sequence

from torch import Tensor

from modelyard_serving.text.generation import Score

# OpenAI's figure for a token that cannot occur. JSON has no infinity.
IMPOSSIBLE = -9999.0
ROWS_AT_ONCE = 32


def score(logits: Tensor, tokens: Sequence[int], alternatives: int) -> list[Score]:
    """A score for each row's token."""
    scores: list[Score] = []
    for rows in logits.split(ROWS_AT_ONCE):
        own = tokens[len(scores) : len(scores) + len(rows)]
        logprobs = rows.float().log_softmax(-1).clamp_(min=IMPOSSIBLE)
        best = logprobs.topk(min(alternatives, logprobs.shape[1]))
        chosen = logprobs[range(len(own)), own].tolist()
        others = (
            list(zip(*row, strict=True))
            for row in zip(best.indices.tolist(), best.values.tolist(), strict=True)
        )
        scores += map(Score, own, chosen, others)
    return scores


def are_numbers(scores: Sequence[Score]) -> bool:
    return not any(math.isnan(one.logprob) for one in scores)
