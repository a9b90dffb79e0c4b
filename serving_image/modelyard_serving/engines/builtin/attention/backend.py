"""The interface of an attention back end. A kernel for a device is one subclass."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

import torch
from torch import Tensor

from modelyard_serving.engines.builtin.attention.metadata import AttentionGroup, Batch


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
    # In multi-head latent attention, one vector is both the key and the value.
    keys_are_values: bool = False

    @property
    def values_per_token(self) -> int:
        return self.kv_heads * (self.key_size + (0 if self.keys_are_values else self.value_size))


class AttentionBackend(ABC):
    """One layer's attention. `memory` is the layer's share of the KV cache, to lay out as it likes.

    Queries, keys, values and results are shaped (tokens, heads, head size).
    """

    # A prefill is cut into tiles of this many queries, so that early tiles skip the later keys.
    tile_tokens: ClassVar[int]
    # The most cached tokens that one group of decodes reads.
    gather_tokens: ClassVar[int]
    has_kernel = False

    def __init__(self, spec: AttentionSpec, memory: Tensor) -> None:
        self.spec, self.memory = spec, memory

    @abstractmethod
    def store(self, slots: Tensor, keys: Tensor, values: Tensor) -> None: ...

    @abstractmethod
    def copy(self, sources: Tensor, slots: Tensor) -> None: ...

    @abstractmethod
    def prefill(self, group: AttentionGroup, queries: Tensor) -> Tensor:
        """Attention for many queries that read one block table."""

    @abstractmethod
    def decode(self, group: AttentionGroup, queries: Tensor) -> Tensor:
        """Attention for queries that each have their own block table."""

    def attend(self, batch: Batch, queries: Tensor, keys: Tensor, values: Tensor) -> Tensor:
        """Writes the step's keys and values to the KV cache, then computes attention group by group."""
        batch = (self.spec.frees_blocks and batch.in_window) or batch
        self.store(batch.slot_mapping, keys, values)
        if batch.copies is not None:
            self.copy(*batch.copies)
        total = queries.shape[0]
        if batch.groups[0].size == total:
            return self._attend_group(batch.groups[0], queries)
        result = queries.new_zeros(total, self.spec.query_heads, self.spec.value_size)
        start = 0
        for group in batch.groups:
            rows = slice(start, start := start + group.size)
            result[rows] = self._attend_group(group, queries[rows])
        return result

    def _attend_group(self, group: AttentionGroup, queries: Tensor) -> Tensor:
        attend = self.decode if group.rows == group.size else self.prefill
        return attend(group, queries).reshape(group.size, self.spec.query_heads, self.spec.value_size)
