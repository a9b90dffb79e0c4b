"""The limits on a request body's size and read time, which the gateway and the pods both enforce."""

import socket

from modelyard.quantities import MIB

LARGEST_BODY = 16 * MIB
# Enough for a 25 MiB file in base64.
LARGEST_AUDIO_BODY = 34 * MIB
# A parsed JSON value takes many times its bytes, and counting characters is far quicker than parsing.
MOST_BRACKETS = 250_000
MOST_COMMAS = 2_500_000
# The time for a request body to arrive, and for a client to read any of a pending response.
READ_SECONDS = 60
UNREAD_SECONDS = 60

TOO_SLOW = f"The body did not arrive within {READ_SECONDS} s."


def largest_body(path: str) -> int:
    return LARGEST_AUDIO_BODY if "/v1/audio/" in path else LARGEST_BODY


def too_large(path: str) -> str:
    return f"The body is over the limit of {largest_body(path) // MIB} MiB."


def too_many_values(content: bytes) -> str | None:
    if content.count(b"{") + content.count(b"[") > MOST_BRACKETS:
        return f"The body has over {MOST_BRACKETS:,} opening brackets."
    return f"The body has over {MOST_COMMAS:,} commas." if content.count(b",") > MOST_COMMAS else None


def drop_when_unread(connection: socket.socket) -> None:
    """Makes Linux close the connection if the peer stops reading or vanishes."""
    if option := getattr(socket, "TCP_USER_TIMEOUT", None):
        connection.setsockopt(socket.IPPROTO_TCP, option, UNREAD_SECONDS * 1000)
