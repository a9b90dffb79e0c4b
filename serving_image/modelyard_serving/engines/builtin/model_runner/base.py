"""The model runner turns the scheduler's chunks into logits. A subclass for each device fills in the rest."""

from abc import ABC, abstractmethod
from collections import abc
from typing import ClassVar

import torch
from torch import Tensor

from modelyard._internal.launch import ServingSpec
from modelyard._internal.sizing import SEQUENCES_WITH_STATE, window_cache_tokens
from modelyard.resources.settings import Device
from modelyard_serving.engines.builtin.attention.backend import AttentionBackend, AttentionSpec
from modelyard_serving.engines.builtin.attention.metadata import Batch
from modelyard_serving.engines.builtin.block_pool import BLOCK_SIZE, blocks_for
from modelyard_serving.engines.builtin.compilation.compiled_forward import CompiledForward
from modelyard_serving.engines.builtin.kv_cache import KVCache
from modelyard_serving.engines.builtin.kv_cache_manager import SlidingWindow
from modelyard_serving.engines.builtin.model_runner.state_cache import StateCache
from modelyard_serving.engines.builtin.model_runner.transformers_model import last_hidden_states, run_model
from modelyard_serving.engines.builtin.postprocess import ModelRunnerOutput
from modelyard_serving.engines.builtin.scheduler import Chunk
from modelyard_serving.engines.builtin.vision.batch_inputs import image_inputs, needs_image_inputs
from modelyard_serving.engines.builtin.weights.loading import DeviceKernels, Weights
from modelyard_serving.engines.sequence import Sequence


def needs_extras(chunks: list[Chunk]) -> bool:
    """Images, LoRA and hidden states rule out the compiled model, which maps only tokens to logits."""
    requests = ((chunk.sequence.request, chunk) for chunk in chunks)
    return needs_image_inputs(chunks) or any(
        one.adapter or (one.wants_hidden_state and chunk.is_last) for one, chunk in requests
    )


def window_of(specs: list[AttentionSpec]) -> int:
    """The longest window of the layers that free their old blocks, or 0."""
    return max((spec.window or 0 for spec in specs if spec.frees_blocks), default=0)


class ModelRunner(ABC):
    attention_backend: type[AttentionBackend]
    # The most tokens in a step, and so the longest that a prefill delays the running decodes.
    max_num_batched_tokens: ClassVar[int]
    max_num_seqs: int
    # Up to this many tokens, a step takes about as long as reading the weights does.
    memory_bound_rows: ClassVar[int]
    device_kind: ClassVar[Device]
    kernels: ClassVar[DeviceKernels]

    kv_cache: KVCache

    def __init__(self, weights: Weights) -> None:
        self.weights, self.model, self.device = weights, weights.model, weights.model.device
        self.compiled, self.state_cache = CompiledForward(), StateCache(weights.model)
        if self.state_cache.layers:
            self.max_num_seqs = SEQUENCES_WITH_STATE[self.device_kind]

    @abstractmethod
    def kv_cache_tokens(self, specs: list[AttentionSpec], spec: ServingSpec) -> int:
        """How many tokens the KV cache is to hold."""

    @abstractmethod
    def zeros(self, count: int, device: torch.device | None) -> Tensor:
        """Allocates memory for the KV cache. `device` is None for the model's first device."""

    @abstractmethod
    def prepare_batch(self, chunks: list[Chunk]) -> tuple[Batch, list[Chunk]]:
        """Returns the batch, and the chunks in the batch's order."""

    @abstractmethod
    def choose(self, logits: Tensor, sequences: abc.Sequence[Sequence]) -> list[int | None]:
        """Picks a token from each row. None is for a row that has a NaN."""

    @abstractmethod
    def compile(self, spec: ServingSpec) -> None:
        """Starts what `compile: true` means on this device. The result goes to `compiled`."""

    def compiles_by_default(self, spec: ServingSpec) -> bool:
        return False

    def speculates_by_default(self) -> bool:
        """Whether a step that verifies a few draft tokens costs next to nothing more."""
        return False

    def is_device_fault(self, error: Exception) -> bool:
        """Whether the device is at fault, and not the model's code."""
        return False

    def allocate_kv_cache(self, specs: list[AttentionSpec], num_blocks: int) -> None:
        window = None
        if size := window_of(specs):
            window = SlidingWindow(
                size, blocks_for(window_cache_tokens(size, num_blocks * BLOCK_SIZE, self.device_kind))
            )
        self.kv_cache = KVCache(specs, num_blocks, window, self.attention_backend, self.zeros)

    def forward_eager(self, batch: Batch, **inputs: object) -> Tensor:
        layers = self.kv_cache.layers
        return run_model(
            self.model,
            batch.tokens,
            batch.positions,
            batch.logits_indices,
            lambda number, *tensors: layers[number].attend(batch.on(layers[number].spec.device), *tensors),
            **inputs,
        )

    def run(self, chunks: list[Chunk]) -> ModelRunnerOutput:
        if needs_extras(chunks):
            return self._run_with_extras(chunks)
        if output := self.compiled.run(chunks):
            return output
        batch, ordered = self.prepare_batch(chunks)
        with self.state_cache.running(ordered):
            return ModelRunnerOutput(ordered, self.forward_eager(batch))

    def _run_with_extras(self, chunks: list[Chunk]) -> ModelRunnerOutput:
        batch, ordered = self.prepare_batch(chunks)
        names = [chunk.sequence.request.adapter for chunk in ordered for _ in range(chunk.start, chunk.end)]
        names += names[-1:] * (batch.tokens.shape[1] - len(names))
        lora = self.weights.adapters.for_each(names, batch.logits_indices)
        with lora, self.state_cache.running(ordered), last_hidden_states(self.model) as states:
            logits = self.forward_eager(batch, **image_inputs(self.model, batch, ordered))
        wants_states = any(chunk.sequence.request.wants_hidden_state for chunk in chunks)
        return ModelRunnerOutput(ordered, logits, states[-1][batch.logits_indices] if wants_states else None)
