"""CUDA graphs for short steps with prefills or draft tokens. Attention runs between them, as in vLLM."""

from bisect import bisect_left
from collections.abc import Callable
from functools import partial
from typing import cast

import torch
from torch import Tensor

from modelyard_serving.engines.builtin.attention.cuda import CudaAttention
from modelyard_serving.engines.builtin.block_pool import BLOCK_SIZE, NULL_BLOCK
from modelyard_serving.engines.builtin.compilation.decode_graphs import ROWS
from modelyard_serving.engines.builtin.compilation.graph_capture import Capture, Work
from modelyard_serving.engines.builtin.model_runner.base import ModelRunner
from modelyard_serving.engines.builtin.model_runner.transformers_model import run_model
from modelyard_serving.engines.builtin.postprocess import ModelRunnerOutput
from modelyard_serving.engines.builtin.scheduler import Chunk

# A step is padded to the next of these. A longer one keeps the GPU busy while the host launches its kernels.
TOKENS = (8, 16, 32, 64, 128, 192, 256, 384, 512, 640, 768)


class PiecewiseGraphs:
    def __init__(self, runner: ModelRunner, capture: Capture, example: list[Chunk]) -> None:
        """`example` is a step of at most `min(TOKENS)` tokens."""
        self._runner, self._layers = runner, cast("list[CudaAttention]", runner.kv_cache.layers)
        self._batch, _ = runner.prepare_batch(example)
        # The tokens, the positions, the logits' indices, and the slots of full and of sliding layers.
        self._inputs = torch.zeros(5, max(TOKENS), dtype=torch.int64, device=runner.device)
        widest = max(
            one.spec.query_heads * max(one.spec.key_size, one.spec.value_size) for one in self._layers
        )
        self._queries, self._results = runner.zeros(2 * max(TOKENS) * widest, None).chunk(2)
        # The largest first, so that the others fit in its memory.
        self._graphs = {count: capture(partial(self._forward, count)) for count in TOKENS[::-1]}

    def _forward(self, count: int, between_graphs: Callable[[Work], None]) -> Tensor:
        tokens, positions, logits_indices, *slots = self._inputs[:, :count]

        def attend(number: int, queries: Tensor, keys: Tensor, values: Tensor) -> Tensor:
            layer = self._layers[number]
            layer.store(slots[layer.spec.frees_blocks], keys, values)
            kept = self._queries[: queries.numel()].view(queries.shape).copy_(queries)
            shape = torch.Size((count, layer.spec.query_heads, layer.spec.value_size))
            results = self._results[: shape.numel()].view(shape)
            between_graphs(lambda: layer.read(self._batch, kept, results))
            return results

        return run_model(
            self._runner.model, tokens[None], positions[None], logits_indices[: max(ROWS)], attend
        )

    def __call__(self, chunks: list[Chunk]) -> ModelRunnerOutput | None:
        count = sum(chunk.end - chunk.start for chunk in chunks)
        rows = sum(len(chunk.logits_positions) for chunk in chunks)
        if count > max(TOKENS) or rows > max(ROWS) or any(chunk.copies for chunk in chunks):
            return None
        batch, ordered = self._runner.prepare_batch(chunks)
        slots = batch.slot_mapping, (batch.in_window or batch).slot_mapping
        self._batch = batch
        self._inputs[:3], self._inputs[3:] = 0, NULL_BLOCK * BLOCK_SIZE
        given = (batch.tokens[0], batch.positions[0], batch.logits_indices, *slots)
        for row, values in zip(self._inputs, given, strict=True):
            row[: len(values)] = values
        return ModelRunnerOutput(ordered, self._graphs[TOKENS[bisect_left(TOKENS, count)]]())
