"""Swaps the written parts of a CPU's KV cache to a file, and back."""

import logging
from dataclasses import dataclass
from tempfile import TemporaryFile
from typing import IO

import torch
from torch import Tensor

logger = logging.getLogger(__name__)

PART_BYTES = 256 * 1024


@dataclass(frozen=True)
class Swapped:
    file: IO[bytes]
    parts: list[memoryview]

    def swap_in(self) -> None:
        with self.file as file:
            file.seek(0)
            for part in self.parts:
                part[:] = file.read(len(part))


def swap_out(memory: list[Tensor]) -> Swapped | None:
    """None if the disk is full. The memory must be all zeros before `swap_in`."""
    every = (part for one in memory for part in one.view(torch.uint8).split(PART_BYTES))
    parts = [part.data for part in (one.numpy() for one in every) if part.max()]
    try:
        file = TemporaryFile()  # noqa: SIM115
        file.writelines(parts)
        file.flush()
    except OSError as error:
        logger.warning("The paused requests will be prefilled again: %s", error)
        return None
    return Swapped(file, parts)
