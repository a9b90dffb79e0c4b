"""Matmuls that read int8 or int4 weights as they are stored, and widen them in registers."""

import torch
import triton
import triton.language as tl
from torch import Tensor

from modelyard_serving.kernels.gpu.launch import IS_INTERPRETED, launch, tiles
from modelyard_serving.kernels.linear import INT4_GROUP, LinearKernel, by_rows, int4_codes, int8_codes

# A decode uses each weight for few rows, so it needs many small tiles to saturate the memory bandwidth.
FEW_ROWS = {"row_tile": 16, "output_tile": 32, "input_tile": 128, "num_warps": 4, "num_stages": 4}
MANY_ROWS = {"row_tile": 64, "output_tile": 128, "input_tile": 64, "num_warps": 8, "num_stages": 3}


@triton.jit(do_not_specialize=["count"])
def _matmul(
    values: tl.tensor,
    codes: tl.tensor,
    scales: tl.tensor,
    middles: tl.tensor,
    results: tl.tensor,
    count: tl.tensor,
    inputs: tl.constexpr,
    outputs: tl.constexpr,
    group: tl.constexpr,
    row_tile: tl.constexpr,
    output_tile: tl.constexpr,
    input_tile: tl.constexpr,
    widens: tl.constexpr,
) -> None:
    """With `middles`, each byte of `codes` holds two int4 weights, the first in its low half."""
    rows = (tl.program_id(0) * row_tile + tl.arange(0, row_tile))[:, None]
    columns = tl.program_id(1) * output_tile + tl.arange(0, output_tile)
    column, is_column = columns[:, None], (columns < outputs)[:, None]
    summed = tl.zeros([row_tile, output_tile], tl.float32)
    for begin in range(0, inputs, input_tile):
        at = (begin + tl.arange(0, input_tile))[None, :]
        value = tl.load(values + rows * inputs + at, (rows < count) & (at < inputs), 0.0)
        if widens:
            value = value.to(tl.float32)
        if middles is None:
            weight = tl.load(codes + column * inputs + at, is_column & (at < inputs), 0).to(tl.float32)
        else:
            pairs = (begin // 2 + tl.arange(0, input_tile // 2))[None, :]
            both = tl.load(codes + column * (inputs // 2) + pairs, is_column & (pairs < inputs // 2), 0)
            code = tl.interleave(both & 15, both >> 4).to(tl.float32) - 8
            runs = (begin // group + tl.arange(0, input_tile // group))[None, :]
            where, is_run = column * (inputs // group) + runs, is_column & (runs < inputs // group)
            scale = tl.load(scales + where, is_run, 0.0).to(tl.float32)[:, :, None]
            middle = tl.load(middles + where, is_run, 0.0).to(tl.float32)[:, :, None]
            by_run = tl.reshape(code, [output_tile, input_tile // group, group]) * scale + middle
            weight = tl.reshape(by_run, [output_tile, input_tile])
        summed = tl.dot(value, tl.trans(weight.to(value.dtype)), summed, input_precision="ieee")
    if middles is None:
        summed *= tl.load(scales + columns, columns < outputs, 0.0).to(tl.float32)[None, :]
    tl.store(
        results + rows * outputs + columns[None, :], summed, (rows < count) & (columns < outputs)[None, :]
    )


def _kernel(codes: Tensor, scales: Tensor, middles: Tensor | None, bias: Tensor | None) -> LinearKernel:
    def kernel(rows: Tensor) -> Tensor:
        (count, inputs), outputs = rows.shape, len(codes)
        results, tiling = rows.new_empty(count, outputs), FEW_ROWS if count <= 32 else MANY_ROWS
        launch(
            _matmul,
            (tiles(count, tiling["row_tile"]), tiles(outputs, tiling["output_tile"])),
            *(rows, codes, scales, middles, results, count),
            inputs=inputs,
            outputs=outputs,
            group=INT4_GROUP,
            widens=IS_INTERPRETED,
            **tiling,
        )
        return results

    return by_rows(kernel, bias)


def int8(weight: Tensor, bias: Tensor | None) -> LinearKernel:
    return _kernel(*int8_codes(weight), None, bias)


def int4(weight: Tensor, bias: Tensor | None) -> LinearKernel:
    codes, scales, middles = int4_codes(weight)
    pairs = (codes[:, ::2] | codes[:, 1::2] << 4).to(torch.uint8)
    return _kernel(pairs, scales.flatten(1).contiguous(), middles.flatten(1).contiguous(), bias)
