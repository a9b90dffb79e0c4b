"""Streams a pod's response to the client, at the client's pace."""

import asyncio
import re
import socket
import time
from dataclasses import dataclass

import aiohttp
from aiohttp import web
from multidict import CIMultiDict, CIMultiDictProxy

from modelyard.wire.base import LIMIT_HEADER, TARGET_HEADER
from modelyard_common.body_limits import drop_when_unread
from modelyard_common.callers.metering import TOKENS_HEADER
from modelyard_gateway.exchange import CLIENT_GONE, Exchange
from modelyard_gateway.replicas import Replica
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

    @property
    def status(self) -> int:
        return _status(self.response, self.first)

    @property
    def is_over_limit(self) -> bool:
        return LIMIT_HEADER in self.response.headers


async def relay(exchange: Exchange, answer: Answer, destination: Destination) -> web.StreamResponse:
    """Relays the pod's response, and notes in the exchange how it ends."""
    request, source, chunk, last, is_slow = (
        exchange.request,
        answer.response,
        answer.first,
        answer.first,
        False,
    )
    headers = without(source.headers, HOP_BY_HOP)
    if exchange.reading:
        exchange.reading.take_header(headers.pop(TOKENS_HEADER, None))
    exchange.answered(source.status)
    headers.update(exchange.charge.headers if exchange.charge and not answer.is_over_limit else {})
    exchange.headers = source.headers
    if destination.target:
        headers[TARGET_HEADER] = destination.target
    if source.content.at_eof() and request.method != "HEAD":
        record(destination, answer.status)
        return web.Response(status=source.status, headers=headers, body=chunk)
    response = web.StreamResponse(status=source.status, headers=headers)
    is_writing = True
    try:
        await response.prepare(request)
        while chunk:
            began, last, is_writing = time.monotonic(), chunk, True
            await response.write(chunk)
            is_slow, is_writing = is_slow or time.monotonic() - began > SLOW_WRITE_SECONDS, False
            async with answer.replica.unless_lost(has_begun=True):
                chunk = await source.content.readany()
    except asyncio.CancelledError:
        # Clients hang up as soon as they have read a stream's last record.
        if not LAST_RECORD.search(last):
            exchange.status = CLIENT_GONE
        raise
    except (aiohttp.ClientError, OSError):
        exchange.status = status = CLIENT_GONE if is_writing or is_slow else 502
        exchange.is_cut = True
        record(destination, status)
        # Aborts the connection, so that a truncated response never looks complete.
        if request.transport:
            request.transport.close()
        return web.Response(status=status)
    exchange.is_cut = _status(source, last) != source.status
    record(destination, _status(source, last))
    return response
