"""Lays a step's chunks out as one row of tokens, in groups that attention computes together."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from modelyard_serving.engine.batching.batch import Batch, Group
from modelyard_serving.engine.batching.blocks import BLOCK_TOKENS, SCRATCH_BLOCK, blocks_for
from modelyard_serving.engine.batching.scheduler import Chunk

# The position of a slot that a query must not see.
NEVER = 2**40
# A prompt's queries are cut into tiles, each of which reads no further than its own end.
TILE_TOKENS = {"cpu": 128, "cuda": 1024}
# The most cached tokens that a group gathers at once. On a CPU, the copy should stay in its caches.
GATHER_TOKENS = {"cpu": 4096, "cuda": 65536}
# A prefix shorter than this is not worth a group of its own.
SHARED_BLOCKS = 8

Integers = NDArray[np.int64]


@dataclass(frozen=True)
class _Reading:
    blocks: Sequence[Sequence[int]]
    query_positions: Sequence[int]
    key_positions: Integers


def _visible_blocks(chunk: Chunk) -> list[int]:
    return chunk.sequence.blocks[: blocks_for(chunk.end)]


def _tiles(chunk: Chunk, size: int) -> Iterator[_Reading]:
    for start in range(chunk.start, chunk.end, size):
        end = min(start + size, chunk.end)
        blocks = chunk.sequence.blocks[: blocks_for(end)]
        yield _Reading([blocks], range(start, end), np.arange(len(blocks) * BLOCK_TOKENS))


def _side_by_side(chunks: list[Chunk]) -> _Reading:
    tables = [_visible_blocks(chunk) for chunk in chunks]
    width = max(map(len, tables))
    padded = [table + [SCRATCH_BLOCK] * (width - len(table)) for table in tables]
    return _Reading(padded, [chunk.start for chunk in chunks], np.arange(width * BLOCK_TOKENS))


def _over_shared_prefix(chunks: list[Chunk]) -> _Reading | None:
    """Reads a prefix once for all who share it. Each also scores the others' own tokens, under a mask."""
    tables = [_visible_blocks(chunk) for chunk in chunks]
    union = sorted(set().union(*tables))
    if len(chunks) < 2 or len(union) * len(chunks) > 2 * sum(map(len, tables)):
        return None
    starts = np.full((len(chunks), len(union)), NEVER)
    for row, table in enumerate(tables):
        starts[row, np.searchsorted(union, table)] = np.arange(len(table)) * BLOCK_TOKENS
    key_positions = (starts[:, :, None] + np.arange(BLOCK_TOKENS)).reshape(len(chunks), -1)
    return _Reading([union], [chunk.start for chunk in chunks], key_positions)


def _of_similar_length(chunks: list[Chunk], most_tokens: int) -> Iterator[list[Chunk]]:
    group: list[Chunk] = []
    for chunk in sorted(chunks, key=lambda chunk: -chunk.end):
        longest = group[0].end if group else 0
        if group and (longest > 1.5 * chunk.end + 128 or longest * (len(group) + 1) > most_tokens):
            yield group
            group = []
        group.append(chunk)
    if group:
        yield group


def _arrange(chunks: list[Chunk], device: str) -> tuple[list[Chunk], list[_Reading]]:
    readings: list[_Reading] = []
    ordered, loners = [], []
    by_prefix = defaultdict(list)
    for chunk in chunks:
        if chunk.end - chunk.start > 1:
            ordered.append(chunk)
            readings += _tiles(chunk, TILE_TOKENS[device])
        elif chunk.start > SHARED_BLOCKS * BLOCK_TOKENS:
            by_prefix[chunk.sequence.blocks[SHARED_BLOCKS - 1]].append(chunk)
        else:
            loners.append(chunk)
    for sharers in by_prefix.values():
        if len(sharers) > 1 and (reading := _over_shared_prefix(sharers)):
            ordered += sharers
            readings.append(reading)
        else:
            loners += sharers
    for group in _of_similar_length(loners, GATHER_TOKENS[device]):
        ordered += group
        readings.append(_side_by_side(group))
    return ordered, readings


def slot(chunk: Chunk, position: int) -> int:
    return chunk.sequence.blocks[position // BLOCK_TOKENS] * BLOCK_TOKENS + position % BLOCK_TOKENS


def lay_out(chunks: list[Chunk], device: torch.device) -> tuple[Batch, list[Chunk]]:
    """Returns the batch, and the chunks in its order."""

    def tensor(values: object) -> Tensor:
        return torch.from_numpy(np.asarray(values, dtype=np.int64)).to(device)

    ordered, readings = _arrange(chunks, device.type)
    tokens: list[int] = []
    positions: list[int] = []
    slots: list[int] = []
    sampled: list[int] = []
    for chunk in ordered:
        tokens += chunk.sequence.tokens[chunk.start : chunk.end]
        positions += range(chunk.start, chunk.end)
        slots += (slot(chunk, position) for position in range(chunk.start, chunk.end))
        sampled += range(len(tokens) - len(chunk.wanted), len(tokens))
    # Matrix kernels are generated for each number of rows, so there should be few such numbers.
    padding = -len(tokens) % 16 if len(tokens) > 32 else 0
    copies = [pair for chunk in chunks for pair in chunk.copies]
    batch = Batch(
        tokens=tensor([tokens + tokens[-1:] * padding]),
        positions=tensor([positions + [0] * padding]),
        slots=tensor(slots + [SCRATCH_BLOCK * BLOCK_TOKENS] * padding),
        sampled=tensor(sampled or [0]),
        groups=[
            Group(tensor(one.blocks), tensor(one.query_positions), tensor(one.key_positions))
            for one in readings
        ],
        copies=tensor(copies).t().contiguous() if copies else None,
    )
    return batch, ordered
