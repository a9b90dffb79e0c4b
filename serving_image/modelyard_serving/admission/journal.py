"""A stream's journal, from which another pod can resume it. `modelyard_common.resuming` has the protocol."""

import time
import uuid
import zlib
from collections import deque
from typing import Annotated, Any

from pydantic import Field, TypeAdapter, ValidationError
from pydantic_core import to_json

from modelyard.resources.schema import Schema
from modelyard_common.resuming import JOURNAL_MARK, Position
from modelyard_serving.errors import BadRequestError

Count = Annotated[int, Field(ge=0, lt=2**31)]
# A token, its logprob, and the top tokens with theirs.
Score = tuple[Count, float, list[tuple[Count, float]]]
# One output of the engine: its reply, the token, the cached tokens, the score, and the prompt's scores.
Step = tuple[Count, Count | None, Count, Score | None, list[Score]]
STEPS = TypeAdapter(list[Step])


class Start(Schema):
    id: str = Field(default_factory=lambda: uuid.uuid4().hex, pattern="^[0-9a-f]{32}$")
    created: int = Field(default_factory=lambda: int(time.time()))
    # A hash of the weights and the prompts, which must be the same on the next pod.
    digest: str = ""


class Journal:
    """Every request has one, for its ids. Only the gateway's streams write it."""

    def __init__(self, position: Position | None = None, content: bytes = b"") -> None:
        self.is_wanted, self._position = position is not None, position or Position()
        first, *lines = content.removeprefix(JOURNAL_MARK).split(JOURNAL_MARK)
        try:
            self.start = Start.model_validate_json(first) if content else Start()
        except ValidationError:
            raise BadRequestError("The stream's journal cannot be read.") from None
        # The lines that are still to be replayed, and those that are still to be written.
        self._unread, self._unwritten = deque(lines), list[bytes]()
        self._skipped = self._checksum = 0
        self.is_written = False
        # Set if the pod cannot go on, and another could.
        self.is_abandoned = False

    @property
    def resumes(self) -> bool:
        return self._position.journal_bytes > 0

    @property
    def is_skipping(self) -> bool:
        """Whether the client already has the stream's next record."""
        return self._skipped < self._position.sent_bytes

    def begin(self, digest: str | None) -> None:
        """`digest` is None if the replies could not be resumed."""
        if self.resumes and digest != self.start.digest:
            raise BadRequestError("The stream began with other weights or another prompt than this pod has.")
        self.is_written = digest is not None
        if self.is_written and not self.resumes:
            self._unwritten.append(
                self.start.model_copy(update={"digest": digest}).model_dump_json().encode()
            )

    def read(self) -> list[Step]:
        """The next steps to replay. None are left once it is empty."""
        try:
            return STEPS.validate_json(self._unread.popleft()) if self._unread else []
        except ValidationError:
            raise BadRequestError("The stream's journal cannot be read.") from None

    def note(self, steps: list[Any]) -> None:
        self._unwritten.append(to_json(steps))

    def with_lines(self, record: bytes) -> bytes:
        """What to send for a record: nothing if the client has it, and else the new lines before it."""
        if self.is_skipping:
            self._skipped, self._checksum = self._skipped + len(record), zlib.crc32(record, self._checksum)
            if not self.is_skipping and (self._skipped, self._checksum) != self._position[1:]:
                raise ConnectionAbortedError("The resumed stream differs from what its client has been sent.")
            return b""
        lines = b"".join(b"%b%b\n" % (JOURNAL_MARK, line) for line in self._unwritten)
        self._unwritten.clear()
        return lines + record
