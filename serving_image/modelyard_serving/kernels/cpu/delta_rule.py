"""One layer of Qwen3.5's linear attention, on the kernel in delta_rule.h."""

import ctypes
from collections.abc import Sequence

import torch
from torch import Tensor

from modelyard_serving.kernels.cpu.build import address, floats, library


class DeltaLayer(ctypes.Structure):
    _fields_ = (
        *(
            (name, ctypes.c_void_p)
            for name in ("convolution", "decay_rates", "time_biases", "gains", "states")
        ),
        *((name, ctypes.c_int64) for name in ("key_heads", "value_heads", "key_size", "value_size", "taps")),
        ("epsilon", ctypes.c_float),
    )


class Segments(ctypes.Structure):
    _fields_ = (("first", ctypes.POINTER(ctypes.c_int64)), ("count", ctypes.c_int64))


def packed_segments(segments: Sequence[tuple[int, int, int, int]]) -> Segments:
    numbers = [number for segment in segments for number in segment]
    return Segments((ctypes.c_int64 * len(numbers))(*numbers), len(segments))


class DeltaRule:
    def __init__(
        self,
        convolution: Tensor,
        a_log: Tensor,
        time_biases: Tensor,
        gains: Tensor,
        key_heads: int,
        epsilon: float,
    ) -> None:
        """`convolution` is shaped (channels, 1, taps)."""
        (channels, _, taps), heads, value_size = convolution.shape, len(a_log), len(gains)
        key_size = (channels - heads * value_size) // 2 // key_heads
        weights = convolution[:, 0].t(), a_log.float().exp(), time_biases, gains
        self._weights, self._outputs = [floats(one).clone() for one in weights], heads * value_size
        self.values_per_slot = (taps - 1) * channels + heads * key_size * value_size
        sizes = key_heads, heads, key_size, value_size, taps
        self.layer = ctypes.pointer(DeltaLayer(*map(address, self._weights), None, *sizes, epsilon))

    def use(self, states: Tensor) -> None:
        self._states = states
        self.layer.contents.states = address(states)

    def __call__(self, segments: Segments, projected: Tensor) -> Tensor:
        kernels, rows = (
            library(),
            projected.to(torch.float32, memory_format=torch.contiguous_format, copy=True),
        )
        assert kernels is not None
        results = rows.new_empty(len(rows), self._outputs)
        kernels.modelyard_delta_rule(
            self.layer, ctypes.byref(segments), len(rows), *map(address, (rows, results))
        )
        return results.to(projected.dtype)
