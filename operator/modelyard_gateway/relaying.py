"""Streams a pod's response to the client, at the client's pace."""

import asyncio
import re
import socket
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from http import HTTPStatus

import aiohttp
from aiohttp import web
from multidict import CIMultiDict, CIMultiDictProxy

from modelyard.wire.base import IF_AWAKE_HEADER, LIMIT_HEADER, TARGET_HEADER
from modelyard_common.body_limits import drop_when_unread
from modelyard_common.callers.metering import TOKENS_HEADER
from modelyard_gateway.errors import GatewayError
from modelyard_gateway.exchange import CLIENT_GONE, Exchange
from modelyard_gateway.replicas import Replica
from modelyard_gateway.resuming import KeptStream
from modelyard_gateway.splitting import Destination

FAULTS = {500, 502, 503, 504}
HOP_BY_HOP = {
    "connection",
    "keep-alive",
    "proxy-authorization",
    "te",
    "trailer",
    "transfer-encoding",
    "upgrade",
}
ERROR_RECORD = re.compile(rb'^(?:(?:data: )?\{"error":\{|event: (?:error|response\.failed)$)', re.MULTILINE)
LAST_RECORD = re.compile(
    rb"^(?:data: \[DONE\]|event: (?:message_stop|response\.(?:in)?completed?))$", re.MULTILINE
)
# Kept small, since a pod drops a connection that is not read for a minute. With large buffers, the gateway
# would read megabytes at once, and then nothing while a slow client catches up.
BUFFER_BYTES = 32 * 1024
# After a write this slow, a broken stream is blamed on the client and not on the pod.
SLOW_WRITE_SECONDS = 1
# A pod that sends no packet for this long is assumed to have lost its node.
SILENT_SECONDS = 15


def _set_options(connection: socket.socket, **options: int) -> None:
    for name, value in options.items():
        if option := getattr(socket, name, None):
            connection.setsockopt(socket.IPPROTO_TCP, option, value)


def pod_socket(address: aiohttp.AddrInfoType) -> socket.socket:
    connection = socket.socket(*address[:3])
    connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, BUFFER_BYTES)
    connection.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
    _set_options(connection, TCP_KEEPIDLE=5, TCP_KEEPINTVL=2, TCP_USER_TIMEOUT=SILENT_SECONDS * 1000)
    return connection


def tune_client_socket(connection: socket.socket) -> None:
    drop_when_unread(connection)
    _set_options(connection, TCP_NOTSENT_LOWAT=BUFFER_BYTES)


def without(headers: CIMultiDictProxy[str], dropped: set[str]) -> CIMultiDict[str]:
    return CIMultiDict((name, value) for name, value in headers.items() if name.lower() not in dropped)


def record(destination: Destination, status: int) -> None:
    """Reports a success or a fault to outlier detection. A refusal of this one request is neither."""
    if status < 400 or status in FAULTS:
        destination.record(status in FAULTS)


def _status(response: aiohttp.ClientResponse, chunk: bytes) -> int:
    """The response's status, or 500 if the chunk shows that a stream failed after its 200."""
    has_failed = ERROR_RECORD.search(chunk) is not None and b"invalid_request_error" not in chunk
    return 500 if response.status == 200 and has_failed else response.status


@dataclass(frozen=True)
class Answer:
    response: aiohttp.ClientResponse
    first: bytes
    replica: Replica
    # The pods that got the request earlier, and did not answer.
    lost: tuple[Replica, ...] = ()

    @property
    def status(self) -> int:
        return _status(self.response, self.first)

    @property
    def is_on_standby(self) -> bool:
        return IF_AWAKE_HEADER in self.response.headers

    @property
    def is_over_limit(self) -> bool:
        return LIMIT_HEADER in self.response.headers


@dataclass(frozen=True)
class Resumable:
    kept: KeptStream
    # Given the lost pod, it gives another's answer with the rest of the stream. It raises GatewayError.
    resume: Callable[[Replica], Awaitable[Answer]]


class _Source:
    """The pod's bytes for the client. For a resumable stream, whole records from one pod after another."""

    def __init__(self, answer: Answer, resumable: Resumable | None) -> None:
        self._answer, self._resumable, self._first = answer, resumable, answer.first

    async def _read(self) -> bytes:
        if chunk := self._first:
            self._first = b""
            return chunk
        async with self._answer.replica.unless_lost(has_begun=True):
            return await self._answer.response.content.readany()

    async def read(self, last: bytes) -> bytes:
        while resumable := self._resumable:
            try:
                if not (chunk := await self._read()) or (chunk := resumable.kept.records(chunk)):
                    return chunk
            except (aiohttp.ClientError, OSError):
                if LAST_RECORD.search(last) or ERROR_RECORD.search(last):
                    return b""
                self._answer = await resumable.resume(self._answer.replica)
                self._first = self._answer.first
        return await self._read()


def _headers(exchange: Exchange, answer: Answer, destination: Destination) -> CIMultiDict[str]:
    headers = without(answer.response.headers, HOP_BY_HOP)
    if exchange.reading:
        exchange.reading.take_header(headers.pop(TOKENS_HEADER, None))
    exchange.answered(answer.response.status)
    headers.update(exchange.charge.headers if exchange.charge and not answer.is_over_limit else {})
    exchange.headers = answer.response.headers
    if destination.target:
        headers[TARGET_HEADER] = destination.target
    return headers


async def relay(
    exchange: Exchange, answer: Answer, destination: Destination, resumable: Resumable | None
) -> web.StreamResponse:
    """Relays the pod's response, and notes in the exchange how it ends."""
    request, stream, status = exchange.request, exchange.stream, answer.response.status
    headers, source = _headers(exchange, answer, destination), _Source(answer, resumable)
    is_whole = answer.response.content.at_eof() and request.method != "HEAD" and not resumable
    if (is_whole and stream.response is None) or (status != HTTPStatus.OK and stream.response is not None):
        record(destination, answer.status)
        return await stream.with_error(web.Response(status=status, headers=headers, body=answer.first))
    last, is_slow, is_writing = b"", False, True
    try:
        response, is_writing = await stream.start(status, headers), False
        exchange.is_between_records = resumable is not None
        while chunk := await source.read(last):
            began, last, is_writing = time.monotonic(), chunk, True
            await stream.write(chunk)
            is_slow, is_writing = is_slow or time.monotonic() - began > SLOW_WRITE_SECONDS, False
    except asyncio.CancelledError:
        # Clients hang up as soon as they have read a stream's last record.
        if not LAST_RECORD.search(last):
            exchange.status = CLIENT_GONE
        raise
    except (aiohttp.ClientError, OSError, GatewayError) as error:
        exchange.status = status = CLIENT_GONE if is_writing or is_slow else 502
        exchange.is_cut = True
        record(destination, status)
        if isinstance(error, GatewayError):
            await stream.with_error(error.response(request))
        # Aborts the connection, so that a truncated response never looks complete.
        if request.transport:
            request.transport.close()
        return web.Response(status=status)
    exchange.is_cut = _status(answer.response, last) != status
    record(destination, _status(answer.response, last))
    return response
