"""Attention that reads the paged KV cache in place, for prefill and decode, and the write into that cache.

The cache's keys and values are each shaped (slots, KV heads, head size). A program takes one KV head of one
sequence, and a tile of the rows that read it: each token has a row for each query head of that KV head.
"""

import math
from dataclasses import dataclass

import torch
import triton
import triton.language as tl
from torch import Tensor

from modelyard_serving.kernels.gpu.launch import IS_INTERPRETED, is_before_ampere, launch, padded, tiles

# A few queries make too few programs to fill a GPU, so their keys are split until there are this many.
ENOUGH_PROGRAMS = 256
MOST_SPLITS = 32
# The fewest tokens per split, measured against the longest context that the block tables can hold.
LEAST_SPLIT = {"decode": 64, "prefill": 512}
LOG2_E = tl.constexpr(math.log2(math.e))


@triton.jit(do_not_specialize=["table_stride", "first_sequence", "splits"])
def _attend(
    queries: tl.tensor,
    keys: tl.tensor,
    values: tl.tensor,
    results: tl.tensor,
    log_totals: tl.tensor,
    block_tables: tl.tensor,
    query_starts: tl.tensor,
    positions: tl.tensor,
    sinks: tl.tensor,
    scale: tl.tensor,
    token_stride: tl.tensor,
    head_stride: tl.tensor,
    table_stride: tl.tensor,
    first_sequence: tl.tensor,
    splits: tl.tensor,
    block_size: tl.constexpr,
    kv_heads: tl.constexpr,
    repeats: tl.constexpr,
    key_size: tl.constexpr,
    value_size: tl.constexpr,
    key_tile: tl.constexpr,
    value_tile: tl.constexpr,
    row_tile: tl.constexpr,
    token_tile: tl.constexpr,
    window: tl.constexpr,
    softcap: tl.constexpr,
    widens: tl.constexpr,
) -> None:
    first_row, split = tl.program_id(0) // splits * row_tile, tl.program_id(0) % splits
    sequence, kv_head = first_sequence + tl.program_id(1), tl.program_id(2)
    first = tl.load(query_starts + sequence).to(tl.int32)
    count = tl.load(query_starts + sequence + 1).to(tl.int32) - first
    if first_row >= count * repeats:
        return
    position = tl.load(positions + first).to(tl.int32)
    rows = first_row + tl.arange(0, row_tile)
    token, head = rows // repeats, kv_head * repeats + rows % repeats
    key_dims, value_dims = tl.arange(0, key_tile), tl.arange(0, value_tile)
    where = ((first + token) * token_stride + head * head_stride)[:, None] + key_dims[None, :]
    query = tl.load(queries + where, (token < count)[:, None] & (key_dims < key_size)[None, :], 0.0)
    if widens:
        query = query.to(tl.float32)

    start, end = 0, position + tl.minimum(count, (first_row + row_tile - 1) // repeats + 1)
    if window:
        start = tl.maximum(position + first_row // repeats - window + 1, 0)
    span = tl.cdiv(tl.cdiv(end - start, splits), token_tile) * token_tile
    start += split * span
    end = tl.minimum(end, start + span)

    # The online softmax, in base two. The first peak is finite, so a row that has seen no key gets no NaN.
    peak, total = tl.full([row_tile], -1e30, tl.float32), tl.zeros([row_tile], tl.float32)
    if sinks is not None:
        peak = tl.where(split == 0, tl.load(sinks + head).to(tl.float32) * LOG2_E, peak)
        total = tl.where(split == 0, 1.0, total)
    summed = tl.zeros([row_tile, value_tile], tl.float32)
    table = block_tables + sequence * table_stride
    last_seen = tl.minimum(position + token, end - 1)
    for begin in range(start, end, token_tile):
        at = begin + tl.arange(0, token_tile)
        slot = tl.load(table + at // block_size, at < end, 0) * block_size + at % block_size
        entry, present = (slot * kv_heads + kv_head)[:, None], (at < end)[:, None]
        key = tl.load(
            keys + entry * key_size + key_dims[None, :], present & (key_dims < key_size)[None, :], 0.0
        )
        scores = tl.dot(query, tl.trans(key.to(query.dtype)), input_precision="ieee")
        if softcap > 0:
            scores = softcap * LOG2_E * (2 * tl.sigmoid(scores * (2 * scale / softcap)) - 1)
        else:
            scores *= scale * LOG2_E
        seen = at[None, :] <= last_seen[:, None]
        if window:
            seen &= at[None, :] > (position + token - window)[:, None]
        scores = tl.where(seen, scores, float("-inf"))
        higher = tl.maximum(peak, tl.max(scores, 1))
        weights, fade = tl.exp2(scores - higher[:, None]), tl.exp2(peak - higher)
        is_value = present & (value_dims < value_size)[None, :]
        value = tl.load(values + entry * value_size + value_dims[None, :], is_value, 0.0).to(query.dtype)
        summed = tl.dot(weights.to(query.dtype), value, summed * fade[:, None], input_precision="ieee")
        peak, total = higher, total * fade + tl.sum(weights, 1)

    total = tl.where(total == 0, 1.0, total)
    row = ((first + token - first_sequence) * kv_heads * repeats + head) * splits + split
    is_result = (token < count)[:, None] & (value_dims < value_size)[None, :]
    tl.store(results + row[:, None] * value_size + value_dims[None, :], summed / total[:, None], is_result)
    if log_totals is not None:
        tl.store(log_totals + row, peak + tl.log2(total), token < count)


@triton.jit(do_not_specialize=["splits"])
def _join_splits(
    parts: tl.tensor,
    log_totals: tl.tensor,
    results: tl.tensor,
    splits: tl.tensor,
    size: tl.constexpr,
    size_tile: tl.constexpr,
    split_tile: tl.constexpr,
) -> None:
    row, split = tl.program_id(0), tl.arange(0, split_tile)
    dims = tl.program_id(1) * size_tile + tl.arange(0, size_tile)
    logs = tl.load(log_totals + row * splits + split, split < splits, float("-inf"))
    weights = tl.exp2(logs - tl.max(logs, 0))
    present = (split < splits)[:, None] & (dims < size)[None, :]
    part = tl.load(parts + (row * splits + split)[:, None] * size + dims[None, :], present, 0.0)
    tl.store(
        results + row * size + dims, tl.sum(part * weights[:, None], 0) / tl.sum(weights, 0), dims < size
    )


@triton.jit
def _store(
    new_keys: tl.tensor,
    new_values: tl.tensor,
    keys: tl.tensor,
    values: tl.tensor,
    slots: tl.tensor,
    key_token_stride: tl.tensor,
    key_head_stride: tl.tensor,
    value_token_stride: tl.tensor,
    value_head_stride: tl.tensor,
    kv_heads: tl.constexpr,
    key_size: tl.constexpr,
    value_size: tl.constexpr,
    tile: tl.constexpr,
) -> None:
    token, at = tl.program_id(0), tl.program_id(1) * tile + tl.arange(0, tile)
    slot = tl.load(slots + token)
    is_key, is_value = at < kv_heads * key_size, at < kv_heads * value_size
    key = tl.load(
        new_keys + token * key_token_stride + at // key_size * key_head_stride + at % key_size, is_key
    )
    tl.store(keys + slot * (kv_heads * key_size) + at, key, is_key)
    where = token * value_token_stride + at // value_size * value_head_stride + at % value_size
    tl.store(values + slot * (kv_heads * value_size) + at, tl.load(new_values + where, is_value), is_value)


def _by_rows(tensor: Tensor) -> Tensor:
    return tensor if tensor.stride(-1) == 1 else tensor.contiguous()


@dataclass(frozen=True)
class PagedLayer:
    """One layer's KV cache and settings."""

    keys: Tensor
    values: Tensor
    block_size: int
    scale: float
    window: int | None
    softcap: float | None
    sinks: Tensor | None

    def store(self, slots: Tensor, keys: Tensor, values: Tensor) -> None:
        keys, values, tile = _by_rows(keys), _by_rows(values), 1024
        (count, heads, key_size), value_size = keys.shape, values.shape[2]
        launch(
            _store,
            (count, tiles(heads * max(key_size, value_size), tile)),
            *(keys, values, self.keys, self.values, slots, *keys.stride()[:2], *values.stride()[:2]),
            kv_heads=heads,
            key_size=key_size,
            value_size=value_size,
            tile=tile,
        )

    def _tiling(self, *, is_prefill: bool) -> dict[str, int]:
        """The largest tiles that stay in registers and in the shared memory of an L4, or of an older GPU."""
        row_bytes = padded(max(self.keys.shape[2], self.values.shape[2])) * self.keys.itemsize
        is_wide = self.keys.itemsize == 4
        if row_bytes > 1024 or is_wide or is_before_ampere():
            return {"row_tile": 16, "token_tile": 16, "num_warps": 8, "num_stages": 1}
        if row_bytes > 256:
            return {"row_tile": 32 if is_prefill else 16, "token_tile": 32, "num_warps": 8, "num_stages": 2}
        if is_prefill:
            # Masking a padded head takes registers too.
            rows = 128 if padded(self.keys.shape[2]) == self.keys.shape[2] else 64
            return {"row_tile": rows, "token_tile": 32, "num_warps": 8, "num_stages": 3}
        return {"row_tile": 16, "token_tile": 64, "num_warps": 4, "num_stages": 3}

    def attend(
        self,
        queries: Tensor,
        results: Tensor,
        block_tables: Tensor,
        query_starts: Tensor,
        positions: Tensor,
        sequences: range,
        longest: int,
    ) -> None:
        """Writes the results of `sequences`, each with at most `longest` queries. Decodes come first."""
        queries, (_, kv_heads, key_size), value_size = (
            _by_rows(queries),
            self.keys.shape,
            self.values.shape[2],
        )
        heads, tiling = queries.shape[1], self._tiling(is_prefill=longest > 1)
        row_tiles = tiles(longest * heads // kv_heads, tiling["row_tile"])
        wanted = ENOUGH_PROGRAMS // (row_tiles * len(sequences) * kv_heads)
        most = block_tables.shape[1] * self.block_size // LEAST_SPLIT["decode" if longest == 1 else "prefill"]
        splits = max(1, min(MOST_SPLITS, wanted, most))
        # Each earlier sequence is a decode with one token, so sequence numbers are also row numbers.
        results = results[sequences.start : sequences.stop if longest == 1 else positions.numel()]
        parts, log_totals = results, None
        if splits > 1:
            log_totals = queries.new_empty((len(results), heads, splits), dtype=torch.float32)
            parts = log_totals.new_empty((*log_totals.shape, value_size))
        launch(
            _attend,
            (row_tiles * splits, len(sequences), kv_heads),
            *(queries, self.keys, self.values, parts, log_totals, block_tables, query_starts, positions),
            *(self.sinks, self.scale, *queries.stride()[:2], block_tables.stride(0), sequences.start, splits),
            block_size=self.block_size,
            kv_heads=kv_heads,
            repeats=heads // kv_heads,
            key_size=key_size,
            value_size=value_size,
            key_tile=padded(key_size),
            value_tile=padded(value_size),
            window=self.window or 0,
            softcap=self.softcap or 0,
            widens=IS_INTERPRETED,
            # By default, ptxas spills a few registers to fit more programs.
            maxnreg=255,
            **tiling,
        )
        if splits > 1:
            size_tile = min(128, padded(value_size))
            grid = (len(results) * heads, tiles(value_size, size_tile))
            constants = {"size": value_size, "size_tile": size_tile, "split_tile": MOST_SPLITS}
            launch(_join_splits, grid, parts, log_totals, results, splits, **constants)
