"""Every attention back end, against the plain formula in float64."""

from dataclasses import replace

import pytest
import torch

from modelyard_serving.engines.builtin.attention import grouping, tables
from modelyard_serving.engines.builtin.attention.backend import AttentionSpec
from modelyard_serving.engines.builtin.attention.cpu import CpuAttention
from modelyard_serving.engines.builtin.attention.cuda import CudaAttention
from modelyard_serving.engines.builtin.attention.torch_ops import TorchAttention
from modelyard_serving.engines.builtin.scheduler import Scheduler
from tests.support.engines import sequence
from tests.support.gpus import DEVICE

CPU = torch.device("cpu")
BACKENDS = {"torch": TorchAttention, "triton": CudaAttention, "kernel": CpuAttention}
SIZES = {"query_heads": 6, "kv_heads": 2, "key_size": 24, "value_size": 16, "scale": 0.3}
SETTINGS = [{}, {"window": 20}, {"softcap": 2.0}, {"sinks": torch.arange(6.0) / 2}]
PROMPTS = [[1] * 200 + [2], [1] * 200 + [3] * 20, [4] * 50, [5] * 3]


def formula(heads, queries, keys, values):
    """For the last query alone."""
    first = max(0, len(keys) - (heads.window or len(keys)))
    keys, values = (one[first:].double().repeat_interleave(3, 1) for one in (keys, values))
    scores = torch.einsum("hd,thd->ht", queries[-1].double(), keys) * heads.scale
    weights = (torch.tanh(scores / heads.softcap) * heads.softcap if heads.softcap else scores).exp()
    total = weights.sum(1) + (0 if heads.sinks is None else heads.sinks.exp())
    return torch.einsum("ht,thd->hd", weights / total[:, None], values)


@pytest.mark.parametrize("way", ["torch", "kernel", pytest.param("triton", marks=pytest.mark.cuda)])
@pytest.mark.parametrize("settings", SETTINGS, ids=lambda settings: "".join(settings))
@pytest.mark.parametrize(("dtype", "tolerance"), [(torch.float32, 1e-5), (torch.bfloat16, 4e-2)])
def test_it_agrees_with_the_formula(way, settings, dtype, tolerance):
    heads, device = AttentionSpec(**SIZES, **settings), DEVICE if way == "triton" else CPU
    moved = replace(heads, sinks=None if heads.sinks is None else heads.sinks.to(device))
    layer = BACKENDS[way](moved, torch.zeros(65 * 16 * heads.values_per_token, dtype=dtype, device=device))
    assert layer.has_kernel == (way == "kernel")
    torch.manual_seed(0)
    # By token and position, as in a model's first layer.
    planes = [torch.randn(6, 256, *shape).to(dtype) for shape in [(6, 24), (2, 24), (2, 16)]]
    scheduler = Scheduler(64, max_num_batched_tokens=150, max_num_seqs=4)
    for prompt in PROMPTS:
        scheduler.add(sequence(prompt, 99))

    for _ in range(6):
        chunks = scheduler.schedule()
        batch, ordered = (grouping if way == "torch" else tables).prepare_batch(chunks, device)
        result = layer.attend(
            batch, *(table.to(device)[batch.tokens[0], batch.positions[0]] for table in planes)
        ).cpu()
        for chunk, row in zip((one for one in ordered if one.is_last), batch.logits_indices, strict=False):
            tokens = chunk.sequence.tokens
            expected = formula(heads, *(table[tokens, range(len(tokens))] for table in planes))
            torch.testing.assert_close(result[row].double(), expected, atol=tolerance, rtol=tolerance)
            tokens.append(0)
    assert [(group.size, group.rows) for group in batch.groups] == (
        [(2, 1), (2, 2)] if way == "torch" else []
    )
