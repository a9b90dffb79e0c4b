"""Fills a destination, so that the model's files appear there all at once or not at all."""

import errno
import fcntl
import hashlib
import logging
import os
import shutil
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path
from typing import Literal

from modelyard.errors import ModelError
from modelyard.launch import MODEL_FOLDER
from modelyard.quantities import readable_size
from modelyard.resources.model_import import ModelFacts
from modelyard.resources.reasons import Reason
from modelyard.resources.schema import Schema
from modelyard_serving.importer.progress import Meter
from modelyard_serving.importer.transfer import RemoteFile, transfer

logger = logging.getLogger(__name__)

RECORD = "modelyard.json"
PARTS = ".cache"
PARALLEL_FILES = 4


class Record(Schema):
    """Lies beside the files, and says what they are."""

    format: Literal[1] = 1
    repo: str
    facts: ModelFacts


def _flush(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def _fetch(file: RemoteFile, staging: Path, meter: Meter) -> None:
    """A file gets its name only once it has been checked."""
    target = staging / file.name
    if target.exists() and target.stat().st_size == file.size:
        meter.advance(file.name, file.size)
        return
    part = staging / PARTS / hashlib.sha256(file.name.encode()).hexdigest()
    transfer(file, part, meter)
    target.parent.mkdir(parents=True, exist_ok=True)
    part.rename(target)
    logger.info("Downloaded %s, and checked its %s", file.name, "hash" if file.new_check else "size")


def _check_room(staging: Path, total_bytes: int) -> None:
    disk = shutil.disk_usage(staging)
    room = disk.free + sum(file.stat().st_size for file in staging.rglob("*") if file.is_file())
    # Some network file systems give no figures.
    if disk.total and room < total_bytes:
        message = f"The files take {readable_size(total_bytes)}, and the volume has {readable_size(room)}."
        raise ModelError(Reason.DISK_FULL, f"{message} Raise storage.size.")


def _fill(record: Record, files: list[RemoteFile], destination: Path, meter: Meter) -> None:
    facts = record.facts
    staging = destination / f"partial-{facts.revision}"
    (staging / PARTS).mkdir(parents=True, exist_ok=True)
    _check_room(staging, facts.total_bytes)
    logger.info("Downloading %s of %s at %s", readable_size(facts.total_bytes), record.repo, facts.revision)
    with ThreadPoolExecutor(PARALLEL_FILES) as pool:
        try:
            for done in as_completed([pool.submit(_fetch, file, staging, meter) for file in files]):
                done.result()
        except BaseException:
            meter.abandon()
            pool.shutdown(cancel_futures=True)
            raise
    (staging / RECORD).write_text(record.model_dump_json(exclude_none=True))
    shutil.rmtree(staging / PARTS)
    for path in (staging / RECORD, *(one for one in staging.rglob("*") if one.is_dir()), staging):
        _flush(path)
    staging.rename(destination / MODEL_FOLDER)
    _flush(destination)


def download(
    survey: Callable[[], tuple[Record, list[RemoteFile]]], destination: Path, meter: Meter
) -> ModelFacts:
    """`survey` is not called if the files are in place, so that needs no network."""
    finished = destination / MODEL_FOLDER / RECORD
    try:
        destination.mkdir(parents=True, exist_ok=True)
        with (destination / "lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not finished.exists():
                _fill(*survey(), destination, meter)
            return Record.model_validate_json(finished.read_bytes(), extra="ignore").facts
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            raise ModelError(Reason.DISK_FULL, Reason.DISK_FULL.meaning) from error
        raise
