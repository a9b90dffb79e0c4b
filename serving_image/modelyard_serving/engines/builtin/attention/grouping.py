"""Prepares a step's batch: flattens the chunks into one row of tokens, and groups them for attention."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from modelyard_serving.engines.builtin.attention.backend import AttentionBackend
from modelyard_serving.engines.builtin.attention.metadata import AttentionGroup, Batch
from modelyard_serving.engines.builtin.block_pool import BLOCK_SIZE, NULL_BLOCK, blocks_for
from modelyard_serving.engines.builtin.scheduler import Chunk

# The position given to a key that a query must not see.
MASKED = 2**40
# A prefix shorter than this is not worth a group of its own.
SHARED_BLOCKS = 8

Integers = NDArray[np.int64]


@dataclass(frozen=True)
class _GroupPlan:
    block_tables: Sequence[Sequence[int]]
    query_positions: Sequence[int]
    key_positions: Integers


def _visible_blocks(chunk: Chunk) -> list[int]:
    return chunk.sequence.block_table[: blocks_for(chunk.end)]


def _prefill_tiles(chunk: Chunk, size: int) -> Iterator[_GroupPlan]:
    for start in range(chunk.start, chunk.end, size):
        end = min(start + size, chunk.end)
        blocks = chunk.sequence.block_table[: blocks_for(end)]
        yield _GroupPlan([blocks], range(start, end), np.arange(len(blocks) * BLOCK_SIZE))


def _padded_decodes(chunks: list[Chunk]) -> _GroupPlan:
    tables = [_visible_blocks(chunk) for chunk in chunks]
    width = max(map(len, tables))
    padded = [table + [NULL_BLOCK] * (width - len(table)) for table in tables]
    return _GroupPlan(padded, [chunk.start for chunk in chunks], np.arange(width * BLOCK_SIZE))


def _cascade_decodes(chunks: list[Chunk]) -> _GroupPlan | None:
    """Cascade attention: decodes that share a prefix read it once, with each other's tokens masked."""
    tables = [_visible_blocks(chunk) for chunk in chunks]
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


def _arrange(chunks: list[Chunk], backend: type[AttentionBackend]) -> tuple[list[Chunk], list[_GroupPlan]]:
    plans: list[_GroupPlan] = []
    ordered, decodes = [], []
    by_prefix = defaultdict(list)
    for chunk in chunks:
        if chunk.end - chunk.start > 1:
            ordered.append(chunk)
            plans += _prefill_tiles(chunk, backend.tile_tokens)
        elif chunk.start > SHARED_BLOCKS * BLOCK_SIZE:
            by_prefix[chunk.sequence.block_table[SHARED_BLOCKS - 1]].append(chunk)
        else:
            decodes.append(chunk)
    for sharers in by_prefix.values():
        if len(sharers) > 1 and (plan := _cascade_decodes(sharers)):
            ordered += sharers
            plans.append(plan)
        else:
            decodes += sharers
    for group in _of_similar_length(decodes, backend.gather_tokens):
        ordered += group
        plans.append(_padded_decodes(group))
    return ordered, plans


def slot(chunk: Chunk, position: int) -> int:
    return chunk.sequence.block_table[position // BLOCK_SIZE] * BLOCK_SIZE + position % BLOCK_SIZE


def prepare_batch(
    chunks: list[Chunk], backend: type[AttentionBackend], device: torch.device
) -> tuple[Batch, list[Chunk]]:
    """Returns the batch, and the chunks in the batch's order."""

    def tensor(values: object) -> Tensor:
        return torch.from_numpy(np.asarray(values, dtype=np.int64)).to(device)

    ordered, plans = _arrange(chunks, backend)
    tokens: list[int] = []
    positions: list[int] = []
    slots: list[int] = []
    logits_indices: list[int] = []
    for chunk in ordered:
        tokens += chunk.tokens
        positions += range(chunk.start, chunk.end)
        slots += (slot(chunk, position) for position in range(chunk.start, chunk.end))
        logits_indices += range(len(tokens) - len(chunk.logits_positions), len(tokens))
    # oneDNN generates a kernel for each number of rows, so padding keeps those numbers few.
    padding = -len(tokens) % 16 if len(tokens) > 32 else 0
    copies = [pair for chunk in chunks for pair in chunk.copies]
    batch = Batch(
        tokens=tensor([tokens + tokens[-1:] * padding]),
        positions=tensor([positions + [0] * padding]),
        slot_mapping=tensor(slots + [NULL_BLOCK * BLOCK_SIZE] * padding),
        logits_indices=tensor(logits_indices or [0]),
        groups=[
            AttentionGroup(tensor(one.block_tables), tensor(one.query_positions), tensor(one.key_positions))
            for one in plans
        ],
        copies=tensor(copies).t().contiguous() if copies else None,
    )
    return batch, ordered
