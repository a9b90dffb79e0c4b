"""Reads the files in an image's tar layer. No file is ever written to the path that the archive names."""

import gzip
import hashlib
import io
import posixpath
import tarfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import IO, Any, Literal

import zstandard

from modelyard.errors import ModelError
from modelyard.quantities import GIB, MIB
from modelyard.resources.reasons import Reason
from modelyard_serving.importer.sources.transfer import Chunks, RemoteFile, resuming
from modelyard_serving.store.files import LARGEST_JSON

MOST_MEMBERS = 200_000
# A guard against decompression bombs. Real weights hardly compress.
MOST_EXPANSION = 100
# The inspection reads these files, so they are kept in memory instead of rereading the layer for each.
KEPT_SUFFIXES = (".json", ".jinja", ".txt", ".model", ".py", ".spm", ".tiktoken")
MOST_KEPT_BYTES = 512 * MIB


@dataclass(frozen=True)
class Member:
    name: str
    kind: Literal["file", "folder", "symlink", "hard link", "other"]
    # A link's target, as the archive has it.
    target: str = ""
    size: int = 0
    offset: int = 0
    sha256: str = ""
    # The file's first bytes, or all of them, if the inspection needs them.
    head: bytes = b""


class _Reader(io.RawIOBase):
    def __init__(self, chunks: Chunks, seen: Callable[[bytes], None]) -> None:
        self._chunks, self._seen, self._held = chunks, seen, memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if not self._held:
            self._seen(chunk := next(self._chunks, b""))
            self._held = memoryview(chunk)
        count = min(len(buffer), len(self._held))
        buffer[:count], self._held = self._held[:count], self._held[count:]
        return count


def _name(path: str) -> str:
    """Normalizes a member's path, so that `..` cannot leave the root."""
    return posixpath.normpath(f"/{path}").lstrip("/")


class TarLayer:
    def __init__(self, blob: RemoteFile, media_type: str) -> None:
        self._blob, self._media_type, self._room = blob, media_type, MOST_KEPT_BYTES
        # Stays open between files, since a compressed layer can be read only from its start.
        self._cursor: IO[bytes] | None = None

    def _open(self, seen: Callable[[bytes], None] = lambda _: None) -> tuple[IO[bytes], Any]:
        """Returns a stream of the raw blob, and a stream of its decompressed bytes."""
        raw = io.BufferedReader(_Reader(resuming(self._blob), seen), MIB)
        if self._media_type.endswith("zstd"):
            return raw, zstandard.ZstdDecompressor().stream_reader(raw, read_across_frames=True)
        return raw, gzip.GzipFile(fileobj=raw) if self._media_type.endswith("gzip") else raw

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except (tarfile.TarError, gzip.BadGzipFile, zlib.error, EOFError, zstandard.ZstdError) as error:
            raise ModelError(
                Reason.CHECKSUM_MISMATCH, f"The layer {self._blob.name} is damaged: {error}."
            ) from None

    def _file(self, info: tarfile.TarInfo, content: IO[bytes]) -> Member:
        head = b""
        if info.name.endswith(".safetensors"):
            head = content.read(8)
            head += content.read(min(LARGEST_JSON, self._room, int.from_bytes(head, "little")))
        elif info.name.endswith(KEPT_SUFFIXES) and info.size <= min(LARGEST_JSON, self._room):
            head = content.read()
        self._room, digest = max(0, self._room - len(head)), hashlib.sha256(head)
        while chunk := content.read(MIB):
            digest.update(chunk)
        return Member(_name(info.name), "file", "", info.size, info.offset_data, digest.hexdigest(), head)

    def members(self) -> list[Member]:
        """Reads the whole layer and checks its digest, which makes each file's hash trustworthy."""
        assert self._blob.new_check
        check, found = self._blob.new_check(), list[Member]()
        raw, unpacked = self._open(check.update)
        with self._reading(), tarfile.open(fileobj=unpacked, mode="r|", bufsize=MIB) as archive:
            for count, info in enumerate(archive):
                if (
                    count > MOST_MEMBERS
                    or info.offset_data + info.size > GIB + MOST_EXPANSION * self._blob.size
                ):
                    raise ModelError(
                        Reason.UNSUPPORTED_MODEL, f"The layer {self._blob.name} unpacks to too much."
                    )
                if info.issym() or info.islnk():
                    found.append(
                        Member(_name(info.name), "symlink" if info.issym() else "hard link", info.linkname)
                    )
                elif info.isfile() and not info.issparse() and (content := archive.extractfile(info)):
                    found.append(self._file(info, content))
                else:
                    found.append(Member(_name(info.name), "folder" if info.isdir() else "other"))
        while raw.read(MIB):
            pass
        if not check.holds():
            raise ModelError(
                Reason.CHECKSUM_MISMATCH, f"The layer {self._blob.name} has other bytes than its digest."
            )
        return found

    def _unpacked(self, start: int, end: int) -> Chunks:
        cursor, self._cursor = self._cursor, None
        if cursor is None or cursor.tell() > start:
            cursor = self._open()[1]
        with self._reading():
            while (at := cursor.tell()) < end and (
                chunk := cursor.read(min(MIB, (start if at < start else end) - at))
            ):
                if at >= start:
                    yield chunk
        self._cursor = cursor

    def stream(self, member: Member, start: int, end: int | None) -> Chunks:
        end = end or member.size
        if end <= len(member.head):
            yield member.head[start:end]
        elif self._media_type.endswith(("gzip", "zstd")):
            yield from self._unpacked(member.offset + start, member.offset + end)
        else:
            yield from self._blob.stream(member.offset + start, member.offset + end)
