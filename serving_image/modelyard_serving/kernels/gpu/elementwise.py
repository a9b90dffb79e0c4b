"""RMSNorm, RoPE and SwiGLU, each as one kernel. They read the columns of a merged matmul in place."""

import triton
import triton.language as tl
from torch import Tensor

from modelyard_serving.kernels.gpu.launch import launch, padded, tiles

# The number of values that one Triton program handles.
TILE = 2048


@triton.jit(do_not_specialize=["count", "inner"])
def _rms_norm(
    values: tl.tensor,
    weight: tl.tensor,
    results: tl.tensor,
    count: tl.tensor,
    inner: tl.tensor,
    outer_stride: tl.tensor,
    inner_stride: tl.tensor,
    epsilon: tl.constexpr,
    size: tl.constexpr,
    size_tile: tl.constexpr,
    row_tile: tl.constexpr,
) -> None:
    rows = (tl.program_id(0) * row_tile + tl.arange(0, row_tile)).to(tl.int64)[:, None]
    dims = tl.arange(0, size_tile)[None, :]
    present = (rows < count) & (dims < size)
    where = rows // inner * outer_stride + rows % inner * inner_stride + dims
    value = tl.load(values + where, present, 0.0).to(tl.float32)
    normed = value * tl.rsqrt(tl.sum(value * value, 1) / size + epsilon)[:, None]
    gain = tl.load(weight + dims, dims < size, 0.0).to(tl.float32)
    tl.store(results + rows * size + dims, normed * gain, present)


def rms_norm(values: Tensor, weight: Tensor, epsilon: float) -> Tensor:
    size, results = values.shape[-1], values.new_empty(values.shape)
    rows = values.reshape(-1, values.shape[-2] if values.dim() > 1 else 1, size)
    rows = rows if rows.stride(2) == 1 else rows.contiguous()
    count, row_tile = rows.shape[0] * rows.shape[1], max(1, TILE // padded(size))
    launch(
        _rms_norm,
        (tiles(count, row_tile),),
        *(rows, weight, results, count, rows.shape[1], *rows.stride()[:2]),
        epsilon=epsilon,
        size=size,
        size_tile=padded(size),
        row_tile=row_tile,
        num_warps=8 if size <= 4 * TILE else 16,
    )
    return results


@triton.jit
def _rotate_heads(
    values: tl.tensor,
    results: tl.tensor,
    cosines: tl.tensor,
    sines: tl.tensor,
    head_stride: tl.tensor,
    heads: tl.constexpr,
    size: tl.constexpr,
    size_tile: tl.constexpr,
    head_tile: tl.constexpr,
) -> None:
    head = (tl.program_id(1) * head_tile + tl.arange(0, head_tile))[:, None]
    dims = tl.arange(0, size_tile)[None, :]
    present, is_first_half = (head < heads) & (dims < size), dims < size // 2
    own = tl.load(values + head * head_stride + dims, present).to(tl.float32)
    pair = tl.where(is_first_half, dims + size // 2, dims - size // 2)
    other = tl.load(values + head * head_stride + pair, present).to(tl.float32)
    cosine = tl.load(cosines + dims, dims < size).to(tl.float32)
    sine = tl.load(sines + dims, dims < size).to(tl.float32)
    tl.store(
        results + head * size + dims, own * cosine + tl.where(is_first_half, -other, other) * sine, present
    )


@triton.jit
def _rope(
    queries: tl.tensor,
    keys: tl.tensor,
    new_queries: tl.tensor,
    new_keys: tl.tensor,
    cosines: tl.tensor,
    sines: tl.tensor,
    query_head_stride: tl.tensor,
    query_token_stride: tl.tensor,
    key_head_stride: tl.tensor,
    key_token_stride: tl.tensor,
    query_heads: tl.constexpr,
    key_heads: tl.constexpr,
    size: tl.constexpr,
    size_tile: tl.constexpr,
    head_tile: tl.constexpr,
) -> None:
    token = tl.program_id(0).to(tl.int64)
    cosine, sine = cosines + token * size, sines + token * size
    query, new_query = queries + token * query_token_stride, new_queries + token * (query_heads * size)
    _rotate_heads(query, new_query, cosine, sine, query_head_stride, query_heads, size, size_tile, head_tile)
    key, new_key = keys + token * key_token_stride, new_keys + token * (key_heads * size)
    _rotate_heads(key, new_key, cosine, sine, key_head_stride, key_heads, size, size_tile, head_tile)


def rope(queries: Tensor, keys: Tensor, cosines: Tensor, sines: Tensor) -> tuple[Tensor, Tensor]:
    """Queries and keys are shaped (tokens, heads, size), and the angles (tokens, size)."""
    (count, heads, size), key_heads = queries.shape, keys.shape[1]
    new_queries, new_keys = queries.new_empty(queries.shape), keys.new_empty(keys.shape)
    head_tile = max(1, TILE // 2 // padded(size))
    launch(
        _rope,
        (count, tiles(max(heads, key_heads), head_tile)),
        *(queries, keys, new_queries, new_keys, cosines.contiguous(), sines.contiguous()),
        *(queries.stride(1), queries.stride(0), keys.stride(1), keys.stride(0)),
        query_heads=heads,
        key_heads=key_heads,
        size=size,
        size_tile=padded(size),
        head_tile=head_tile,
    )
    return new_queries, new_keys


@triton.jit
def _swiglu(
    gates: tl.tensor,
    values: tl.tensor,
    results: tl.tensor,
    gate_stride: tl.tensor,
    value_stride: tl.tensor,
    size: tl.constexpr,
    tile: tl.constexpr,
) -> None:
    row, dims = tl.program_id(0).to(tl.int64), tl.program_id(1) * tile + tl.arange(0, tile)
    gate = tl.load(gates + row * gate_stride + dims, dims < size, 0.0).to(tl.float32)
    value = tl.load(values + row * value_stride + dims, dims < size, 0.0).to(tl.float32)
    tl.store(results + row * size + dims, gate * tl.sigmoid(gate) * value, dims < size)


def swiglu(gates: Tensor, values: Tensor) -> Tensor:
    size, results = gates.shape[-1], gates.new_empty(gates.shape)
    gates, values = gates.reshape(-1, size), values.reshape(-1, size)
    grid = (len(gates), tiles(size, TILE))
    launch(_swiglu, grid, gates, values, results, gates.stride(0), values.stride(0), size=size, tile=TILE)
    return results
