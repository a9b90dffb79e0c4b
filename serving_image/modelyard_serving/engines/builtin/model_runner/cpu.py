"""The model runner for CPUs."""

import contextlib
import mmap
from collections import abc

import torch
from torch import Tensor

from modelyard._internal.launch import ServingSpec
from modelyard._internal.sizing import BATCHED_TOKENS, cache_tokens
from modelyard_serving.device import computes_in_bfloat16
from modelyard_serving.engines.builtin.attention import grouping, tables
from modelyard_serving.engines.builtin.attention.backend import AttentionSpec
from modelyard_serving.engines.builtin.attention.cpu import CpuAttention, has_kernel_for
from modelyard_serving.engines.builtin.attention.metadata import Batch
from modelyard_serving.engines.builtin.attention.torch_ops import TorchAttention
from modelyard_serving.engines.builtin.compilation.inductor import compile_in_background
from modelyard_serving.engines.builtin.model_runner.base import ModelRunner, needs_extras
from modelyard_serving.engines.builtin.model_runner.fused_decoder import FusedDecoder, fuse_decoder
from modelyard_serving.engines.builtin.postprocess import ModelRunnerOutput
from modelyard_serving.engines.builtin.sampler import choose_by_rows, kernel_settings, kernel_tokens
from modelyard_serving.engines.builtin.scheduler import Chunk
from modelyard_serving.engines.builtin.weights.loading import DeviceKernels
from modelyard_serving.engines.sequence import Sequence
from modelyard_serving.kernels import linear
from modelyard_serving.kernels.cpu import linear as packed
from modelyard_serving.kernels.cpu import sampling
from modelyard_serving.kernels.cpu.build import library
from modelyard_serving.kernels.linear import LinearKernel


def _pack(weight: Tensor, bias: Tensor | None) -> LinearKernel | None:
    kernels, can_prepack = library(), linear.can_prepack(weight.dtype)
    if kernels is None or weight.dtype == torch.float16:
        return linear.prepacked(weight, bias) if can_prepack else None
    is_native = can_prepack and weight.dtype == torch.bfloat16 and computes_in_bfloat16(weight.device)
    keeps_up = kernels.modelyard_has_pairs() and not torch.cpu.get_capabilities().get("amx_bf16")
    return (packed.beside_onednn if is_native and not keeps_up else packed.exact)(kernels, weight, bias)


def _int8(weight: Tensor, bias: Tensor | None) -> LinearKernel:
    return packed.int8(kernels, weight, bias) if (kernels := library()) else linear.int8(weight, bias)


def _int4(weight: Tensor, bias: Tensor | None) -> LinearKernel:
    return packed.int4(kernels, weight, bias) if (kernels := library()) else linear.int4(weight, bias)


def _widens() -> bool:
    return library() is not None and not computes_in_bfloat16(torch.device("cpu"))


class CpuModelRunner(ModelRunner):
    max_num_batched_tokens = BATCHED_TOKENS["cpu"]
    max_num_seqs = 64
    memory_bound_rows = 5
    device_kind = "cpu"
    kernels = DeviceKernels(
        {"int8": _int8, "int4": _int4}, pack=_pack, widens=_widens, scale_inputs=packed.scale_inputs
    )

    fused: FusedDecoder | None = None

    def allocate_kv_cache(self, specs: list[AttentionSpec], num_blocks: int) -> None:
        self.attention_backend = CpuAttention if has_kernel_for(specs, self.model.dtype) else TorchAttention
        super().allocate_kv_cache(specs, num_blocks)
        self.fused = fuse_decoder(self.weights, self.kv_cache.layers)

    def prepare_batch(self, chunks: list[Chunk]) -> tuple[Batch, list[Chunk]]:
        prepare = tables.prepare_batch if self.attention_backend is CpuAttention else grouping.prepare_batch
        return prepare(chunks, self.device)

    def run(self, chunks: list[Chunk]) -> ModelRunnerOutput:
        fused, tokens = self.fused, sum(chunk.end - chunk.start for chunk in chunks)
        if fused is None or tokens > (fused.most_tokens or tokens) or needs_extras(chunks):
            return super().run(chunks)
        batch, ordered = self.prepare_batch(chunks)
        return ModelRunnerOutput(ordered, fused(batch))

    def speculates_by_default(self) -> bool:
        return self.fused is not None

    def kv_cache_tokens(self, specs: list[AttentionSpec], spec: ServingSpec) -> int:
        return cache_tokens(spec.config, "cpu")

    def zeros(self, count: int, device: torch.device | None) -> Tensor:
        # Mapped zeros cost no time at the start, and huge pages make scattered reads faster.
        mapping = mmap.mmap(-1, count * self.model.dtype.itemsize, mmap.MAP_PRIVATE)
        with contextlib.suppress(AttributeError, OSError):
            mapping.madvise(mmap.MADV_HUGEPAGE)
        return torch.frombuffer(mapping, dtype=self.model.dtype)

    def choose(self, logits: Tensor, sequences: abc.Sequence[Sequence]) -> list[int | None]:
        if (kernels := library()) is None:
            return choose_by_rows(logits, sequences)
        return kernel_tokens(sampling.choose(kernels, logits, kernel_settings(sequences)))

    def compile(self, spec: ServingSpec) -> None:
        if self.fused and not self.fused.most_tokens:
            self.compiled.state = "ready"
        elif any(layer.spec.keys_are_values for layer in self.kv_cache.layers):
            self.compiled.fail("latent attention is not compiled on a CPU")
        else:
            compile_in_background(self, spec)
