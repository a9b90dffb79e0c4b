"""The model runner for NVIDIA GPUs."""

import logging
from collections import abc

import torch
from torch import Tensor
from triton.errors import TritonError

from modelyard.errors import ModelError
from modelyard.resources.reasons import Reason
from modelyard.wire.sampling import Sampling
from modelyard_common.launch import ServingSpec
from modelyard_common.sizing import BATCHED_TOKENS, cache_tokens, tokens_that_fit
from modelyard_serving.device import vram_share
from modelyard_serving.engines.builtin.attention.backend import AttentionSpec
from modelyard_serving.engines.builtin.attention.cuda import CudaAttention
from modelyard_serving.engines.builtin.kv_cache.block_pool import NULL_BLOCK, blocks_for
from modelyard_serving.engines.builtin.logprobs import score
from modelyard_serving.engines.builtin.models.device_kernels import DeviceKernels
from modelyard_serving.engines.builtin.postprocess import ModelRunnerOutput
from modelyard_serving.engines.builtin.runner.base import ModelRunner, window_of
from modelyard_serving.engines.builtin.runner.cuda_graph import Capture, DecodeGraphs, GraphCapturer
from modelyard_serving.engines.builtin.sampler import kernel_settings, kernel_tokens
from modelyard_serving.engines.builtin.scheduler import MAX_LOGITS_ROWS, Chunk
from modelyard_serving.engines.interface import EngineRequest
from modelyard_serving.engines.sequence import Sequence
from modelyard_serving.kernels.gpu import elementwise, quantized, sampling

logger = logging.getLogger(__name__)

# The fraction of the GPU, or of the pod's share, kept for fragmentation and the vision encoder.
MARGIN = 0.05
# A cache that holds more than this many full contexts would never be used.
MOST_CONTEXTS = 256


def _prefills(tokens: int, max_total_tokens: int) -> list[Chunk]:
    """A dummy step of `tokens` tokens for profiling. It asks for prompt logprobs, and uses the null block."""
    chunks: list[Chunk] = []
    while (left := tokens - sum(chunk.end for chunk in chunks)) > 0:
        length = min(left, max_total_tokens)
        scored_from = None if chunks else max(1, length - MAX_LOGITS_ROWS)
        sequence = Sequence(
            EngineRequest([0] * length, 1, Sampling(), frozenset(), prompt_logprobs_from=scored_from)
        )
        sequence.block_table = sequence.window_block_table = [NULL_BLOCK] * blocks_for(length)
        chunks.append(Chunk(sequence, 0, length))
    return chunks


