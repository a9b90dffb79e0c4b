"""Prepares a step's batch for torch's operators: one row of tokens, in groups for attention."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from modelyard_serving.engines.builtin.attention.metadata import (
    AttentionGroup,
    Batch,
    BlockTable,
    flatten,
    full_table,
    slot,
    window_table,
)
from modelyard_serving.engines.builtin.kv_cache.block_pool import BLOCK_SIZE, NULL_BLOCK, blocks_for
from modelyard_serving.engines.builtin.scheduler import Chunk

# The position given to a key that a query must not see.
MASKED = 2**40
# A prefix shorter than this is not worth a group of its own.
SHARED_BLOCKS = 8
# A prefill is cut into tiles of this many queries, so that early tiles skip the later keys.
TILE_TOKENS = 128
# The most cached tokens that one group of decodes gathers, so that the copy fits in the CPU's caches.
GATHER_TOKENS = 4096

Integers = NDArray[np.int64]


@dataclass(frozen=True)
class _GroupPlan:
    block_tables: Sequence[Sequence[int]]
    query_positions: Sequence[int]
    key_positions: Integers


def _prefill_tiles(chunk: Chunk, table: list[int], size: int) -> Iterator[_GroupPlan]:
    for start in range(chunk.start, chunk.end, size):
        end = min(start + size, chunk.end)
        blocks = table[: blocks_for(end)]
        yield _GroupPlan([blocks], range(start, end), np.arange(len(blocks) * BLOCK_SIZE))


def _padded_decodes(chunks: list[Chunk], table_of: BlockTable) -> _GroupPlan:
    tables = [table_of(chunk)[: blocks_for(chunk.end)] for chunk in chunks]
    width = max(map(len, tables))
    padded = [table + [NULL_BLOCK] * (width - len(table)) for table in tables]
    return _GroupPlan(padded, [chunk.start for chunk in chunks], np.arange(width * BLOCK_SIZE))


def _cascade_decodes(chunks: list[Chunk]) -> _GroupPlan | None:
    """Cascade attention: decodes that share a prefix read it once, with each other's tokens masked."""
    tables = [chunk.sequence.block_table[: blocks_for(chunk.end)] for chunk in chunks]
    union = sorted(set().union(*tables))
    if len(chunks) < 2 or len(union) * len(chunks) > 2 * sum(map(len, tables)):
        return None
    starts = np.full((len(chunks), len(union)), MASKED)
    for row, table in enumerate(tables):
        starts[row, np.searchsorted(union, table)] = np.arange(len(table)) * BLOCK_SIZE
    key_positions = (starts[:, :, None] + np.arange(BLOCK_SIZE)).reshape(len(chunks), -1)
    return _GroupPlan([union], [chunk.start for chunk in chunks], key_positions)


def _of_similar_length(chunks: list[Chunk], max_tokens: int) -> Iterator[list[Chunk]]:
    group: list[Chunk] = []
    for chunk in sorted(chunks, key=lambda chunk: -chunk.end):
        longest = group[0].end if group else 0
        if group and (longest > 1.5 * chunk.end + 128 or longest * (len(group) + 1) > max_tokens):
            yield group
            group = []
        group.append(chunk)
    if group:
        yield group


def _arrange(chunks: list[Chunk]) -> list[tuple[list[Chunk], _GroupPlan | None]]:
    """Groups the chunks: each prefill alone, and decodes together. A cascade group comes with its plan."""
    arranged: list[tuple[list[Chunk], _GroupPlan | None]] = []
    decodes, by_prefix = [], defaultdict(list)
    for chunk in chunks:
        if chunk.end - chunk.start > 1:
            arranged.append(([chunk], None))
        elif chunk.start > SHARED_BLOCKS * BLOCK_SIZE:
            by_prefix[chunk.sequence.block_table[SHARED_BLOCKS - 1]].append(chunk)
        else:
            decodes.append(chunk)
    for sharers in by_prefix.values():
        if len(sharers) > 1 and (plan := _cascade_decodes(sharers)):
            arranged.append((sharers, plan))
        else:
            decodes += sharers
    return arranged + [(group, None) for group in _of_similar_length(decodes, GATHER_TOKENS)]


def _plans(group: list[Chunk], table_of: BlockTable) -> Iterable[_GroupPlan]:
    if (first := group[0]).end - first.start > 1:
        return _prefill_tiles(first, table_of(first), TILE_TOKENS)
    return [_padded_decodes(group, table_of)]


def prepare_batch(chunks: list[Chunk], device: torch.device) -> tuple[Batch, list[Chunk]]:
    """Returns the batch, and the chunks in the batch's order."""

    def tensor(values: object) -> Tensor:
        return torch.from_numpy(np.asarray(values, dtype=np.int64)).to(device)

    arranged = _arrange(chunks)
    ordered = [chunk for group, _ in arranged for chunk in group]
    tokens, positions, logits_indices = flatten(ordered)
    # oneDNN generates a kernel for each row count, so padding keeps the distinct counts few.
    padding = -len(tokens) % 16 if len(tokens) > 32 else 0

    def slot_mapping(table_of: BlockTable) -> Tensor:
        slots = [slot(chunk, at, table_of) for chunk in ordered for at in range(chunk.start, chunk.end)]
        return tensor(slots + [NULL_BLOCK * BLOCK_SIZE] * padding)

    def groups(table_of: BlockTable) -> list[AttentionGroup]:
        plans = (
            plan
            for group, cascade in arranged
            for plan in ([cascade] if cascade and table_of is full_table else _plans(group, table_of))
        )
        return [
            AttentionGroup(tensor(one.block_tables), tensor(one.query_positions), tensor(one.key_positions))
            for one in plans
        ]

    copies = [pair for chunk in chunks for pair in chunk.copies]
    batch = Batch(
        tokens=tensor([tokens + tokens[-1:] * padding]),
        positions=tensor([positions + [0] * padding]),
        slot_mapping=slot_mapping(full_table),
        logits_indices=tensor(logits_indices or [0]),
        groups=groups(full_table),
        copies=tensor(copies).t().contiguous() if copies else None,
    )
    if window_table(chunks[0]):
        in_window = replace(batch, slot_mapping=slot_mapping(window_table), groups=groups(window_table))
        batch = replace(batch, in_window=in_window)
    return batch, ordered
