"""How the gateway goes on with a stream on another pod.

The gateway sends RESUME_HEADER with each request for a stream. A pod that could resume the reply then writes
journal lines between the records: its ids first, and then the tokens that the next records come from. The
gateway keeps those lines, and passes on the rest. To resume, it sends the journal before the request's body.
The new pod writes the same records from it, leaves out those that the client has, and generates the rest.
"""

from typing import NamedTuple, Self

from modelyard.quantities import MIB

RESUME_HEADER = "X-Modelyard-Resume"
# Begins a journal line. JSON cannot hold this byte, so no record does.
JOURNAL_MARK = b"\x1e"
LARGEST_JOURNAL = 8 * MIB


class Position(NamedTuple):
    """The header's value."""

    journal_bytes: int = 0
    # The records that the client has been sent: their length and their CRC-32.
    sent_bytes: int = 0
    checksum: int = 0

    def __str__(self) -> str:
        return " ".join(map(str, self))

    @classmethod
    def parse(cls, text: str) -> Self:
        """Raises ValueError."""
        journal_bytes, sent_bytes, checksum = map(int, text.split())
        if not (0 <= journal_bytes <= LARGEST_JOURNAL and sent_bytes >= 0):
            raise ValueError(text)
        return cls(journal_bytes, sent_bytes, checksum)
