"""Packs a provider's signed thinking blocks into a tool call's id.

The provider wants them back with the call's result. The id is the one field that every client returns
unchanged, and this way any replica can take the next turn.
"""

import base64
import hashlib
import re
import uuid
import zlib
from collections.abc import Iterable
from contextlib import suppress

from pydantic_core import from_json, to_json

from modelyard.quantities import MIB
from modelyard.resources.schema import Json
from modelyard_common.body_limits import LARGEST_BODY, too_many_values
from modelyard_serving.errors import TooLargeError

LARGEST = MIB
PACKED = re.compile(r"(call_[0-9a-f]{32})_([\w-]+)")


def pack(provider: str, payload: Json) -> str:
    packed = base64.urlsafe_b64encode(zlib.compress(to_json({provider: payload}))).decode().rstrip("=")
    return f"call_{uuid.uuid4().hex}" + (f"_{packed}" if payload else "")


def _inflated(call_id: str) -> bytes:
    with suppress(ValueError, zlib.error):
        if match := PACKED.fullmatch(call_id):
            return zlib.decompressobj().decompress(base64.urlsafe_b64decode(match[2] + "=="), LARGEST)
    return b""


def check_size(call_ids: Iterable[str]) -> None:
    """Applies the request body limits to the unpacked size of all of a request's call ids together."""
    together = bytearray()
    for call_id in call_ids:
        together += _inflated(call_id)
        if len(together) > LARGEST_BODY:
            break
    if len(together) > LARGEST_BODY or too_many_values(bytes(together)):
        raise TooLargeError(
            "The thoughts in the ids of the tool calls are over the limits of a body.", "messages"
        )


def unpack(provider: str, call_id: str) -> Json:
    """The payload packed into a call id. Empty for an id that was made elsewhere, or truncated."""
    try:
        document = from_json(_inflated(call_id))
    except ValueError:
        return {}
    payload = document.get(provider) if isinstance(document, dict) else None
    return payload if isinstance(payload, dict) else {}


def short(call_id: str) -> str:
    """Returns an id of a length and alphabet that the providers accept."""
    return (
        call_id
        if re.fullmatch("[A-Za-z0-9_-]{1,40}", call_id)
        else f"call_{hashlib.sha256(call_id.encode()).hexdigest()[:32]}"
    )
