"""The model runner for CPUs."""

import contextlib
import mmap
from collections import abc

import torch
from torch import Tensor

from modelyard_common.launch import ServingSpec
from modelyard_common.sizing import BATCHED_TOKENS, cache_tokens
from modelyard_serving.device import computes_in_bfloat16
from modelyard_serving.engines.builtin.attention.backend import AttentionSpec
from modelyard_serving.engines.builtin.attention.cpu import CpuAttention, has_kernel_for
from modelyard_serving.engines.builtin.attention.torch_ops import TorchAttention
from modelyard_serving.engines.builtin.kv_cache.swapping import Swapped, swap_out
from modelyard_serving.engines.builtin.models.decoder.fused import fuse_decoder
from modelyard_serving.engines.builtin.models.decoder.model import Decoder
from modelyard_serving.engines.builtin.models.device_kernels import DeviceKernels
from modelyard_serving.engines.builtin.runner.base import ModelRunner
from modelyard_serving.engines.builtin.sampler import choose_by_rows, kernel_settings, kernel_tokens
from modelyard_serving.engines.sequence import Sequence
from modelyard_serving.kernels import linear
from modelyard_serving.kernels.cpu import linear as packed
from modelyard_serving.kernels.cpu import sampling
from modelyard_serving.kernels.cpu.build import library
from modelyard_serving.kernels.linear import LinearKernel
from modelyard_serving.memory import advise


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
        {"int8": _int8, "int4": _int4},
        pack=_pack,
        widens=_widens,
        has_library=lambda: library() is not None,
        scale_inputs=packed.scale_inputs,
    )
    _swapped: Swapped | None = None

    def allocate_kv_cache(self, specs: list[AttentionSpec], num_blocks: int) -> None:
        self.attention_backend = CpuAttention if has_kernel_for(specs, self.model.dtype) else TorchAttention
        super().allocate_kv_cache(specs, num_blocks)
        if isinstance(self.model, Decoder):
            self.model.fused_layers = fuse_decoder(self.model, self.kv_cache.layers)

    @property
    def _is_fused(self) -> bool:
        return isinstance(self.model, Decoder) and self.model.fused_layers is not None

    def speculates_by_default(self) -> bool:
        return self._is_fused

    def kv_cache_tokens(self, specs: list[AttentionSpec], spec: ServingSpec) -> int:
        return cache_tokens(spec.config, "cpu")

    def zeros(self, count: int, device: torch.device, dtype: torch.dtype) -> Tensor:
        # Mapped zeros cost no time at the start, and huge pages make scattered reads faster.
        mapping = mmap.mmap(-1, count * dtype.itemsize, mmap.MAP_PRIVATE)
        with contextlib.suppress(AttributeError, OSError):
            mapping.madvise(mmap.MADV_HUGEPAGE)
        return torch.frombuffer(mapping, dtype=dtype)

    def release_cache(self, *, is_in_use: bool) -> bool:
        """Paused requests keep their cache in a file, since a CPU would take long to compute it again."""
        self._swapped = swap_out(self.cache_memory) if is_in_use else None
        self._advise(mmap.MADV_DONTNEED)
        # The probe would otherwise have the kernel clear two huge pages for each layer.
        self._advise(mmap.MADV_NOHUGEPAGE)
        return self._swapped is not None

    def _advise(self, advice: int) -> None:
        for memory in self.cache_memory:
            advise(range(memory.data_ptr(), memory.data_ptr() + memory.nbytes), advice)

    def after_probe(self) -> None:
        self._advise(mmap.MADV_HUGEPAGE)

    def restore_cache(self) -> None:
        if self._swapped:
            self._swapped.swap_in()
        self._swapped = None

    def choose(self, logits: Tensor, sequences: abc.Sequence[Sequence]) -> list[int | None]:
        if (kernels := library()) is None:
            return choose_by_rows(logits, sequences)
        return kernel_tokens(sampling.choose(kernels, logits, kernel_settings(sequences)))

    def compile(self, spec: ServingSpec) -> None:
        """Only reports the state, since the fused decoder is the only compiled code on a CPU."""
        if spec.config.compile and self._is_fused:
            self.compile_state = "ready"