class CudaModelRunner(ModelRunner):
    attention_backend = CudaAttention
    max_num_batched_tokens = BATCHED_TOKENS["gpu"]
    max_num_seqs = 128
    memory_bound_rows = 64
    device_kind = "gpu"
    kernels = DeviceKernels(
        {"int8": quantized.int8, "int4": quantized.int4},
        elementwise.rms_norm,
        elementwise.rope,
        elementwise.swiglu,
    )

    _graphs: DecodeGraphs | None = None

    def run(self, chunks: list[Chunk]) -> ModelRunnerOutput:
        if self._graphs and self._graphs.covers(chunks):
            try:
                return self._graphs.run(chunks)
            except Exception as error:
                self._give_up_graphs(repr(error))
        return super().run(chunks)

    def _give_up_graphs(self, cause: str) -> None:
        self._graphs, self.compile_state = None, f"failed: {cause[:300]}"
        logger.warning("The model runs with no CUDA graphs: %s", cause)

    def is_device_fault(self, error: Exception) -> bool:
        is_typed = isinstance(error, torch.OutOfMemoryError | torch.AcceleratorError | TritonError)
        return is_typed or any(name in str(error) for name in ("CUDA", "CUBLAS", "cuDNN", "Triton"))

    def _peak_bytes(self, devices: list[torch.device], max_total_tokens: int) -> list[int]:
        """The peak memory of the largest step on each GPU, beyond the weights."""
        torch.cuda.empty_cache()
        before = list(map(torch.cuda.memory_reserved, devices))
        for device in devices:
            torch.cuda.reset_peak_memory_stats(device)
        logits = self.run(_prefills(self.max_num_batched_tokens, max_total_tokens)).logits
        # A grammar or a penalty makes a copy of all the rows that are sampled.
        widened = logits.new_zeros(self.max_num_seqs, logits.shape[1], dtype=torch.float32)
        score(logits, [0] * len(logits), 1)
        del logits, widened
        peaks = [
            torch.cuda.max_memory_reserved(device) - own for device, own in zip(devices, before, strict=True)
        ]
        torch.cuda.empty_cache()
        return peaks

    def _free_bytes(self, device: torch.device, peak: int, share: float | None) -> float:
        free, total = torch.cuda.mem_get_info(device)
        budget = total if share is None else share * total
        # CUDA graphs have their own memory pool. Their steps have few tokens, but about as many logits.
        return min(free, budget - torch.cuda.memory_reserved(device)) - 1.5 * peak - MARGIN * budget

    def kv_cache_tokens(self, specs: list[AttentionSpec], spec: ServingSpec) -> int:
        config, share = spec.config, vram_share(spec.vram_bytes)
        if config.cache_tokens or not specs:
            return cache_tokens(config, "gpu")
        devices, fitting = list({one.device or self.device for one in specs}), []
        adapters = spec.adapter_parameters or sum(map(self.model.adapters.parameters_of, spec.adapters))
        for device, peak in zip(devices, self._peak_bytes(devices, config.max_total_tokens), strict=True):
            own = [one for one in specs if (one.device or self.device) == device]
            full = sum(one.values_per_token for one in own if not one.frees_blocks)
            sliding = sum(one.values_per_token for one in own if one.frees_blocks)
            values = self._free_bytes(device, peak, share) // self.model.dtype.itemsize
            values = max(0, values - adapters // len(devices))
            fitting.append(tokens_that_fit(values, full, sliding, window_of(specs), "gpu"))
        if (tokens := min(fitting)) < config.max_total_tokens:
            message = f"The GPU has room to cache only {tokens} tokens. {Reason.GPU_OUT_OF_MEMORY.meaning}"
            raise ModelError(Reason.GPU_OUT_OF_MEMORY, message)
        return min(tokens, MOST_CONTEXTS * config.max_total_tokens)

    def zeros(self, count: int, device: torch.device, dtype: torch.dtype) -> Tensor:
        return torch.zeros(count, dtype=dtype, device=device)

    def release_cache(self, *, is_in_use: bool) -> bool:
        """The cache may not fit the host's memory. The graphs go too, since they hold addresses."""
        self._graphs = None
        for memory in self.cache_memory:
            memory.untyped_storage().resize_(0)
        return False

    def restore_cache(self) -> None:
        for memory in self.cache_memory:
            memory.untyped_storage().resize_(memory.nbytes)
            memory.zero_()

    def choose(self, logits: Tensor, sequences: abc.Sequence[Sequence]) -> list[int | None]:
        """Samples on the GPU. Reading the tokens back is the step's only synchronization."""
        settings = kernel_settings(sequences).to(logits.device, non_blocking=True)
        return kernel_tokens(sampling.choose(logits, settings))

    def capturer(self) -> Capture:
        return GraphCapturer()

    def compile(self, spec: ServingSpec) -> None:
        """Captures the CUDA graphs before the server is ready, since capturing blocks the device."""
        if spec.config.compile is False or spec.gpus > 1 or self.model.has_state:
            return
        try:
            self._graphs = DecodeGraphs(self, spec.config.max_total_tokens, self.capturer())
            self.compile_state = "ready"
        except torch.OutOfMemoryError:
            raise
        except Exception as error:
            self._give_up_graphs(str(error))
