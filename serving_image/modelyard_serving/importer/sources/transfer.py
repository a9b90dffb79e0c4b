"""Downloads one file, resuming after a stall or a broken connection, and verifying its hash."""

import logging
import os
import time
from collections.abc import Callable, Generator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from modelyard.errors import ModelError
from modelyard.quantities import MIB
from modelyard.resources.reasons import Reason
from modelyard_serving.importer.progress import ProgressMeter
from modelyard_serving.importer.sources.checksums import HashCheck

logger = logging.getLogger(__name__)

STALL_SECONDS = 20.0
# Fewer bytes than this within STALL_SECONDS are a stall too.
MIN_PROGRESS_BYTES = 16 * 1024
FIRST_PAUSE_SECONDS = 1.0
LONGEST_PAUSE_SECONDS = 300
# In a row, with no progress. After them, the Job's own, longer pauses take over.
MAX_RETRIES = 5
MAX_MISMATCHES = 3
# Unwritten pages count against the pod's memory.
FLUSH_BYTES = 32 * MIB

Chunks = Generator[bytes, None, None]


class UnreachableError(ModelError):
    """Trying again may help."""

    def __init__(self, message: str, retry_after: float = 0) -> None:
        super().__init__(Reason.HUB_UNREACHABLE, message)
        self.retry_after = retry_after


@dataclass(frozen=True)
class RemoteFile:
    name: str
    size: int
    # None where the source gives no hash that can be computed here.
    new_check: Callable[[], HashCheck] | None
    # Streams the bytes from a start offset to an end offset, or to the file's end.
    stream: Callable[[int, int | None], Chunks]
    # For a file that cannot be streamed: downloads it into a folder, and returns its path.
    download_whole: Callable[[Path], Path] | None = None


def _flush(output: BinaryIO) -> None:
    output.flush()
    os.fsync(output.fileno())
    if hasattr(os, "posix_fadvise"):
        os.posix_fadvise(output.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)


def _steady(file: RemoteFile, start: int) -> Chunks:
    """Streams the file, and raises if it slows to a trickle, which the clients' timeouts would miss."""
    since, received = time.monotonic(), 0
    with closing(file.stream(start, None)) as chunks:
        for chunk in chunks:
            yield chunk
            received += len(chunk)
            if received >= MIN_PROGRESS_BYTES:
                since, received = time.monotonic(), 0
            elif time.monotonic() - since > STALL_SECONDS:
                raise UnreachableError(f"The download of {file.name} has all but stalled.")


def _append(file: RemoteFile, output: BinaryIO, check: HashCheck | None, meter: ProgressMeter) -> None:
    flushed = output.tell()
    with closing(_steady(file, flushed)) as chunks:
        for chunk in chunks:
            output.write(chunk)
            if check:
                check.update(chunk)
            meter.advance(file.name, output.tell())
            if output.tell() > file.size:
                return
            if output.tell() - flushed >= FLUSH_BYTES:
                _flush(output)
                flushed = output.tell()
    if output.tell() < file.size:
        raise UnreachableError(f"The download of {file.name} ended early.")


def _complete(file: RemoteFile, output: BinaryIO, meter: ProgressMeter) -> bool:
    """Returns whether the bytes are right."""
    check, breaks = file.new_check and file.new_check(), 0
    output.seek(0)
    while chunk := output.read(MIB):
        if check:
            check.update(chunk)
    while (start := output.tell()) < file.size:
        try:
            _append(file, output, check, meter)
        except UnreachableError as error:
            breaks = 1 if output.tell() - start >= MIN_PROGRESS_BYTES else breaks + 1
            if breaks >= MAX_RETRIES:
                raise
            logger.warning("%s Going on from byte %d.", error, output.tell())
            pause = max(FIRST_PAUSE_SECONDS * 2 ** (breaks - 1), error.retry_after)
            meter.pause(file.name, str(error), min(pause, LONGEST_PAUSE_SECONDS))
    return output.tell() == file.size and (check is None or check.holds())


def transfer(file: RemoteFile, part: Path, meter: ProgressMeter) -> None:
    """Resumes from what `part` holds, and returns once it is complete, verified and on the disk."""
    for _ in range(MAX_MISMATCHES):
        if file.download_whole and not (part.exists() and part.stat().st_size == file.size):
            file.download_whole(part.with_suffix(".whole")).replace(part)
        with part.open("a+b") as output:
            if _complete(file, output, meter):
                meter.advance(file.name, file.size)
                return _flush(output)
            logger.warning("%s does not have the size or hash that its source names.", file.name)
            output.truncate(0)
    raise ModelError(Reason.CHECKSUM_MISMATCH, f"{file.name}: {Reason.CHECKSUM_MISMATCH.meaning}")
