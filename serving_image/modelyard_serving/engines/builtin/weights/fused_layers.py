"""Gives a transformers model the fused GPU kernels, in each module that computes just what a kernel does.

Families share names and differ in details, so each module's own code is first compared with the formula.
"""

import copy
import inspect
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from types import FunctionType, MethodType
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import silu

from modelyard_serving.kernels.gpu import elementwise

ROPE = "apply_rotary_pos_emb"
PROJECTIONS = ("gate_proj", "up_proj", "down_proj")


def _random(*shape: int, seed: int = 0) -> Tensor:
    return torch.randn(shape, generator=torch.Generator().manual_seed(seed))


def _agrees(own: Callable[[], Tensor], expected: Tensor) -> bool:
    # A module that takes other arguments raises, in whichever way.
    with suppress(Exception):
        return (actual := own()).shape == expected.shape and torch.allclose(actual, expected, 1e-4, 1e-5)
    return False


def _with(module: nn.Module, **parts: object) -> nn.Module:
    """A stand-alone copy, on the CPU and in float32, whatever the module's own weights are."""
    twin = copy.copy(module)
    vars(twin).update(parts)
    return twin


def _fuse_norm(norm: Any) -> None:
    epsilon, weight = (
        getattr(norm, "variance_epsilon", getattr(norm, "eps", None)),
        getattr(norm, "weight", None),
    )
    if not (isinstance(epsilon, float) and isinstance(weight, Tensor) and weight.dim() == 1):
        return
    # Small values, so that the epsilon shows.
    values, gains = _random(2, len(weight)) * epsilon**0.5, _random(len(weight), seed=1)
    normed = values * (values.square().mean(-1, keepdim=True) + epsilon).rsqrt()
    own = partial(type(norm).forward, _with(norm, weight=gains), values)
    if (offset := next((one for one in (0.0, 1.0) if _agrees(own, normed * (gains + one))), None)) is None:
        return
    unfused = norm.forward

    def forward(values: Tensor, *more: Any, **named: Any) -> Any:
        # Some take a gate too.
        if more or named:
            return unfused(values, *more, **named)
        return elementwise.rms_norm(values, norm.weight, epsilon, offset)

    norm.forward = forward


def _fuse_mlp(mlp: Any) -> None:
    # Large values, so that a clamp shows.
    values, factors = _random(1, 3, 8) * 100, (0.5, 2.0, 3.0)
    scaled = {name: partial(torch.mul, other=one) for name, one in zip(PROJECTIONS, factors, strict=True)}
    if _agrees(partial(type(mlp).forward, _with(mlp, **scaled), values), silu(values / 2) * values * 6):
        mlp.forward = lambda values: mlp.down_proj(
            elementwise.swiglu(mlp.gate_proj(values), mlp.up_proj(values))
        )


@cache
def _fused_rope(own: Callable[..., tuple[Tensor, Tensor]]) -> Callable[..., tuple[Tensor, Tensor]]:
    queries, keys, angles = _random(1, 4, 3, 8), _random(1, 2, 3, 8, seed=1), _random(1, 3, 8, seed=2)
    both, (cosines, sines) = torch.cat((queries, keys), 1), (angles.cos(), angles.sin())
    expected = both * cosines + torch.cat((-both[..., 4:], both[..., :4]), -1) * sines
    if not _agrees(lambda: torch.cat(own(queries, keys, cosines, sines), 1), expected):
        return own

    def rope(*tensors: Tensor, **named: Any) -> tuple[Tensor, Tensor]:
        fits = len(tensors) == 4 and not named and elementwise.fits_rope(*tensors[:3])
        return elementwise.rope(*tensors) if fits else own(*tensors, **named)

    return rope


def _fuse_rope(attention: nn.Module, own: FunctionType) -> None:
    """This module gets its own copy of the function. Other models of its class keep transformers' RoPE."""
    names = {**own.__globals__, ROPE: _fused_rope(own.__globals__[ROPE])}
    forward = FunctionType(own.__code__, names, own.__name__, own.__defaults__, own.__closure__)
    forward.__kwdefaults__ = own.__kwdefaults__
    attention.forward = MethodType(forward, attention)


def _freeze_frequencies(rotary: Any, max_total_tokens: int) -> None:
    """These two kinds read the longest position at each step, a sync, to see if it is beyond their limit."""
    limits = {
        "dynamic": getattr(rotary, "original_max_seq_len", 0),
        "longrope": rotary.config.rope_parameters.get("original_max_position_embeddings", 0),
    }
    if max_total_tokens <= limits.get(rotary.rope_type, 0):
        rotary.rope_type = "default"


def fuse_layers(decoder: nn.Module, max_total_tokens: int) -> None:
    for module in decoder.modules():
        # transformers wraps it, to swap in kernels from the hub.
        forward = inspect.unwrap(type(module).forward)
        if type(module).__name__.endswith("RMSNorm"):
            _fuse_norm(module)
        elif all(hasattr(module, name) for name in PROJECTIONS):
            _fuse_mlp(module)
        elif isinstance(forward, FunctionType) and ROPE in set(forward.__code__.co_names) & set(
            forward.__globals__
        ):
            _fuse_rope(module, forward)
        elif getattr(module, "rope_type", None) in ("dynamic", "longrope"):
            _freeze_frequencies(module, max_total_tokens)
