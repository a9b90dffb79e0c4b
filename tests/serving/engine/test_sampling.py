from collections import Counter

import pytest
import torch
from transformers import (
    MinPLogitsWarper,
    RepetitionPenaltyLogitsProcessor,
    TemperatureLogitsWarper,
    TopKLogitsWarper,
    TopPLogitsWarper,
)

from modelyard.wire.sampling import Sampling
from modelyard_serving.engines.builtin.sampler import (
    candidates,
    processed_logits,
    sample,
)
from modelyard_serving.engines.interface import EngineOutput, EngineRequest
from modelyard_serving.engines.sequence import Sequence

PROMPT = [1, 2, 3]


def sequence(**sampling):
    return Sequence(EngineRequest(PROMPT, 10_000, Sampling(**sampling), frozenset()))


@pytest.mark.parametrize("spread", [0.5, 4])
@pytest.mark.parametrize(
    ("top_k", "top_p", "min_p"), [(0, 1, 0), (50, 0.9, 0), (0, 0.9, 0), (0, 1, 0.1), (7, 0.5, 0.3)]
)
def test_the_distribution_is_that_of_transformers(spread, top_k, top_p, min_p):
    logits = spread * torch.randn(2000, generator=torch.Generator().manual_seed(0))
    expected = logits[None]
    for step in [
        RepetitionPenaltyLogitsProcessor(1.3),
        TemperatureLogitsWarper(0.7),
        TopKLogitsWarper(top_k or len(logits)),
        TopPLogitsWarper(top_p),
        MinPLogitsWarper(min_p),
    ]:
        expected = step(torch.tensor([PROMPT]), expected)

    one = sequence(temperature=0.7, top_k=top_k, top_p=top_p, min_p=min_p, repetition_penalty=1.3)
    weights, tokens = candidates(processed_logits(logits, one), one)
    dense = weights if tokens is None else torch.zeros_like(logits).scatter(0, tokens, weights)
    torch.testing.assert_close(dense / dense.sum(), expected[0].softmax(0), atol=1e-6, rtol=1e-4)


def test_draws_follow_the_distribution():
    one, shares = sequence(seed=0), torch.tensor([[0.6, 0.3, 0.1, 0.0]])
    counts = Counter(sample(shares.log(), [one])[0].token for _ in range(3000))
    assert [counts[token] / 3000 for token in range(4)] == pytest.approx(shares[0].tolist(), abs=0.03)
    assert 3 not in counts


def test_presence_and_frequency_count_the_reply_alone():
    one = sequence(presence_penalty=0.5, frequency_penalty=0.25)
    for token in (0, 0, 4):
        one.append(token)
    assert processed_logits(torch.zeros(5), one).tolist() == [-1.0, 0, 0, 0, -0.75]


def test_a_row_that_is_not_a_number_fails_alone():
    logits = torch.tensor([[0.0, 1.0], [torch.nan, 1.0], [torch.inf, 0.0]])
    results = sample(logits, [sequence(temperature=0), sequence(), sequence()])
    assert [isinstance(result, EngineOutput) for result in results] == [True, False, False]
