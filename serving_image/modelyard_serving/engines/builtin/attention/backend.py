"""The interface of an attention back end. A kernel for a device is one subclass."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import torch
from torch import Tensor

from modelyard_serving.engines.builtin.attention.metadata import Batch
from modelyard_serving.engines.builtin.scheduler import Chunk


@dataclass(frozen=True)
class AttentionSpec:
    """The sizes and settings of one layer's attention."""

    query_heads: int
    kv_heads: int
    key_size: int
    value_size: int
    scale: float
    window: int | None = None
    softcap: float | None = None
    sinks: Tensor | None = None
    # Set only if a layer split puts the layer on another GPU than the first.
    device: torch.device | None = None
    # Whether the layer uses the sliding window's block tables.
    frees_blocks: bool = False
    # True for multi-head latent attention, in which one vector is both the key and the value.
    keys_are_values: bool = False

    @property
    def values_per_token(self) -> int:
        return self.kv_heads * (self.key_size + (0 if self.keys_are_values else self.value_size))


class AttentionBackend(ABC):
    """One layer's attention. `memory` is the layer's share of the KV cache, to lay out as it likes.

    Queries, keys, values and results are shaped (tokens, heads, head size).
    """

    has_kernel = False

    def __init__(self, spec: AttentionSpec, memory: Tensor) -> None:
        self.spec, self.memory = spec, memory

    @staticmethod
    @abstractmethod
    def prepare_batch(chunks: list[Chunk], device: torch.device) -> tuple[Batch, list[Chunk]]:
        """Returns the batch, and the chunks in the batch's order."""

    @abstractmethod
    def attend(self, batch: Batch, queries: Tensor, keys: Tensor, values: Tensor) -> Tensor:
        """Writes the step's keys and values to the KV cache, then computes attention."""
