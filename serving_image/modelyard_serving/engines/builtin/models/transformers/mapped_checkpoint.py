"""Releases the checkpoint's mapped pages once their weights have been converted."""

import mmap
from collections.abc import Iterable
from pathlib import Path

from torch import Tensor

from modelyard_serving.memory import advise, mapped_files, whole_pages


class MappedCheckpoint:
    """The weight files that transformers has mapped. A page that was read stays resident until released."""

    def __init__(self, folder: str) -> None:
        files = {str(file.resolve()) for file in Path(folder).glob("*.safetensors")}
        self._spans = [span for span, path in mapped_files() if path in files]

    def release(self, tensors: Iterable[Tensor]) -> None:
        """Drops the tensors' pages. The tensors must be unmodified, since a later read reloads the file."""
        for tensor in tensors:
            pages = whole_pages(tensor.data_ptr(), tensor.nbytes)
            if any(pages.start in span and pages.stop <= span.stop for span in self._spans):
                advise(pages, mmap.MADV_DONTNEED)
