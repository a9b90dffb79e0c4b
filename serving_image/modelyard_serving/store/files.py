"""The interface to a model's files, whether they are on the hub, in S3, in a registry or on a disk."""

import json
from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple, Protocol

from modelyard.errors import ModelError
from modelyard.quantities import MIB
from modelyard.resources.reasons import Reason
from modelyard.resources.schema import Json

# The index of the largest public models is about 15 MiB.
LARGEST_JSON = 64 * MIB


class TensorHeader(NamedTuple):
    # The dtype as safetensors spells it, such as BF16.
    dtype: str
    shape: list[int]


class Files(Protocol):
    @property
    def title(self) -> str: ...

    @property
    def revision(self) -> str | None: ...

    @property
    def names(self) -> Collection[str]: ...

    def size(self, name: str) -> int: ...

    def read(self, name: str) -> bytes: ...

    def tensors(self, safetensors_name: str) -> dict[str, TensorHeader]: ...


def stays_inside(name: str) -> bool:
    return "\0" not in name and not {"", ".", ".."} & set(name.split("/"))


def unsupported(files: Files, problem: str) -> ModelError:
    return ModelError(Reason.UNSUPPORTED_MODEL, f"{files.title} {problem}")


def read_document(files: Files, name: str, encoding: str | None = None) -> object:
    """Parses a JSON file. With no `encoding`, any encoding that JSON allows is accepted."""
    if files.size(name) > LARGEST_JSON:
        raise unsupported(files, f"has a {name} of over {LARGEST_JSON // MIB} MiB.")
    content = files.read(name)
    try:
        return json.loads(content.decode(encoding) if encoding else content)
    except (ValueError, RecursionError) as error:
        raise unsupported(files, f"has a {name} that is not valid JSON: {error}.") from None


def check_json(files: Files, name: str) -> None:
    """Raises unless the file is valid JSON in UTF-8 with no BOM, which is all that the libraries read."""
    read_document(files, name, "utf-8")


def read_json(files: Files, name: str) -> Json:
    if not isinstance(document := read_document(files, name), dict):
        raise unsupported(files, f"has a {name} that is not a JSON object.")
    return document


def partial_folder(folder: Path) -> Path:
    """Where a copy of a folder is kept until it is whole."""
    return folder.with_suffix(".partial")
