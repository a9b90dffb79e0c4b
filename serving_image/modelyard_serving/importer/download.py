"""Downloads a model atomically: its files appear in the destination all at once, or not at all."""

import errno
import fcntl
import hashlib
import logging
import os
import shutil
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path

from modelyard.errors import ModelError
from modelyard.quantities import readable_size
from modelyard.resources.model_import import ModelFacts
from modelyard.resources.reasons import Reason
from modelyard_common.launch import MODEL_FOLDER
from modelyard_serving.importer.progress import ProgressMeter
from modelyard_serving.importer.sources.transfer import RemoteFile, transfer
from modelyard_serving.store.record import (
    PARALLEL_FILES,
    RECORD,
    Record,
    checksum_of,
    damaged_files,
    read_record,
)

logger = logging.getLogger(__name__)

PARTS = ".cache"
PARTIAL = "partial-"

# Lists the source's files, at the given revision or else the spec's.
ListSource = Callable[[str | None], tuple[Record, list[RemoteFile]]]


def _flush(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def _fetch(file: RemoteFile, staging: Path, meter: ProgressMeter) -> None:
    """Downloads one file. It gets its final name only after it has been verified."""
    target = staging / file.name
    if target.exists() and target.stat().st_size == file.size:
        meter.advance(file.name, file.size)
        return
    part = staging / PARTS / hashlib.sha256(file.name.encode()).hexdigest()
    transfer(file, part, meter)
    target.parent.mkdir(parents=True, exist_ok=True)
    part.rename(target)
    logger.info("Downloaded %s, and checked its %s", file.name, "hash" if file.new_check else "size")


def _by_archive(files: list[RemoteFile]) -> list[list[RemoteFile]]:
    groups = defaultdict(list)
    for file in sorted(files, key=lambda one: one.offset):
        groups[file.archive or file.name].append(file)
    return list(groups.values())


def _fetch_in_turn(files: list[RemoteFile], staging: Path, meter: ProgressMeter) -> None:
    for file in files:
        _fetch(file, staging, meter)


def _check_capacity(staging: Path, total_bytes: int) -> None:
    disk = shutil.disk_usage(staging)
    usable = disk.free + sum(file.stat().st_size for file in staging.rglob("*") if file.is_file())
    # Some network file systems report no size.
    if disk.total and usable < total_bytes:
        message = f"The files take {readable_size(total_bytes)}, and the volume has {readable_size(usable)}."
        raise ModelError(Reason.DISK_FULL, f"{message} Raise storage.size.")


def _fetch_all(record: Record, files: list[RemoteFile], folder: Path, meter: ProgressMeter) -> None:
    """Downloads the files into the folder, and adds their checksums to its record."""
    (folder / PARTS).mkdir(parents=True, exist_ok=True)
    _check_capacity(folder, record.facts.total_bytes)
    with ThreadPoolExecutor(PARALLEL_FILES) as pool:
        try:
            for done in as_completed(
                [pool.submit(_fetch_in_turn, own, folder, meter) for own in _by_archive(files)]
            ):
                done.result()
        except BaseException:
            meter.abandon()
            pool.shutdown(cancel_futures=True)
            raise
        names = [file.name for file in files if file.name != RECORD]
        sums = dict(zip(names, pool.map(checksum_of, (folder / name for name in names)), strict=True))
    draft, record = folder / PARTS / RECORD, record.model_copy(update={"files": (record.files or {}) | sums})
    draft.write_text(record.model_dump_json(exclude_none=True))
    _flush(draft)
    draft.rename(folder / RECORD)
    shutil.rmtree(folder / PARTS)
    for path in (*(one for one in folder.rglob("*") if one.is_dir()), folder):
        _flush(path)


def _remove_partial_downloads(destination: Path, keeping: Path | None = None) -> None:
    """Removes what killed downloads left behind, since the branch may have moved to another commit."""
    for partial in destination.glob(f"{PARTIAL}*"):
        if partial != keeping and partial.is_dir():
            logger.info("Removing %s, which is no longer wanted", partial.name)
            shutil.rmtree(partial)


def _fill(record: Record, files: list[RemoteFile], destination: Path, meter: ProgressMeter) -> None:
    facts = record.facts
    logger.info("Downloading %s of %s at %s", readable_size(facts.total_bytes), record.repo, facts.revision)
    staging = destination / f"{PARTIAL}{facts.revision}"
    # Removed first, since the volume has room for only one copy.
    _remove_partial_downloads(destination, keeping=staging)
    _fetch_all(record, files, staging, meter)
    staging.rename(destination / MODEL_FOLDER)
    _flush(destination)


def _checked(list_source: ListSource, folder: Path, meter: ProgressMeter, *, is_new: bool) -> Record:
    if (record := read_record(folder)) is None:
        message = f"{folder / RECORD} is damaged, or from a later release. Delete the PVC or the folder."
        raise ModelError(Reason.UNSUPPORTED_MODEL, message)
    if damaged := [] if is_new else damaged_files(folder, record):
        logger.warning("Downloading again what is damaged: %s", ", ".join(damaged))
        files = [file for file in list_source(record.facts.revision)[1] if file.name in damaged]
        # Deleted first, since the volume has room for only one copy.
        for file in files:
            (folder / file.name).unlink(missing_ok=True)
        _fetch_all(record, files, folder, meter)
    return record


def download(list_source: ListSource, destination: Path, meter: ProgressMeter) -> ModelFacts:
    """Downloads or repairs the model. If the files are intact, it makes no network request."""
    try:
        destination.mkdir(parents=True, exist_ok=True)
        with (destination / "lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if is_new := not (destination / MODEL_FOLDER).exists():
                _fill(*list_source(None), destination, meter)
            else:
                _remove_partial_downloads(destination)
            return _checked(list_source, destination / MODEL_FOLDER, meter, is_new=is_new).facts
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            raise ModelError(Reason.DISK_FULL, Reason.DISK_FULL.meaning) from error
        if error.errno in (errno.EACCES, errno.EROFS) and str(error.filename).startswith(str(destination)):
            raise ModelError(
                Reason.VOLUME_NOT_MOUNTED,
                f"The user {os.getuid()} cannot write to the volume. Some drivers, such as Filestore's, "
                "ignore fsGroup for ReadWriteMany. Leave storage.accessModes out, or use another class.",
            ) from error
        raise
