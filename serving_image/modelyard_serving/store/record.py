"""modelyard.json, which records a download's source, facts and checksums."""

import zlib
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Literal

from modelyard.quantities import MIB
from modelyard.resources.model_import import ModelFacts
from modelyard.resources.schema import Schema
from modelyard_serving.store.files import stays_inside

RECORD = "modelyard.json"
PARALLEL_FILES = 4


class FileChecksum(Schema):
    """A checksum that is fast enough for every start. The download itself checks the source's hash."""

    size: int
    crc32: int


class Record(Schema):
    format: Literal[1] = 1
    repo: str
    facts: ModelFacts
    # Each file's checksum. A record without them is served unchecked.
    files: dict[str, FileChecksum] | None = None


def read_record(folder: Path) -> Record | None:
    with suppress(OSError, ValueError):
        return Record.model_validate_json((folder / RECORD).read_bytes(), extra="ignore")
    return None


def checksum_of(path: Path) -> FileChecksum:
    crc32 = 0
    with path.open("rb") as file:
        while chunk := file.read(8 * MIB):
            crc32 = zlib.crc32(chunk, crc32)
        return FileChecksum(size=file.tell(), crc32=crc32)


def damaged_files(folder: Path, record: Record) -> list[str]:
    sums = {name: one for name, one in (record.files or {}).items() if stays_inside(name)}

    def is_whole(name: str) -> bool:
        with suppress(OSError):
            path, expected = folder / name, sums[name]
            return path.stat().st_size == expected.size and checksum_of(path) == expected
        return False

    with ThreadPoolExecutor(PARALLEL_FILES) as pool:
        return [name for name, whole in zip(sums, pool.map(is_whole, sums), strict=True) if not whole]
