"""The base class of the hub, S3 and OCI sources: remote files that can be read by byte range."""

import json
import math
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

from pydantic import Field, TypeAdapter, ValidationError

from modelyard.validation import describe_problems
from modelyard_serving.importer.progress import ProgressMeter
from modelyard_serving.importer.sources.transfer import RemoteFile, UnreachableError, transfer
from modelyard_serving.store.files import LARGEST_JSON, TensorHeader, stays_inside, unsupported

LENGTH_BYTES = 8
Count = Annotated[int, Field(ge=0, lt=2**64, strict=True)]


@dataclass(frozen=True)
class Tensor:
    dtype: str
    shape: Annotated[list[Count], Field(max_length=64, fail_fast=True)]
    data_offsets: tuple[Count, Count]


TENSORS: TypeAdapter[dict[str, Tensor]] = TypeAdapter(Annotated[dict[str, Tensor], Field(fail_fast=True)])


def _read(file: RemoteFile, start: int, end: int) -> bytes:
    content = bytearray()
    with closing(file.stream(start, end)) as chunks:
        for chunk in chunks:
            content += chunk
            if len(content) >= end - start:
                return bytes(content[: end - start])
    raise UnreachableError(f"The header of {file.name} ended early.")


def _tensors(file: RemoteFile) -> dict[str, TensorHeader]:
    length = int.from_bytes(_read(file, 0, LENGTH_BYTES), "little") if file.size > LENGTH_BYTES else 0
    if not 0 < length <= min(LARGEST_JSON, file.size - LENGTH_BYTES):
        raise ValueError("it does not begin with the length of a header")
    header = json.loads(_read(file, LENGTH_BYTES, LENGTH_BYTES + length))
    tensors = TENSORS.validate_python({name: one for name, one in header.items() if name != "__metadata__"})
    data_bytes = file.size - LENGTH_BYTES - length
    values = sum(math.prod(one.shape) for one in tensors.values())
    # The smallest dtype takes half a byte per value.
    if values > 2 * data_bytes or any(one.data_offsets[1] > data_bytes for one in tensors.values()):
        raise ValueError("it is shorter than its header says")
    return {name: TensorHeader(one.dtype, one.shape) for name, one in tensors.items()}


class Remote(ABC):
    revision: str | None = None

    def __init__(self, title: str, names: Iterable[str]) -> None:
        self.title = title
        self.names: Collection[str] = set(filter(stays_inside, names))
        self._files: dict[str, RemoteFile] = {}

    @abstractmethod
    def _describe(self, name: str) -> RemoteFile: ...

    def revision_of(self, names: list[str]) -> str | None:
        """The revision that identifies these files' content."""
        return self.revision

    def file(self, name: str) -> RemoteFile:
        if name not in self._files:
            self._files[name] = self._describe(name)
        return self._files[name]

    def size(self, name: str) -> int:
        return self.file(name).size

    def read(self, name: str) -> bytes:
        with TemporaryDirectory() as folder:
            transfer(self.file(name), path := Path(folder, "file"), ProgressMeter())
            return path.read_bytes()

    def tensors(self, safetensors_name: str) -> dict[str, TensorHeader]:
        try:
            return _tensors(self.file(safetensors_name))
        except (ValueError, AttributeError, RecursionError) as error:
            cause = describe_problems(error.errors()) if isinstance(error, ValidationError) else error
            raise unsupported(self, f"has a damaged {safetensors_name}: {cause}.") from None
