"""What the gateway keeps of a stream, to resume it on another pod."""

import re
import zlib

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
# A pod is not trusted to end its records.
LARGEST_RECORD = 64 * MIB
JOURNAL_LINE = re.compile(JOURNAL_MARK + rb"[^\n]*\n")


class KeptStream:
    def __init__(self, shares: Shares, owner: Owner, path: str, body: bytes) -> None:
        self._shares, self._owner, self._record_end = shares, owner, record_end(path)
        self._body, self._journal, self._unended = body, bytearray(), bytearray()
        self._taken = self._sent_bytes = self._checksum = 0
        self._lost: list[Replica] = []
        self._is_kept = True
        self._take_share()

    def _take_share(self) -> None:
        more = len(self._body) + len(self._journal) + STEP_BYTES - self._taken
        if len(self._journal) + STEP_BYTES > LARGEST_JOURNAL or not self._shares.has_capacity(
            self._owner, more
        ):
            return self.release()
        self._shares.add(self._owner, more)
        self._taken += more
        return None

    def release(self) -> None:
        self._shares.add(self._owner, -self._taken)
        self._taken, self._body, self._journal, self._is_kept = 0, b"", bytearray(), False

    def records(self, chunk: bytes) -> bytes:
        """Takes the pod's next bytes, and gives the whole records among them."""
        if self._unended or not chunk.endswith(self._record_end):
            start = max(0, len(self._unended) - 1)
            self._unended += chunk
            if len(self._unended) > LARGEST_RECORD:
                raise ConnectionAbortedError
            if (end := self._unended.rfind(self._record_end, start)) < 0:
                return b""
            chunk = bytes(self._unended[: end + len(self._record_end)])
            del self._unended[: len(chunk)]
        records = JOURNAL_LINE.sub(b"", chunk)
        if self._is_kept:
            self._journal += b"".join(JOURNAL_LINE.findall(chunk))
            self._sent_bytes, self._checksum = (
                self._sent_bytes + len(records),
                zlib.crc32(records, self._checksum),
            )
            if len(self._body) + len(self._journal) > self._taken:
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
