"""What the gateway keeps of a stream, to resume it on another pod."""

import re
import zlib
from collections.abc import Iterable

from modelyard.quantities import MIB
from modelyard_common.keep_alive import record_end
from modelyard_common.resuming import JOURNAL_MARK, LARGEST_JOURNAL, Position
from modelyard_gateway.replicas import Replica
from modelyard_gateway.shares import Owner, Shares

# For the bodies and journals of all streams. One that does not fit goes on, and cannot be resumed.
MAX_KEPT_BYTES = 128 * MIB
# A journal takes its share in steps of this, and not with each token.
STEP_BYTES = 16 * 1024
# The request itself may be what crashes the pods.
MOST_CRASHES = 2
# A pod is not trusted to end its records, so beyond this an unfinished one takes a share too.
FREE_RECORD_BYTES = 64 * 1024
JOURNAL_LINE = re.compile(b"(%b[^\n]*\n)" % JOURNAL_MARK)


class KeptStream:
    def __init__(self, shares: Shares, owner: Owner, path: str, body: bytes, lost: Iterable[Replica]) -> None:
        """`lost` has the pods that the request has lost before its first byte."""
        self._shares, self._owner, self._record_end = shares, owner, record_end(path)
        self._body, self._journal, self._unended = body, bytearray(), bytearray()
        self._taken = self._sent_bytes = self._checksum = 0
        self._lost, self._is_kept = list(lost), True
        self._take_share()

    def _resize_share(self, size: int, reserve: int = 0) -> bool:
        more = -(-size // STEP_BYTES) * STEP_BYTES - self._taken
        if more > 0 and not self._shares.has_capacity(self._owner, more + reserve):
            return False
        if more:
            self._shares.add(self._owner, more)
            self._taken += more
        return True

    def _take_share(self) -> None:
        unended, kept = max(0, len(self._unended) - FREE_RECORD_BYTES), len(self._body) + len(self._journal)
        # What is kept leaves room for unfinished records, since a stream cannot go on without its own.
        reserve = self._shares.limit // 8
        if len(self._journal) > LARGEST_JOURNAL or not self._resize_share(kept + unended, reserve):
            self.release()
            if not self._resize_share(unended):
                raise ConnectionAbortedError

    def release(self) -> None:
        self._resize_share(0)
        self._body, self._journal, self._is_kept = b"", bytearray(), False

    def _whole_records(self, chunk: bytes) -> bytes:
        if not self._unended and chunk.endswith(self._record_end):
            return chunk
        start = max(0, len(self._unended) - 1)
        self._unended += chunk
        if (end := self._unended.rfind(self._record_end, start)) < 0:
            return b""
        whole = bytes(self._unended[: end + len(self._record_end)])
        del self._unended[: len(whole)]
        return whole

    def records(self, chunk: bytes) -> bytes:
        """Takes the pod's next bytes, and gives the whole records among them."""
        parts = JOURNAL_LINE.split(self._whole_records(chunk))
        records = b"".join(parts[::2])
        if self._is_kept:
            self._journal += b"".join(parts[1::2])
            self._sent_bytes += len(records)
            self._checksum = zlib.crc32(records, self._checksum)
        self._take_share()
        return records

    def may_resume(self, lost: Replica) -> bool:
        """Notes the loss of a pod. One that was deleted is not the request's fault."""
        self._lost.append(lost)
        self._unended.clear()
        return self._is_kept and sum(not one.terminating for one in self._lost) <= MOST_CRASHES

    @property
    def position(self) -> Position:
        return Position(len(self._journal), self._sent_bytes, self._checksum)

    @property
    def content(self) -> bytes:
        return bytes(self._journal) + self._body
