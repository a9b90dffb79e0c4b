"""Switches a model to paged attention, after a check that it gives the same logits in a batch."""

import torch
from torch import Tensor

from modelyard.wire.sampling import Sampling
from modelyard_serving.engines.builtin.attention.backend import AttentionSpec
from modelyard_serving.engines.builtin.models.interface import NotBatchableError
from modelyard_serving.engines.builtin.models.transformers.model import TransformersModel
from modelyard_serving.engines.builtin.runner.base import ModelRunner
from modelyard_serving.engines.builtin.scheduler import Chunk
from modelyard_serving.engines.interface import EngineRequest
from modelyard_serving.engines.sequence import Sequence

PROMPT = list(range(40, 48))
# Rounding in 16 bits moves logits by a few hundredths of their spread. A lost context moves them far more.
TOLERANCE = 0.15


def _logits_agree(actual: Tensor, expected: Tensor) -> bool:
    actual, expected = (one.float() - one.float().mean(-1, keepdim=True) for one in (actual, expected))
    return bool((actual - expected).norm() <= TOLERANCE * expected.norm())


def _logits_in_a_batch(runner: ModelRunner) -> Tensor:
    """Runs PROMPT as a prefill and a decode, both batched with another sequence, and returns the logits."""
    other, checked = (
        Sequence(EngineRequest(tokens, 1, Sampling(), frozenset())) for tokens in (PROMPT[::-1], PROMPT)
    )
    for number, sequence in enumerate((other, checked)):
        sequence.block_table, sequence.window_block_table, sequence.state_slot = (
            [number + 1],
            [number + 1],
            number + 1,
        )
    for start, end in [(0, 7), (7, 8)]:
        output = runner.run([Chunk(other, start, end), Chunk(checked, start, end)])
    return output.logits[[chunk.sequence for chunk in output.chunks].index(checked)]


def check_batching(runner: ModelRunner, max_total_tokens: int) -> list[AttentionSpec]:
    """Switches the model to paged attention, or switches it back and raises NotBatchableError."""
    model = runner.model
    assert isinstance(model, TransformersModel)
    expected = model.module(torch.tensor([PROMPT], device=model.device), use_cache=False).logits[0, -1]
    try:
        with model.states.learning_shapes():
            specs = model.attention.take_over(max_total_tokens, has_state=model.has_state)
        if not (specs or model.has_state):
            raise NotBatchableError("it has no attention")
        runner.allocate_kv_cache(specs, 2)
        if not _logits_agree(_logits_in_a_batch(runner), expected):
            raise NotBatchableError("it gives other results in a batch")
    except Exception as error:
        model.attention.switch(is_paged=False)
        if isinstance(error, NotBatchableError) or runner.is_device_fault(error):
            raise
        raise NotBatchableError(f"a batch raises {error!r}") from error
    return specs
