"""Releases the checkpoint's mapped pages once their weights have been converted."""

import ctypes
import mmap
import sys
from collections.abc import Iterable
from pathlib import Path

from torch import Tensor


class MappedCheckpoint:
    """The weight files that transformers has mapped. A page that was read stays resident until released."""

    def __init__(self, folder: str) -> None:
        files = {str(file.resolve()) for file in Path(folder).glob("*.safetensors")}
        maps = (
            Path("/proc/self/maps").read_text(errors="replace").splitlines()
            if sys.platform == "linux"
            else []
        )
        spans = (line.partition(" ")[0].split("-") for line in maps if line.split(maxsplit=5)[-1] in files)
        self._spans = [range(int(start, 16), int(end, 16)) for start, end in spans]

    def release(self, tensors: Iterable[Tensor]) -> None:
        """Drops the tensors' pages. The tensors must be unmodified, since a later read reloads the file."""
        for tensor in tensors:
            start = tensor.data_ptr() + -tensor.data_ptr() % mmap.PAGESIZE
            size = (tensor.data_ptr() + tensor.nbytes - start) // mmap.PAGESIZE * mmap.PAGESIZE
            if size > 0 and any(start in span and start + size <= span.stop for span in self._spans):
                ctypes.CDLL(None).madvise(ctypes.c_void_p(start), ctypes.c_size_t(size), mmap.MADV_DONTNEED)
