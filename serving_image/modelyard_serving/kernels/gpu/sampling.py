"""Picks a token from each row of logits without sorting: top_k and top_p each become a logit threshold."""

import torch
import triton
import triton.language as tl
from torch import Tensor

from modelyard_serving.kernels.gpu.launch import launch, padded

# The result for a row that has a NaN, or no finite maximum.
NO_TOKEN = -1
LARGEST_TILE = 4096


@triton.jit
def _load(logits: tl.tensor, begin: tl.tensor, size: tl.constexpr, tile: tl.constexpr) -> tl.tensor:
    at = begin + tl.arange(0, tile)
    return tl.where(at < size, tl.load(logits + at, at < size, 0.0).to(tl.float32), float("-inf"))


@triton.jit
def _mass(
    logits: tl.tensor,
    floor: tl.tensor,
    peak: tl.tensor,
    heat: tl.tensor,
    size: tl.constexpr,
    tile: tl.constexpr,
) -> tl.tensor:
    mass = tl.zeros([tile], tl.float32)
    for begin in range(0, size, tile):
        logit = _load(logits, begin, size, tile)
        mass += tl.where(logit >= floor, tl.exp((logit - peak) / heat), 0.0)
    return tl.sum(mass, 0)


@triton.jit
def _floor(
    logits: tl.tensor,
    low: tl.tensor,
    peak: tl.tensor,
    heat: tl.tensor,
    wanted: tl.tensor,
    counts: tl.constexpr,
    size: tl.constexpr,
    tile: tl.constexpr,
) -> tl.tensor:
    """The highest threshold at which the logits that reach it have the wanted count or mass.

    The bisection's two ends are always logits of the row, so it ends after about ten passes.
    """
    high = peak
    while low < high:
        middle = low / 2 + high / 2
        middle = tl.where((middle < high) & (middle >= low), middle, low)
        amount = tl.zeros([tile], tl.float32)
        above, below = tl.zeros([tile], tl.float32) + high, tl.zeros([tile], tl.float32) + low
        for begin in range(0, size, tile):
            logit = _load(logits, begin, size, tile)
            amount += tl.where(logit > middle, 1.0 if counts else tl.exp((logit - peak) / heat), 0.0)
            above = tl.where(logit > middle, tl.minimum(above, logit), above)
            below = tl.where(logit > middle, below, tl.maximum(below, logit))
        is_enough = tl.sum(amount, 0) >= wanted
        low, high = tl.where(is_enough, tl.min(above, 0), low), tl.where(is_enough, high, tl.max(below, 0))
    return low


@triton.jit
def _choose(
    all_logits: tl.tensor,
    all_settings: tl.tensor,
    tokens: tl.tensor,
    row_stride: tl.tensor,
    no_token: tl.constexpr,
    size: tl.constexpr,
    tile: tl.constexpr,
) -> None:
    row = tl.program_id(0).to(tl.int64)
    logits, settings = all_logits + row * row_stride, all_settings + 5 * row
    heat, top_k, top_p = tl.load(settings), tl.load(settings + 1), tl.load(settings + 2)
    peaks, lows = tl.full([tile], float("-inf"), tl.float32), tl.full([tile], float("inf"), tl.float32)
    places = tl.zeros([tile], tl.int32)
    for begin in range(0, size, tile):
        logit = _load(logits, begin, size, tile)
        logit = tl.where(logit == logit, logit, float("inf"))
        places = tl.where(logit > peaks, begin + tl.arange(0, tile), places)
        peaks, lows = tl.maximum(peaks, logit), tl.where(logit > float("-inf"), tl.minimum(lows, logit), lows)
    peak, floor = tl.max(peaks, 0), tl.min(lows, 0)
    token = tl.min(tl.where(peaks == peak, places, size), 0)
    if tl.abs(peak) == float("inf"):
        token = tl.full([], no_token, tl.int32)
    elif heat > 0:
        if top_k > 0:
            floor = _floor(logits, floor, peak, heat, top_k, True, size, tile)
        if top_p < 1:
            wanted = top_p * _mass(logits, floor, peak, heat, size, tile)
            floor = _floor(logits, floor, peak, heat, wanted, False, size, tile)
        floor = tl.maximum(floor, peak + heat * tl.load(settings + 3))
        left = tl.load(settings + 4) * _mass(logits, floor, peak, heat, size, tile)
        drawn = tl.full([], size, tl.int32)
        for begin in range(0, size, tile):
            logit = _load(logits, begin, size, tile)
            weight = tl.where(logit >= floor, tl.exp((logit - peak) / heat), 0.0)
            is_past = (tl.cumsum(weight, 0) > left) & (weight > 0)
            drawn = tl.minimum(drawn, tl.min(tl.where(is_past, begin + tl.arange(0, tile), size), 0))
            left -= tl.sum(weight, 0)
        # Rounding may put the random draw past the last token. The likeliest token is used then.
        token = tl.where(drawn < size, drawn, token)
    tl.store(tokens + row, token)


def choose(logits: Tensor, settings: Tensor) -> Tensor:
    """Samples each row. Its `settings` are temperature, top_k, top_p, log(min_p) and a random number.

    A temperature of 0 is greedy, and a top_k of 0 keeps all tokens.
    """
    tokens, size = logits.new_empty(len(logits), dtype=torch.int32), logits.shape[1]
    tile = min(LARGEST_TILE, padded(size))
    constants = {"no_token": NO_TOKEN, "size": size, "tile": tile, "num_warps": max(1, tile // 256)}
    launch(_choose, (len(logits),), logits, settings, tokens, logits.stride(0), **constants)
    return tokens
