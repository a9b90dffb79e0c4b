"""CUDA graphs for steps that only decode. A graph depends on the number of rows alone."""

from bisect import bisect_left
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
from modelyard_serving.engines.builtin.block_pool import BLOCK_SIZE, NULL_BLOCK, blocks_for
from modelyard_serving.engines.builtin.compilation.graph_capture import Capture
from modelyard_serving.engines.builtin.model_runner.base import ModelRunner
from modelyard_serving.engines.builtin.postprocess import ModelRunnerOutput
from modelyard_serving.engines.builtin.scheduler import Chunk

# A batch is padded to the next of these, with rows that read and write the null block.
ROWS = (1, 2, 4, 8, 16, 24, 32, 48, 64, 96, 128)


def _forward(runner: ModelRunner, batch: Batch, _: object) -> Tensor:
    return runner.forward_eager(batch)


class DecodeGraphs:
    def __init__(self, runner: ModelRunner, max_total_tokens: int, capture: Capture) -> None:
        self._tables_of = (full_table, window_table) if runner.kv_cache.window else (full_table,)
        most, planes = max(ROWS), len(self._tables_of)
        zeros = partial(torch.zeros, dtype=torch.int64, device=runner.device)
        # Every graph reads its first rows of these: the tokens, the positions, and each table's slots.
        self._inputs = zeros(2 + planes, most)
        self._tables = zeros(planes, most, blocks_for(max_total_tokens)).fill_(NULL_BLOCK)
        self._counting = torch.arange(most + 1, device=runner.device)
        # The largest first, so that the others fit in its memory.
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

    def __call__(self, chunks: list[Chunk]) -> ModelRunnerOutput | None:
        if not all(chunk.is_last and chunk.end - chunk.start == 1 and not chunk.copies for chunk in chunks):
            return None
        rows, padding = ROWS[bisect_left(ROWS, len(chunks))], max(ROWS) - len(chunks)
        inputs = [
            [chunk.sequence.tokens[-1] for chunk in chunks] + [0] * padding,
            [chunk.start for chunk in chunks] + [0] * padding,
        ]
        for table_of, tables in zip(self._tables_of, self._tables, strict=True):
            slots = [slot(chunk, chunk.start, table_of) for chunk in chunks]
            inputs.append(slots + [NULL_BLOCK * BLOCK_SIZE] * padding)
            # What lies beyond these columns is never read.
            used = block_tables(chunks, table_of, rows)
            tables[:rows, : used.shape[1]] = used.to(tables.device, non_blocking=True)
        self._inputs.copy_(torch.tensor(inputs), non_blocking=True)
        return ModelRunnerOutput(chunks, self._graphs[rows]())
