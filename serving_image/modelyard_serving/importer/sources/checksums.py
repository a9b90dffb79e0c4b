"""Verifies a download against the hub's SHA-256 or Git id, or S3's ETag."""

import hashlib
import re
from collections.abc import Callable
from functools import partial
from typing import Protocol


class HashCheck(Protocol):
    def update(self, chunk: bytes) -> None: ...

    def holds(self) -> bool: ...


class _AnyOf:
    def __init__(self, expected: str, *starts: tuple[str, bytes]) -> None:
        self._expected = expected
        self._hashes = [hashlib.new(name, start, usedforsecurity=False) for name, start in starts]

    def update(self, chunk: bytes) -> None:
        for one in self._hashes:
            one.update(chunk)

    def holds(self) -> bool:
        return any(one.hexdigest() == self._expected for one in self._hashes)


class MultipartETag:
    """Checks the ETag of a multipart upload to S3, which is the MD5 of the parts' MD5s."""

    def __init__(self, expected: str, part_bytes: int) -> None:
        self._expected, self._part_bytes, self._room = expected, part_bytes, 0
        self._parts: list[hashlib._Hash] = []

    def update(self, chunk: bytes) -> None:
        rest = memoryview(chunk)
        while rest:
            if not self._room:
                self._parts.append(hashlib.md5(usedforsecurity=False))
                self._room = self._part_bytes
            taken, rest = rest[: self._room], rest[self._room :]
            self._parts[-1].update(taken)
            self._room -= len(taken)

    def holds(self) -> bool:
        joined = b"".join(part.digest() for part in self._parts)
        return hashlib.md5(joined, usedforsecurity=False).hexdigest() == self._expected


def plain(algorithm: str, expected: str) -> Callable[[], HashCheck]:
    return partial(_AnyOf, expected, (algorithm, b""))


def of_hub_id(content_id: str, size: int) -> Callable[[], HashCheck] | None:
    if re.fullmatch("[0-9a-f]{64}", content_id):
        return plain("sha256", content_id)
    if re.fullmatch("[0-9a-f]{40}", content_id):
        # Git's id of the file, or on some mirrors its plain SHA-1.
        return partial(_AnyOf, content_id, ("sha1", b"blob %d\0" % size), ("sha1", b""))
    return None
