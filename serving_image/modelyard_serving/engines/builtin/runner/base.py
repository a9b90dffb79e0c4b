"""The model runner turns the scheduler's chunks into logits. Each device has its own subclass."""

from abc import ABC, abstractmethod
from collections import abc
from typing import ClassVar

import torch
from torch import Tensor

from modelyard.resources.settings import Device
from modelyard_common.launch import ServingSpec
from modelyard_common.sizing import CACHED_STATES, SEQUENCES_WITH_STATE, window_cache_tokens
from modelyard_serving.engines.builtin.attention.backend import AttentionBackend, AttentionSpec
from modelyard_serving.engines.builtin.kv_cache.block_pool import BLOCK_SIZE, blocks_for
from modelyard_serving.engines.builtin.kv_cache.manager import SlidingWindow
from modelyard_serving.engines.builtin.kv_cache.tensors import KVCache
from modelyard_serving.engines.builtin.models.device_kernels import DeviceKernels
from modelyard_serving.engines.builtin.models.interface import Model
from modelyard_serving.engines.builtin.postprocess import ModelRunnerOutput
from modelyard_serving.engines.builtin.scheduler import Chunk
from modelyard_serving.engines.sequence import Sequence


def window_of(specs: list[AttentionSpec]) -> int:
    """The longest window of the layers that free their old blocks, or 0."""
    return max((spec.window or 0 for spec in specs if spec.frees_blocks), default=0)


class ModelRunner(ABC):
    attention_backend: type[AttentionBackend]
    # The most tokens in a step, and so the longest that a prefill delays the running decodes.
    max_num_batched_tokens: ClassVar[int]
    max_num_seqs: int
    # Up to this many tokens, a step is memory-bound: it takes about as long as reading the weights.
    memory_bound_rows: ClassVar[int]
    device_kind: ClassVar[Device]
    kernels: ClassVar[DeviceKernels]

    kv_cache: KVCache

    def __init__(self, model: Model) -> None:
        self.model, self.device, self.state_bytes = model, model.device, 0
        self.cache_memory: list[Tensor] = []
        # The value of `compile` in /info.
        self.compile_state = "off"
        self.cached_states = CACHED_STATES[self.device_kind] if model.has_state else 0
        if model.has_state:
            self.max_num_seqs = SEQUENCES_WITH_STATE[self.device_kind]

    def run(self, chunks: list[Chunk]) -> ModelRunnerOutput:
        """One step's forward pass."""
        batch, chunks = self.attention_backend.prepare_batch(chunks, self.device)
        adapters: list[str | None] = []
        if any(chunk.sequence.request.adapter for chunk in chunks):
            adapters = [
                chunk.sequence.request.adapter for chunk in chunks for _ in range(chunk.start, chunk.end)
            ]
            # The batch may be padded.
            adapters += adapters[-1:] * (batch.tokens.shape[1] - len(adapters))
        with self.model.adapters.for_each(adapters, batch.logits_indices):
            return self.model.forward(batch, self.kv_cache.layers, chunks)

    @abstractmethod
    def kv_cache_tokens(self, specs: list[AttentionSpec], spec: ServingSpec) -> int:
        """How many tokens the KV cache should hold."""

    @abstractmethod
    def zeros(self, count: int, device: torch.device, dtype: torch.dtype) -> Tensor:
        """Allocates memory for the KV cache, or for the layers' state."""

    @abstractmethod
    def release_cache(self, *, is_in_use: bool) -> bool:
        """Frees `cache_memory` for standby. Returns whether `restore_cache` will bring its content back."""

    @abstractmethod
    def restore_cache(self) -> None: ...

    def after_probe(self) -> None:  # noqa: B027
        """Does what would have made the wake slower."""

    @abstractmethod
    def choose(self, logits: Tensor, sequences: abc.Sequence[Sequence]) -> list[int | None]:
        """Picks a token from each row of logits, or None for a row that has a NaN."""

    @abstractmethod
    def compile(self, spec: ServingSpec) -> None:
        """Does what `config.compile` means on this device, and sets `compile_state`."""

    def speculates_by_default(self) -> bool:
        """Whether to speculate unasked, because verifying a few draft tokens costs almost nothing."""
        return False

    def is_device_fault(self, error: Exception) -> bool:
        """Whether the error comes from the device, and not from the model's code."""
        return False

    def allocate_kv_cache(self, specs: list[AttentionSpec], num_blocks: int) -> None:
        window = None
        if size := window_of(specs):
            window = SlidingWindow(
                size, blocks_for(window_cache_tokens(size, num_blocks * BLOCK_SIZE, self.device_kind))
            )
        self.cache_memory = []
        self.kv_cache = KVCache(specs, num_blocks, window, self.attention_backend, self._allocate)
        # One extra slot, which stays zeros.
        self.state_bytes = self.model.allocate_state(
            1 + self.max_num_seqs + self.cached_states, self._allocate
        )

    def _allocate(self, count: int, device: torch.device | None, dtype: torch.dtype | None = None) -> Tensor:
        self.cache_memory.append(self.zeros(count, device or self.device, dtype or self.model.dtype))
        return self.cache_memory[-1]
