"""Splits a model's layers over several GPUs, with successive layers on each."""

from itertools import accumulate

import torch


def split_layers(sizes: list[int], total: int, devices: list[torch.device]) -> list[torch.device]:
    """Each layer's device. The bytes of `total` that are in no layer count toward the first device."""
    starts = accumulate(sizes[:-1], initial=total - sum(sizes))
    return [
        devices[int((start + size / 2) / total * len(devices))]
        for start, size in zip(starts, sizes, strict=True)
    ]
