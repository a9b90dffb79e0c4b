"""SSE and NDJSON responses. A failure midway ends the stream with an error record, never normally."""

from collections.abc import AsyncGenerator, AsyncIterator
from dataclasses import dataclass
from typing import Any

from pydantic_core import to_json
from starlette.responses import StreamingResponse
from starlette.types import Receive, Scope, Send

from modelyard_serving.admission.identity import identity
from modelyard_serving.admission.journal import Journal
from modelyard_serving.responses.errors import as_request_error


@dataclass(frozen=True)
class Framing:
    media_type: str
    record: bytes
    end: bytes

    def write(self, record: Any) -> bytes:
        return self.record % to_json(record)


class _NamedEvents(Framing):
    def write(self, record: Any) -> bytes:
        return b"event: %b\n%b" % (record["type"].encode(), super().write(record))


NDJSON = Framing("application/x-ndjson", b"%b\n", b"")
SSE = Framing("text/event-stream", b"data: %b\n\n", b"data: [DONE]\n\n")
# Each record has a `type`. A failure must be one of the records, since each API has its own error event.
NAMED_SSE = _NamedEvents("text/event-stream", b"data: %b\n\n", b"")
# Keeps nginx and caches from buffering the stream.
UNBUFFERED = {"Cache-Control": "no-cache", "X-Accel-Buffering": "no"}


async def _framed(records: AsyncIterator[object], framing: Framing) -> AsyncIterator[bytes]:
    try:
        async for record in records:
            yield framing.write(record)
    except Exception as error:
        yield framing.record % to_json(as_request_error(error).body)
    else:
        yield framing.end


async def _journaled(records: AsyncIterator[bytes], journal: Journal) -> AsyncIterator[bytes]:
    async for record in records:
        if journal.is_abandoned:
            raise ConnectionAbortedError("The stream is left to another pod.")
        if unsent := journal.with_lines(record):
            yield unsent
    if journal.is_skipping:
        raise ConnectionAbortedError("The resumed stream is shorter than what its client has been sent.")


class RecordStream(StreamingResponse):
    """A streaming response that closes `records` however the stream ends."""

    def __init__(self, records: AsyncGenerator[object], framing: Framing) -> None:
        content, journal = _framed(records, framing), identity().journal
        content = _journaled(content, journal) if journal.is_written else content
        super().__init__(content, media_type=framing.media_type, headers=UNBUFFERED)
        self._records = records

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            await super().__call__(scope, receive, send)
        finally:
            await self._records.aclose()
