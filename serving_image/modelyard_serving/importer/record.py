"""The file that lies beside a download, and says what it is."""

import zlib
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Literal

from modelyard.quantities import MIB
from modelyard.resources.model_import import ModelFacts
from modelyard.resources.schema import Schema
from modelyard_serving.importer.files import stays_inside

RECORD = "modelyard.json"
PARALLEL_FILES = 4


class Sum(Schema):
    """Against a disk's mishaps, and quick enough for every start. The source's own hash is checked once."""

    size: int
    crc32: int


class Record(Schema):
    format: Literal[1] = 1
    repo: str
    facts: ModelFacts
    # A volume with none is served unchecked.
    files: dict[str, Sum] | None = None


def read_record(folder: Path) -> Record | None:
    with suppress(OSError, ValueError):
        return Record.model_validate_json((folder / RECORD).read_bytes(), extra="ignore")
    return None


def sum_of(path: Path) -> Sum:
    crc32 = 0
    with path.open("rb") as file:
        while chunk := file.read(8 * MIB):
            crc32 = zlib.crc32(chunk, crc32)
        return Sum(size=file.tell(), crc32=crc32)


def damaged_files(folder: Path, record: Record) -> list[str]:
    sums = {name: one for name, one in (record.files or {}).items() if stays_inside(name)}

    def is_whole(name: str) -> bool:
        with suppress(OSError):
            return (folder / name).stat().st_size == sums[name].size and sum_of(folder / name) == sums[name]
        return False

    with ThreadPoolExecutor(PARALLEL_FILES) as pool:
        return [name for name, whole in zip(sums, pool.map(is_whole, sums), strict=True) if not whole]
