"""What a model runner needs of a model."""

from abc import ABC, abstractmethod

import torch
from transformers import GenerationConfig, PreTrainedConfig

from modelyard_serving.engines.builtin.attention.backend import AttentionBackend
from modelyard_serving.engines.builtin.attention.metadata import Batch
from modelyard_serving.engines.builtin.postprocess import ModelRunnerOutput
from modelyard_serving.engines.builtin.scheduler import Chunk
from modelyard_serving.engines.lora.layers import LoraLayers


class NotBatchableError(Exception):
    """The model mixes tokens in some way other than plain causal attention."""


def wants_hidden_states(chunks: list[Chunk]) -> bool:
    return any(chunk.sequence.request.wants_hidden_state for chunk in chunks)


class Model(ABC):
    # The language model's, if the model also reads images.
    config: PreTrainedConfig
    generation_config: GenerationConfig | None
    device: torch.device
    dtype: torch.dtype
    adapters: LoraLayers
    # Whether it has layers that keep a state and no keys, as hybrid models do.
    has_state = False

    @abstractmethod
    def forward(
        self, batch: Batch, attention: list[AttentionBackend], chunks: list[Chunk]
    ) -> ModelRunnerOutput:
        """`attention` has a back end for each attention layer, and `chunks` are in the batch's order."""

    def allocate_state(self, sequences: int) -> int:
        """Makes room for the state of that many sequences, and returns its bytes."""
        return 0
