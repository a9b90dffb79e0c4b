"""Each Triton kernel but attention, against torch or transformers."""

import math

import pytest
import torch
from transformers.models.llama.modeling_llama import apply_rotary_pos_emb

from modelyard_serving.kernels.gpu import elementwise, sampling
from tests.support.gpus import DEVICE
from tests.support.sampling import SETTINGS, drawn_by_transformers


def random(*shape):
    return torch.randn(shape, generator=torch.Generator().manual_seed(sum(shape))).to(DEVICE)


def test_the_fused_layers_read_columns_of_a_merged_matmul():
    merged = random(1, 5, 3 * 24 + 2 * 24 + 7)
    queries, keys = (one.unflatten(2, (-1, 24)) for one in merged.split([72, 48, 7], 2)[:2])
    weight, angles = random(24), random(1, 5, 24)
    expected = torch.nn.functional.rms_norm(keys, (24,), weight, 0.1)
    torch.testing.assert_close(elementwise.rms_norm(keys, weight, 0.1), expected)
    inputs = queries, keys, angles.cos(), angles.sin()
    expected = [one[0] for one in apply_rotary_pos_emb(*inputs, unsqueeze_dim=2)]
    torch.testing.assert_close(list(elementwise.rope(*(one[0] for one in inputs))), expected)
    gates, values = random(1, 3, 4200).chunk(2, -1)
    torch.testing.assert_close(elementwise.swiglu(gates, values), torch.nn.functional.silu(gates) * values)


@pytest.mark.parametrize("spread", [0.5, 4])
@pytest.mark.parametrize(("top_k", "top_p", "min_p"), SETTINGS)
def test_a_draw_falls_where_it_does_in_transformers_distribution(spread, top_k, top_p, min_p):
    logits, settings, expected = drawn_by_transformers(spread, top_k, top_p, min_p)
    assert sampling.choose(logits.to(DEVICE), settings.to(DEVICE)).tolist() == expected


@pytest.mark.parametrize("temperature", [0, 1e-4])
def test_greedy_takes_the_first_peak_and_a_row_that_is_no_number_gets_no_token(temperature):
    logits = random(5, 4500).bfloat16()
    logits[0, [4400, 90]], logits[1, 4499] = 9, 9
    logits[2, 4200], logits[3, 1], logits[4] = torch.nan, torch.inf, -torch.inf
    settings = torch.tensor([[temperature, 0, 0.9, -math.inf, 0.2]] * 5, device=DEVICE)
    assert sampling.choose(logits, settings).tolist() == [90, 4499, *[sampling.NO_TOKEN] * 3]
