"""The model runner for NVIDIA GPUs."""

from collections import abc

import torch
from torch import Tensor

from modelyard._internal.launch import ServingSpec
from modelyard._internal.sizing import BATCHED_TOKENS, cache_tokens, tokens_that_fit
from modelyard.errors import ModelError
from modelyard.quantities import GIB
from modelyard.resources.reasons import Reason
from modelyard.resources.settings import Config
from modelyard_serving.engines.builtin.attention.backend import AttentionSpec
from modelyard_serving.engines.builtin.attention.cuda import CudaAttention
from modelyard_serving.engines.builtin.compilation.cuda_graphs import capture_graphs
from modelyard_serving.engines.builtin.model_runner.base import ModelRunner, window_of
from modelyard_serving.engines.builtin.sampler import sample_batched
from modelyard_serving.engines.sequence import Sequence

# Kept free on each GPU, for activations and CUDA graphs.
RESERVED_BYTES = 1.5 * GIB


class CudaModelRunner(ModelRunner):
    attention_backend = CudaAttention
    max_num_batched_tokens = BATCHED_TOKENS["gpu"]
    max_num_seqs = 128
    device_kind = "gpu"
    prepacks_weights = False

    def _tokens_that_fit(self, device: torch.device | None, specs: list[AttentionSpec]) -> int:
        free, _ = torch.cuda.mem_get_info(device)
        room = int(max(0, min(0.9 * free, free - RESERVED_BYTES))) // self.model.dtype.itemsize
        full, sliding = (
            sum(
                spec.values_per_token
                for spec in specs
                if spec.device == device and spec.frees_blocks is frees
            )
            for frees in (False, True)
        )
        return tokens_that_fit(room, full, sliding, window_of(specs), "gpu")

    def kv_cache_tokens(self, specs: list[AttentionSpec], config: Config) -> int:
        if config.cache_tokens or not specs:
            return cache_tokens(config, "gpu")
        torch.cuda.empty_cache()
        tokens = min(self._tokens_that_fit(device, specs) for device in {spec.device for spec in specs})
        if tokens < config.max_total_tokens:
            message = f"The GPU has room to cache only {tokens} tokens. {Reason.GPU_OUT_OF_MEMORY.meaning}"
            raise ModelError(Reason.GPU_OUT_OF_MEMORY, message)
        return min(tokens, 256 * config.max_total_tokens)

    def zeros(self, count: int, device: torch.device | None) -> Tensor:
        return torch.zeros(count, dtype=self.model.dtype, device=device or self.device)

    def draw(self, logits: Tensor, sequences: abc.Sequence[Sequence]) -> list[int]:
        return sample_batched(logits, sequences)

    def compile(self, spec: ServingSpec) -> None:
        capture_graphs(self, spec.config.max_total_tokens)
