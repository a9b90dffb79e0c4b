"""CUDA graphs for steps that only decode. A graph depends on the number of rows alone."""

from bisect import bisect_left
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import torch
from torch import Tensor

from modelyard_serving.engines.builtin.attention.metadata import (
    Batch,
    SequenceTables,
    full_table,
    slot,
    window_table,
)
from modelyard_serving.engines.builtin.attention.tables import block_tables
from modelyard_serving.engines.builtin.kv_cache.block_pool import BLOCK_SIZE, NULL_BLOCK, blocks_for
from modelyard_serving.engines.builtin.postprocess import ModelRunnerOutput
from modelyard_serving.engines.builtin.runner.base import ModelRunner
from modelyard_serving.engines.builtin.scheduler import Chunk

# A batch is padded up to the next of these sizes, with rows that read and write the null block.
ROWS = (1, 2, 4, 8, 16, 24, 32, 48, 64, 96, 128)


# A forward pass, which returns the logits.
Forward = Callable[[], Tensor]
Capture = Callable[[Forward], Forward]


class GraphCapturer:
    """Captures graphs that share memory and a logits buffer, so use each result before the next replay."""

    def __init__(self) -> None:
        self._pool, self._stream = torch.cuda.graph_pool_handle(), torch.cuda.Stream()
        self._logits: Tensor | None = None

    def _try(self, forward: Forward) -> Tensor:
        """A trial run in which a synchronization raises. During a capture, one could leave CUDA unusable."""
        self._stream.wait_stream(torch.cuda.current_stream())
        torch.cuda.set_sync_debug_mode("error")
        try:
            with torch.cuda.stream(self._stream):
                return forward()
        finally:
            torch.cuda.set_sync_debug_mode("default")
            self._stream.synchronize()

    def __call__(self, forward: Forward) -> Forward:
        tried, graph = self._try(forward), torch.cuda.CUDAGraph()
        if self._logits is None:
            self._logits = tried.new_empty(max(ROWS), tried.shape[1])
        logits = self._logits[: len(tried)]
        with torch.cuda.graph(graph, self._pool, self._stream, capture_error_mode="thread_local"):
            logits.copy_(forward())

        def replay() -> Tensor:
            graph.replay()
            return logits

        return replay


def _forward(runner: ModelRunner, batch: Batch) -> Tensor:
    return runner.model.forward(batch, runner.kv_cache.layers, []).logits


def _is_plain_decode(chunk: Chunk) -> bool:
    """Whether a graph can run the chunk. A graph only maps one token per sequence to logits."""
    request = chunk.sequence.request
    is_decode = chunk.is_last and chunk.end - chunk.start == 1 and not chunk.copies
    needs_images = request.images is not None and request.images.matter_at(chunk.start)
    return is_decode and not (request.adapter or request.wants_hidden_state or needs_images)


class DecodeGraphs:
    def __init__(self, runner: ModelRunner, max_total_tokens: int, capture: Capture) -> None:
        self._tables_of = (full_table, window_table) if runner.kv_cache.window else (full_table,)
        most, planes = max(ROWS), len(self._tables_of)
        zeros = partial(torch.zeros, dtype=torch.int64, device=runner.device)
        # The static inputs: tokens, positions and each table's slots. Each graph reads its first columns.
        self._inputs = zeros(2 + planes, most)
        self._tables = zeros(planes, most, blocks_for(max_total_tokens)).fill_(NULL_BLOCK)
        self._counting = torch.arange(most + 1, device=runner.device)
        # The largest graph is captured first, so that the others fit in its memory.
        self._graphs = {rows: capture(partial(_forward, runner, self._batch(rows))) for rows in ROWS[::-1]}

    def _batch(self, rows: int) -> Batch:
        tokens, positions, *slots = self._inputs[:, :rows]
        full, *window = (
            Batch(
                tokens[None],
                positions[None],
                own,
                self._counting[:rows],
                tables=SequenceTables(table[:rows], self._counting[: rows + 1], rows, 1),
            )
            for own, table in zip(slots, self._tables, strict=True)
        )
        return replace(full, in_window=window[0]) if window else full

    def covers(self, chunks: list[Chunk]) -> bool:
        return all(map(_is_plain_decode, chunks))

    def run(self, chunks: list[Chunk]) -> ModelRunnerOutput:
        rows, padding = ROWS[bisect_left(ROWS, len(chunks))], max(ROWS) - len(chunks)
        inputs = [
            [chunk.sequence.tokens[-1] for chunk in chunks] + [0] * padding,
            [chunk.start for chunk in chunks] + [0] * padding,
        ]
        for table_of, tables in zip(self._tables_of, self._tables, strict=True):
            slots = [slot(chunk, chunk.start, table_of) for chunk in chunks]
            inputs.append(slots + [NULL_BLOCK * BLOCK_SIZE] * padding)
            # The columns beyond these keep stale values, which are never read.
            used = block_tables(chunks, table_of, rows)
            tables[:rows, : used.shape[1]] = used.to(tables.device, non_blocking=True)
        self._inputs.copy_(torch.tensor(inputs), non_blocking=True)
        return ModelRunnerOutput(chunks, self._graphs[rows]())
