"""Makes the batching engine for a model, if the model gives the same results that way."""

import torch
from torch import Tensor
from transformers import PreTrainedModel

from modelyard.errors import ModelError
from modelyard.quantities import GIB
from modelyard.resources.reasons import Reason
from modelyard.resources.settings import Config
from modelyard.sizing import cache_tokens
from modelyard.wire.sampling import Sampling
from modelyard_serving.engine.adapters.applying import Adapters
from modelyard_serving.engine.batching.attention import Heads
from modelyard_serving.engine.batching.blocks import blocks_for
from modelyard_serving.engine.batching.cache import Cache
from modelyard_serving.engine.batching.layout import lay_out
from modelyard_serving.engine.batching.scheduler import Chunk
from modelyard_serving.engine.batching.stepper import BatchingStepper
from modelyard_serving.engine.batching.stock_model import (
    NotBatchableError,
    set_text_attention,
    take_over_attention,
)
from modelyard_serving.engine.sequence import Sequence
from modelyard_serving.text.generation import Generation

PROBE = list(range(40, 48))
# Rounding in 16 bits moves logits by a few hundredths of their spread. A lost context moves them far more.
TOLERANCE = 0.15
# Kept free on a GPU, for activations and graphs.
GPU_RESERVE = 1.5 * GIB


def agree(actual: Tensor, expected: Tensor) -> bool:
    actual, expected = (one.float() - one.float().mean(-1, keepdim=True) for one in (actual, expected))
    return bool((actual - expected).norm() <= TOLERANCE * expected.norm())


def _room_on(card: torch.device | None, layers: list[Heads], dtype: torch.dtype) -> int:
    free, _ = torch.cuda.mem_get_info(card)
    token_bytes = sum(heads.values_per_token for heads in layers if heads.card == card) * dtype.itemsize
    return int(max(0, min(0.9 * free, free - GPU_RESERVE)) // token_bytes)


def _cache_tokens(model: PreTrainedModel, layers: list[Heads], config: Config) -> int:
    if model.device.type == "cpu" or config.cache_tokens:
        return cache_tokens(config, "cpu")
    torch.cuda.empty_cache()
    tokens = min(_room_on(card, layers, model.dtype) for card in {heads.card for heads in layers})
    if tokens < config.max_total_tokens:
        message = f"The GPU has room to cache only {tokens} tokens. {Reason.GPU_OUT_OF_MEMORY.meaning}"
        raise ModelError(Reason.GPU_OUT_OF_MEMORY, message)
    return min(tokens, 256 * config.max_total_tokens)


def _probe(stepper: BatchingStepper) -> Tensor:
    """Reads PROBE in two steps, with another sequence before it in each."""
    other, probed = (
        Sequence(Generation(tokens, 1, Sampling(), frozenset())) for tokens in (PROBE[::-1], PROBE)
    )
    other.blocks, probed.blocks = [1], [2]
    for start, end in [(0, 7), (7, 8)]:
        batch, ordered = lay_out([Chunk(other, start, end), Chunk(probed, start, end)], stepper.device)
        logits = stepper.run_eagerly(batch)
    return logits[[chunk.sequence for chunk in ordered].index(probed)]


def batching_stepper(model: PreTrainedModel, adapters: Adapters, config: Config) -> BatchingStepper:
    """Raises NotBatchableError, and leaves the model as it was, if it cannot be batched."""
    original = model.config.get_text_config()._attn_implementation
    expected = model(torch.tensor([PROBE], device=model.device), use_cache=False).logits[0, -1]
    try:
        layers = take_over_attention(model, config.max_total_tokens)
        if not agree(
            _probe(BatchingStepper(model, adapters, Cache(layers, 2, model.dtype, model.device))), expected
        ):
            raise NotBatchableError("it gives other results in a batch")
    except Exception as error:
        set_text_attention(model, original)
        if isinstance(error, NotBatchableError):
            raise
        raise NotBatchableError(f"a batch raises {error!r}") from error
    blocks = blocks_for(_cache_tokens(model, layers, config))
    return BatchingStepper(model, adapters, Cache(layers, blocks, model.dtype, model.device))
