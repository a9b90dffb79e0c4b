"""The model runner for CPUs."""

import contextlib
import mmap
from collections import abc

import torch
from torch import Tensor

from modelyard._internal.launch import ServingSpec
from modelyard._internal.sizing import BATCHED_TOKENS, cache_tokens
from modelyard_serving.engines.builtin.attention.backend import AttentionSpec
from modelyard_serving.engines.builtin.attention.cpu import CpuAttention
from modelyard_serving.engines.builtin.attention.grouping import prepare_batch
from modelyard_serving.engines.builtin.attention.metadata import Batch
from modelyard_serving.engines.builtin.compilation.inductor import compile_in_background
from modelyard_serving.engines.builtin.model_runner.base import ModelRunner
from modelyard_serving.engines.builtin.sampler import choose_by_rows
from modelyard_serving.engines.builtin.scheduler import Chunk
from modelyard_serving.engines.builtin.weights.loading import DeviceKernels
from modelyard_serving.engines.sequence import Sequence
from modelyard_serving.kernels import linear


class CpuModelRunner(ModelRunner):
    attention_backend = CpuAttention
    max_num_batched_tokens = BATCHED_TOKENS["cpu"]
    max_num_seqs = 64
    device_kind = "cpu"
    kernels = DeviceKernels({"int8": linear.int8, "int4": linear.int4})

    def prepare_batch(self, chunks: list[Chunk]) -> tuple[Batch, list[Chunk]]:
        return prepare_batch(chunks, CpuAttention, self.device)

    def kv_cache_tokens(self, specs: list[AttentionSpec], spec: ServingSpec) -> int:
        return cache_tokens(spec.config, "cpu")

    def zeros(self, count: int, device: torch.device | None) -> Tensor:
        # Mapped zeros cost no time at the start, and huge pages make scattered reads faster.
        mapping = mmap.mmap(-1, count * self.model.dtype.itemsize, mmap.MAP_PRIVATE)
        with contextlib.suppress(AttributeError, OSError):
            mapping.madvise(mmap.MADV_HUGEPAGE)
        return torch.frombuffer(mapping, dtype=self.model.dtype)

    def choose(self, logits: Tensor, sequences: abc.Sequence[Sequence]) -> list[int | None]:
        return choose_by_rows(logits, sequences)

    def compile(self, spec: ServingSpec) -> None:
        if any(layer.spec.keys_are_values for layer in self.kv_cache.layers):
            self.compiled.fail("latent attention is not compiled on a CPU")
        else:
            compile_in_background(self, spec)
