"""What a hub and a store have in common: files that are read in ranges."""

import json
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from pydantic import NonNegativeInt, TypeAdapter

from modelyard_serving.importer.files import LARGEST_JSON, stays_inside, unsupported
from modelyard_serving.importer.progress import Meter
from modelyard_serving.importer.transfer import RemoteFile, UnreachableError, transfer

LENGTH_BYTES = 8
SHAPES = TypeAdapter(dict[str, list[NonNegativeInt]])


def _read(file: RemoteFile, start: int, end: int) -> bytes:
    content = bytearray()
    with closing(file.stream(start, end)) as chunks:
        for chunk in chunks:
            content += chunk
            if len(content) >= end - start:
                return bytes(content[: end - start])
    raise UnreachableError(f"The header of {file.name} ended early.")


def _shapes(file: RemoteFile) -> dict[str, list[int]]:
    length = int.from_bytes(_read(file, 0, LENGTH_BYTES), "little") if file.size > LENGTH_BYTES else 0
    if not 0 < length <= min(LARGEST_JSON, file.size - LENGTH_BYTES):
        raise ValueError("it does not begin with the length of a header")
    header = json.loads(_read(file, LENGTH_BYTES, LENGTH_BYTES + length))
    tensors = {name: tensor for name, tensor in header.items() if name != "__metadata__"}
    if any(LENGTH_BYTES + length + tensor["data_offsets"][1] > file.size for tensor in tensors.values()):
        raise ValueError("it is shorter than its header says")
    return SHAPES.validate_python({name: tensor["shape"] for name, tensor in tensors.items()})


class Remote(ABC):
    revision: str | None = None

    def __init__(self, title: str, names: Iterable[str]) -> None:
        self.title = title
        self.names: Collection[str] = set(filter(stays_inside, names))
        self._files: dict[str, RemoteFile] = {}

    @abstractmethod
    def _describe(self, name: str) -> RemoteFile: ...

    def revision_of(self, names: list[str]) -> str | None:
        """What stands for these files' content."""
        return self.revision

    def file(self, name: str) -> RemoteFile:
        if name not in self._files:
            self._files[name] = self._describe(name)
        return self._files[name]

    def size(self, name: str) -> int:
        return self.file(name).size

    def read(self, name: str) -> bytes:
        with TemporaryDirectory() as folder:
            transfer(self.file(name), path := Path(folder, "file"), Meter())
            return path.read_bytes()

    def shapes(self, safetensors_name: str) -> dict[str, list[int]]:
        try:
            return _shapes(self.file(safetensors_name))
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
            raise unsupported(self, f"has a damaged {safetensors_name}: {error}.") from None
