"""Plays the gateway's part in resuming a stream."""

import json

from modelyard_common.resuming import RESUME_HEADER
from modelyard_gateway.resuming import KeptStream
from modelyard_gateway.shares import Shares


def kept_stream(path, body):
    return KeptStream(Shares(2**30), ("", "", ""), path, json.dumps(body).encode(), ())


def resuming(kept):
    """The arguments of the request that goes on from what is kept."""
    return {"content": kept.content, "headers": {RESUME_HEADER: str(kept.position)}}


def send(server, path, kept):
    return server.http.post(path, **resuming(kept))
