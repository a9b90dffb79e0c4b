"""A short hash of the model that a server runs. It changes when the weights do."""

import hashlib
import os
from pathlib import Path

from pydantic_core import to_json

from modelyard.quantities import GIB
from modelyard_common.launch import ServingSpec
from modelyard_serving.store.record import checksum_of, read_record

# A larger folder with no record is hashed by sizes and mtimes, since reading it would slow the start.
MOST_HASHED_BYTES = GIB


def _files(folder: Path) -> dict[str, Path]:
    found = []
    for parent, folders, names in os.walk(folder):
        # Git and the hub's client keep their own state in hidden folders.
        folders[:] = [name for name in folders if not name.startswith(".")]
        found += [Path(parent, name) for name in names if not name.startswith(".")]
    return {str(path.relative_to(folder)): path for path in found if path.is_file()}


def _summary(path: Path, *, reads: bool) -> tuple[int, int]:
    if reads and os.access(path, os.R_OK):
        checksum = checksum_of(path)
        return checksum.size, checksum.crc32
    stat = path.stat()
    return stat.st_size, stat.st_mtime_ns


def _contents(folder: Path) -> list[tuple[bytes, int, int]]:
    if (record := read_record(folder)) and record.files:
        summaries = {name: (one.size, one.crc32) for name, one in record.files.items()}
    else:
        files = _files(folder)
        reads = sum(path.stat().st_size for path in files.values()) <= MOST_HASHED_BYTES
        summaries = {name: _summary(path, reads=reads) for name, path in files.items()}
    return sorted((os.fsencode(name), *summary) for name, summary in summaries.items())


def _hash(parts: object) -> str:
    return hashlib.sha256(to_json(parts, bytes_mode="hex")).hexdigest()


def fingerprint(spec: ServingSpec) -> str:
    parts: list[object]
    if source := spec.hosted:
        parts = [source.provider, source.model, source.base_url]
    else:
        # The empty list is part of every fingerprint that clients have seen.
        parts = [_contents(Path(spec.folder)), [], spec.config.dtype, spec.config.quantization]
    return f"fp_{_hash(parts)[:16]}"


def adapter_fingerprint(folder: Path) -> str:
    return _hash(_contents(folder))[:8]
