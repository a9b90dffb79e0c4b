"""Downloads one file, resuming after a stall or a broken connection, and verifying its hash."""

import logging
import os
import time
from collections.abc import Callable, Generator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

import httpx2

from modelyard.errors import ModelError
from modelyard.quantities import MIB
from modelyard.resources.reasons import Reason
from modelyard_serving.importer.progress import ProgressMeter
from modelyard_serving.importer.sources.checksums import HashCheck

logger = logging.getLogger(__name__)

STALL_SECONDS = 20.0
# Receiving fewer bytes than this within STALL_SECONDS also counts as a stall.
MIN_PROGRESS_BYTES = 16 * 1024
FIRST_PAUSE_SECONDS = 1.0
LONGEST_PAUSE_SECONDS = 300
# Consecutive retries with no progress. After these, the Job's own, longer backoff takes over.
MAX_RETRIES = 5
MAX_MISMATCHES = 3
# Dirty pages count against the pod's memory limit, so they are flushed this often.
FLUSH_BYTES = 32 * MIB

Chunks = Generator[bytes, None, None]


class UnreachableError(ModelError):
    """The source did not answer properly, and a retry may help."""

    def __init__(self, message: str, retry_after: float = 0) -> None:
        super().__init__(Reason.HUB_UNREACHABLE, message)
        self.retry_after = retry_after


@dataclass(frozen=True)
class RemoteFile:
    name: str
    size: int
    # Creates a check of the file's hash. None if the source gives no hash that can be computed here.
    new_check: Callable[[], HashCheck] | None
    # Streams the bytes from a start offset to an end offset, or to the file's end.
    stream: Callable[[int, int | None], Chunks]
    # For a file that cannot be streamed: downloads it into a folder, and returns its path.
    download_whole: Callable[[Path], Path] | None = None
    # The files of one archive are fetched one after the other, by their offsets.
    archive: str | None = None
    offset: int = 0


def from_start(response: httpx2.Response, start: int) -> Chunks:
    """Yields a range response's bytes from `start`, even if the server ignored the Range header."""
    unwanted = 0 if response.status_code == 206 else start
    for chunk in response.iter_bytes():
        if wanted := chunk[unwanted:]:
            yield wanted
        unwanted = max(0, unwanted - len(chunk))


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


def resuming(file: RemoteFile) -> Chunks:
    """Streams the whole file, and resumes after a broken connection."""
    done = breaks = 0
    while (start := done) < file.size:
        try:
            for chunk in _steady(file, start):
                yield chunk[: file.size - done]
                if (done := done + len(chunk)) >= file.size:
                    return
            raise UnreachableError(f"The download of {file.name} ended early.")
        except UnreachableError as error:
            breaks = _count_break(error, breaks, done - start)
            time.sleep(_pause(error, breaks))


def _count_break(error: UnreachableError, breaks: int, progress: int) -> int:
    """Returns the new count of consecutive broken transfers, or raises the error after too many."""
    if (breaks := 1 if progress >= MIN_PROGRESS_BYTES else breaks + 1) >= MAX_RETRIES:
        raise error
    return breaks


def _pause(error: UnreachableError, breaks: int) -> float:
    return min(max(FIRST_PAUSE_SECONDS * 2.0 ** (breaks - 1), error.retry_after), LONGEST_PAUSE_SECONDS)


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
    """Downloads the rest of the file, and returns whether its size and hash are right."""
    check, breaks = file.new_check and file.new_check(), 0
    output.seek(0)
    while chunk := output.read(MIB):
        if check:
            check.update(chunk)
    while (start := output.tell()) < file.size:
        try:
            _append(file, output, check, meter)
        except UnreachableError as error:
            breaks = _count_break(error, breaks, output.tell() - start)
            logger.warning("%s Going on from byte %d.", error, output.tell())
            meter.pause(file.name, str(error), _pause(error, breaks))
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
