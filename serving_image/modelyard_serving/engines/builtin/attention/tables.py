"""Prepares a step's batch for the attention kernels, which read each sequence's block table."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import torch
from torch import Tensor

from modelyard_serving.engines.builtin.attention.metadata import (
    Batch,
    BlockTable,
    SequenceTables,
    flatten,
    full_table,
    slot,
    window_table,
)
from modelyard_serving.engines.builtin.kv_cache.block_pool import NULL_BLOCK, blocks_for
from modelyard_serving.engines.builtin.scheduler import Chunk


def block_tables(chunks: Sequence[Chunk], table_of: BlockTable, rows: int) -> Tensor:
    """The chunks' block tables as a CPU tensor, only as wide as the longest chunk needs."""
    tables = np.full((rows, max(blocks_for(chunk.end) for chunk in chunks)), NULL_BLOCK, np.int64)
    for row, chunk in zip(tables, chunks, strict=False):
        own = table_of(chunk)[: len(row)]
        row[: len(own)] = own
    return torch.from_numpy(tables)


def prepare_batch(chunks: list[Chunk], device: torch.device) -> tuple[Batch, list[Chunk]]:
    """Returns the batch, and the chunks in the batch's order."""

    def send(values: object) -> Tensor:
        # A blocking copy would wait for the GPU.
        return torch.as_tensor(values, dtype=torch.int64).to(device, non_blocking=True)

    ordered = sorted(chunks, key=lambda chunk: chunk.end - chunk.start > 1)
    tokens, positions, logits_indices = flatten(ordered)
    sizes = [chunk.end - chunk.start for chunk in ordered]
    starts = send(np.cumsum([0, *sizes]))

    def slots(table_of: BlockTable) -> Tensor:
        return send([slot(chunk, at, table_of) for chunk in ordered for at in range(chunk.start, chunk.end)])

    def tables(table_of: BlockTable) -> SequenceTables:
        return SequenceTables(
            send(block_tables(ordered, table_of, len(ordered))), starts, sizes.count(1), max(sizes)
        )

    copies = [pair for chunk in chunks for pair in chunk.copies]
    batch = Batch(
        tokens=send([tokens]),
        positions=send([positions]),
        slot_mapping=slots(full_table),
        logits_indices=send(logits_indices or [0]),
        tables=tables(full_table),
        copies=send(copies).t().contiguous() if copies else None,
    )
    if window_table(chunks[0]):
        in_window = replace(batch, slot_mapping=slots(window_table), tables=tables(window_table))
        batch = replace(batch, in_window=in_window)
    return batch, ordered
