"""The model runner for CPUs."""

import contextlib
import mmap
from collections import abc

import torch
from torch import Tensor

from modelyard._internal.launch import ServingSpec
from modelyard._internal.sizing import BATCHED_TOKENS, cache_tokens
from modelyard.resources.settings import Config
from modelyard_serving.engines.builtin.attention.backend import AttentionSpec
from modelyard_serving.engines.builtin.attention.cpu import CpuAttention
from modelyard_serving.engines.builtin.compilation.inductor import compile_in_background
from modelyard_serving.engines.builtin.model_runner.base import ModelRunner
from modelyard_serving.engines.builtin.sampler import sample_rows
from modelyard_serving.engines.sequence import Sequence


class CpuModelRunner(ModelRunner):
    attention_backend = CpuAttention
    max_num_batched_tokens = BATCHED_TOKENS["cpu"]
    max_num_seqs = 64
    device_kind = "cpu"
    prepacks_weights = True

    def kv_cache_tokens(self, specs: list[AttentionSpec], config: Config) -> int:
        return cache_tokens(config, "cpu")

    def zeros(self, count: int, device: torch.device | None) -> Tensor:
        # Mapped zeros cost no time at the start, and huge pages make scattered reads faster.
        mapping = mmap.mmap(-1, count * self.model.dtype.itemsize, mmap.MAP_PRIVATE)
        with contextlib.suppress(AttributeError, OSError):
            mapping.madvise(mmap.MADV_HUGEPAGE)
        return torch.frombuffer(mapping, dtype=self.model.dtype)

    def draw(self, logits: Tensor, sequences: abc.Sequence[Sequence]) -> list[int]:
        return sample_rows(logits, sequences)

    def compile(self, spec: ServingSpec) -> None:
        if any(layer.spec.keys_are_values for layer in self.kv_cache.layers):
            self.compiled.fail("latent attention is not compiled on a CPU")
        else:
            compile_in_background(self, spec)
