"""Copies a folder into the pod, from the Job that serves its volume."""

import asyncio
import shutil
import zlib
from collections.abc import Callable
from functools import partial
from http import HTTPStatus
from pathlib import Path
from typing import BinaryIO

import aiohttp
from pydantic import TypeAdapter
from yarl import URL

from modelyard.errors import ModelError
from modelyard.quantities import MIB, readable_size
from modelyard.resources.reasons import Reason
from modelyard_common.launch import Failure
from modelyard_serving.store.files import partial_folder, stays_inside
from modelyard_serving.store.record import FileChecksum, checksum_of

TIMEOUT = aiohttp.ClientTimeout(sock_connect=3, sock_read=30)
LISTING = TypeAdapter(dict[str, FileChecksum])
BATCH_BYTES = 4 * MIB

# Is told a file's name, and how many of its bytes are there.
Advance = Callable[[str, int], None]


async def _listing(session: aiohttp.ClientSession, url: URL) -> dict[str, FileChecksum]:
    async with session.get(url) as response:
        if response.status == HTTPStatus.UNPROCESSABLE_ENTITY:
            failure = Failure.model_validate_json(await response.read())
            raise ModelError(failure.reason, failure.message)
        response.raise_for_status()
        files = LISTING.validate_json(await response.read())
    if outside := next((name for name in files if not stays_inside(name)), None):
        raise ModelError(Reason.UNSUPPORTED_MODEL, f"The file {outside} leads out of its folder.")
    return files


def _append(file: BinaryIO, chunks: list[bytes], crc32: int) -> int:
    for chunk in chunks:
        file.write(chunk)
        crc32 = zlib.crc32(chunk, crc32)
    return crc32


async def _batch(content: aiohttp.StreamReader) -> list[bytes]:
    chunks, size = [], 0
    while size < BATCH_BYTES and (chunk := (await content.readchunk())[0]):
        chunks.append(chunk)
        size += len(chunk)
    return chunks


async def _resume(
    session: aiohttp.ClientSession, url: URL, path: Path, size: int, advance: Callable[[int], None]
) -> FileChecksum:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("ab") as file:
        crc32, chunks = (await asyncio.to_thread(checksum_of, path)).crc32, list[bytes]()
        if file.tell() < size:
            headers = {"Range": f"bytes={file.tell()}-"}
            async with session.get(url, headers=headers, raise_for_status=True) as response:
                while True:
                    # One batch is written while the next one arrives.
                    writing = asyncio.ensure_future(asyncio.to_thread(_append, file, chunks, crc32))
                    try:
                        chunks = await _batch(response.content)
                    finally:
                        crc32 = await writing
                    advance(file.tell())
                    if not chunks:
                        break
        advance(file.tell())
        return FileChecksum(size=file.tell(), crc32=crc32)


def _check_room(staging: Path, files: dict[str, FileChecksum]) -> None:
    wanted = sum(one.size for one in files.values())
    room = shutil.disk_usage(staging).free + sum(one.stat().st_size for one in staging.rglob("*"))
    if room < wanted:
        message = (
            f"The files take {readable_size(wanted)}, and the node's disk has {readable_size(room)} free."
        )
        raise ModelError(Reason.DISK_FULL, message)


async def copy_files(url: str, folder: Path, advance: Advance = lambda *_: None) -> None:
    """Makes `folder` only once it is whole. After one of aiohttp's errors, another call resumes."""
    (staging := partial_folder(folder)).mkdir(parents=True, exist_ok=True)
    try:
        async with aiohttp.ClientSession(timeout=TIMEOUT, read_bufsize=BATCH_BYTES) as session:
            _check_room(staging, files := await _listing(session, URL(url)))
            for number, (name, expected) in enumerate(files.items()):
                source, path = URL(url) / str(number), staging / name
                if await _resume(session, source, path, expected.size, partial(advance, name)) != expected:
                    path.unlink()
                    raise ModelError(Reason.FILES_DAMAGED, f"The copy of {name} is not as it was downloaded.")
    except (aiohttp.ClientError, TimeoutError):
        raise
    except OSError as error:
        raise ModelError(
            Reason.DISK_FULL, f"The node's disk cannot take the files: {error.strerror}."
        ) from None
    staging.rename(folder)
