"""Builds attention.cpp for a layer's sizes, and puts it in that layer's place."""

import ctypes
import os
import platform
import subprocess
from pathlib import Path

import torch
from torch import Tensor

from modelyard_serving.engine.batching.attention import PagedLayer
from modelyard_serving.engine.batching.batch import Group
from modelyard_serving.engine.batching.blocks import BLOCK_TOKENS

SOURCE = Path(__file__).with_name("attention.cpp")
# Sums may be reordered, but NaN must survive, which rules out -ffast-math.
FLAGS = "-std=c++17 -O3 -march=native -fopenmp -shared -fPIC -fno-math-errno -fno-trapping-math"
FLAGS += " -fno-signed-zeros -fassociative-math"
FLAGS += " -mprefer-vector-width=512" if platform.machine() == "x86_64" else ""


class _Layer(ctypes.Structure):
    _fields_ = (
        ("keys", ctypes.c_void_p),
        ("values", ctypes.c_void_p),
        ("tokens_per_head", ctypes.c_int64),
        ("window", ctypes.c_int64),
        ("scale", ctypes.c_float),
        ("softcap", ctypes.c_float),
    )


def compiler() -> str:
    return os.environ.get("CXX", "g++")


def _definitions(layer: PagedLayer) -> dict[str, int] | None:
    heads, dtype = layer.heads, layer.memory.dtype
    if heads.sinks is not None or dtype not in (torch.bfloat16, torch.float32):
        return None
    return {
        "BFLOAT16": int(dtype == torch.bfloat16),
        "BLOCK_TOKENS": BLOCK_TOKENS,
        "KEY_HEADS": heads.key_heads,
        "REPEATS": heads.query_heads // heads.key_heads,
        "KEY_SIZE": heads.key_size,
        "VALUE_SIZE": heads.value_size,
    }


def _library(folder: Path, definitions: dict[str, int]) -> Path:
    return folder / f"attention-{'-'.join(map(str, definitions.values()))}.so"


def build_kernels(layers: list[PagedLayer], folder: Path) -> None:
    for definitions in filter(None, map(_definitions, layers)):
        if not (library := _library(folder, definitions)).exists():
            sizes = [f"-D{name}={value}" for name, value in definitions.items()]
            subprocess.run([compiler(), *FLAGS.split(), *sizes, SOURCE, "-o", library], check=True)


class _KernelLayer(PagedLayer):
    """Takes contiguous tensors only, as a program gives them."""

    def __init__(self, layer: PagedLayer, library: ctypes.CDLL) -> None:
        super().__init__(layer.heads, layer.memory)
        heads, self._library = layer.heads, library
        tokens = self.keys.blocks_per_head * BLOCK_TOKENS
        planes = self.keys.tokens.data_ptr(), self.values.tokens.data_ptr()
        self._layer = ctypes.pointer(
            _Layer(*planes, tokens, heads.window or 0, heads.scale, heads.softcap or 0)
        )
        library.store.argtypes = (ctypes.c_void_p, ctypes.c_int64, *[ctypes.c_void_p] * 3)
        library.attend.argtypes = (ctypes.c_void_p, *[ctypes.c_int64] * 2, *[ctypes.c_void_p] * 4)

    def store(self, slots: Tensor, keys: Tensor, values: Tensor) -> None:
        self._library.store(self._layer, keys.shape[0], slots.data_ptr(), keys.data_ptr(), values.data_ptr())

    def attend_group(self, group: Group, queries: Tensor) -> Tensor:
        if group.rows != group.size:
            return super().attend_group(group, queries)
        result = queries.new_empty((group.size, self.heads.query_heads, self.heads.value_size))
        pointers = map(Tensor.data_ptr, (group.blocks, group.query_positions, queries, result))
        self._library.attend(self._layer, group.rows, group.length // BLOCK_TOKENS, *pointers)
        return result


def with_kernel(layer: PagedLayer, folder: Path) -> PagedLayer:
    """The result shares the layer's memory."""
    definitions = _definitions(layer)
    return _KernelLayer(layer, ctypes.CDLL(_library(folder, definitions))) if definitions else layer
