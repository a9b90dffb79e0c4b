"""Switches a model to paged attention, after a check that it gives the same logits in a batch."""

from collections.abc import Iterable

import torch
from torch import Tensor

from modelyard._internal.launch import ServingSpec
from modelyard.wire.sampling import Sampling
from modelyard_serving.engines.builtin.attention.backend import AttentionSpec
from modelyard_serving.engines.builtin.block_pool import blocks_for
from modelyard_serving.engines.builtin.model_runner.base import ModelRunner
from modelyard_serving.engines.builtin.model_runner.transformers_model import (
    NotBatchableError,
    set_text_attention,
    take_over_attention,
)
from modelyard_serving.engines.builtin.scheduler import Chunk
from modelyard_serving.engines.interface import EngineRequest
from modelyard_serving.engines.sequence import Sequence

PROMPT = list(range(40, 48))
# Rounding in 16 bits moves logits by a few hundredths of their spread. A lost context moves them far more.
TOLERANCE = 0.15


def logits_agree(actual: Tensor, expected: Tensor) -> bool:
    actual, expected = (one.float() - one.float().mean(-1, keepdim=True) for one in (actual, expected))
    return bool((actual - expected).norm() <= TOLERANCE * expected.norm())


def _logits_in_a_batch(runner: ModelRunner) -> Tensor:
    """Runs PROMPT as a prefill and a decode, each time batched with another sequence."""
    other, checked = (
        Sequence(EngineRequest(tokens, 1, Sampling(), frozenset())) for tokens in (PROMPT[::-1], PROMPT)
    )
    for number, sequence in enumerate((other, checked)):
        sequence.block_table, sequence.window_block_table, sequence.state_slot = (
            [number + 1],
            [number + 1],
            number,
        )
    for start, end in [(0, 7), (7, 8)]:
        output = runner.run([Chunk(other, start, end), Chunk(checked, start, end)])
    return output.logits[[chunk.sequence for chunk in output.chunks].index(checked)]


def check_batching(runner: ModelRunner, spec: ServingSpec) -> list[AttentionSpec]:
    """Raises NotBatchableError, and then leaves the model as it was."""
    model, config = runner.model, spec.config
    original = model.config.get_text_config()._attn_implementation
    expected = model(torch.tensor([PROMPT], device=runner.device), use_cache=False).logits[0, -1]
    try:
        with runner.state_cache.learning_shapes():
            specs = take_over_attention(
                model, config.max_total_tokens, has_state=bool(runner.state_cache.layers)
            )
        if not (specs or runner.state_cache.layers):
            raise NotBatchableError("it has no attention")
        runner.allocate_kv_cache(specs, 2)
        runner.state_cache.allocate(2)
        if not logits_agree(_logits_in_a_batch(runner), expected):
            raise NotBatchableError("it gives other results in a batch")
    except Exception as error:
        if model.config.get_text_config()._attn_implementation != original:
            set_text_attention(model, original)
        if isinstance(error, NotBatchableError) or runner.is_device_fault(error):
            raise
        raise NotBatchableError(f"a batch raises {error!r}") from error
    return specs


def enable_batching(runner: ModelRunner, spec: ServingSpec, draft: Iterable[AttentionSpec] = ()) -> None:
    """Checks, and allocates the KV cache. It leaves room for as many tokens in a draft model's layers."""
    specs = check_batching(runner, spec)
    runner.state_cache.allocate(runner.max_num_seqs)
    runner.allocate_kv_cache(specs, blocks_for(runner.kv_cache_tokens([*specs, *draft], spec)))
