"""What a model runner needs of a model."""

from abc import ABC, abstractmethod
from collections.abc import Callable

import torch
from torch import Tensor
from transformers import GenerationConfig, PreTrainedConfig

from modelyard_serving.engines.builtin.attention.backend import AttentionBackend
from modelyard_serving.engines.builtin.attention.metadata import Batch
from modelyard_serving.engines.builtin.postprocess import ModelRunnerOutput
from modelyard_serving.engines.builtin.scheduler import Chunk
from modelyard_serving.engines.lora.layers import LoraLayers

# Allocates this many zeros.
Zeros = Callable[[int, torch.device, torch.dtype], Tensor]


class NotBatchableError(Exception):
    """The model mixes tokens in some way other than plain causal attention."""


def wants_hidden_states(chunks: list[Chunk]) -> bool:
    return any(chunk.sequence.request.wants_hidden_state for chunk in chunks)


class Model(ABC):
    # For a vision-language model, this is the language model's config.
    config: PreTrainedConfig
    generation_config: GenerationConfig | None
    device: torch.device
    dtype: torch.dtype
    adapters: LoraLayers
    # Whether the model has layers that keep a recurrent state and no keys, as hybrid models do.
    has_state = False

    @abstractmethod
    def forward(
        self, batch: Batch, attention: list[AttentionBackend], chunks: list[Chunk]
    ) -> ModelRunnerOutput:
        """Runs a step. `attention` has a back end per attention layer, and `chunks` are in batch order."""

    def allocate_state(self, slots: int, zeros: Zeros) -> int:
        """Allocates the recurrent state in this many slots, and returns its size in bytes."""
        return 0
