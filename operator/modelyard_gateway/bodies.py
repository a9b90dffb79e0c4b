"""Buffers a request's body until a pod has begun to answer, so that it can be retried."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass

from aiohttp import BodyPartReader, MultipartReader, StreamReader, web
from aiohttp.http import HttpProcessingError
from pydantic_core import to_json

from modelyard.quantities import MIB
from modelyard.resources.schema import Json
from modelyard.wire.json_text import read_json
from modelyard_common.body_limits import READ_SECONDS, TOO_SLOW, largest_body, too_large, too_many_values
from modelyard_common.keep_alive import wants_stream
from modelyard_gateway.balancing import conversation_of, prompt_prefix_of
from modelyard_gateway.errors import GatewayError
from modelyard_gateway.resources import Model
from modelyard_gateway.shares import Owner, Shares

MAX_BUFFERED_BYTES = 192 * MIB
ADAPTER_FIELD_PATHS = ("/complete", "/loglikelihoods", "/last_hidden_states")
MOST_FIELDS, LONGEST_NAME = 100, 800


def _document(content: bytes) -> Json:
    """Parses a JSON body. Gives {} if it is not a JSON object, and leaves the error to the pod."""
    if problem := too_many_values(content):
        raise GatewayError(413, problem)
    try:
        document = read_json(content)
    except ValueError:
        return {}
    return document if isinstance(document, dict) else {}


async def _form(request: web.Request, content: bytes) -> Json:
    """Reads `model` from a form's first fields. Gives {} if it cannot, and leaves the error to the pod."""
    stream = StreamReader(request.protocol, limit=len(content) + 1)
    stream.feed_data(content)
    stream.feed_eof()
    with suppress(ValueError, AssertionError, HttpProcessingError):
        parts = MultipartReader(request.headers, stream)
        for _ in range(MOST_FIELDS):
            if not isinstance(part := await parts.next(), BodyPartReader):
                break
            if part.name == "model":
                return {"model": (await part.read())[:LONGEST_NAME].decode(errors="replace")}
            while not part.at_eof():
                await part.read_chunk(MIB)
    return {}


@dataclass
class Body:
    content: bytes
    path: str
    # The form fields that the gateway reads. None if the body is not a multipart form.
    form: Json | None
    is_probe: bool = False

    def __post_init__(self) -> None:
        document = _document(self.content) if self.form is None else {}
        self.conversation, self.model = (
            conversation_of(document, self.path),
            (self.form or document).get("model"),
        )
        self.prefix, self._is_object = self.conversation or prompt_prefix_of(document), bool(document)
        self.is_flex = document.get("service_tier") == "flex"
        self.wants_stream = self._is_object and wants_stream(self.path, document)

    def for_pod(self, model: Model, adapter: str) -> bytes:
        """The body with the names that the pod knows: an adapter's own name, or the ModelImport's."""
        if self.path.endswith(ADAPTER_FIELD_PATHS):
            changes = {"adapter": adapter} if adapter else {}
        else:
            misleads = self.model in model.adapters or ":" in str(self.model)
            changes = {"model": adapter or model.model_ref} if adapter or misleads else {}
        return to_json(_document(self.content) | changes) if changes and self._is_object else self.content


class BodyBuffer:
    """Reads one request's body, and counts it against the memory that all buffered bodies share."""

    def __init__(self, shares: Shares, owner: Owner) -> None:
        self._shares, self._owner, self._size = shares, owner, 0

    def _take(self, size: int) -> None:
        if not self._shares.has_capacity(self._owner, size):
            raise GatewayError(429, "The gateway has too many large requests. Try again shortly.")
        self._shares.add(self._owner, size)
        self._size += size

    def release(self) -> None:
        self._shares.add(self._owner, -self._size)
        self._size = 0

    def pass_to(self, owner: Owner) -> None:
        """Counts the bytes against another owner, since the model is known only after the body is read."""
        size = self._size
        self.release()
        self._owner = owner
        self._take(size)

    async def read(self, request: web.Request, *, is_probe: bool) -> Body:
        largest, refusal = largest_body(request.path), GatewayError(413, too_large(request.path))
        if (request.content_length or 0) > largest:
            raise refusal
        content = bytearray()
        try:
            async with asyncio.timeout(READ_SECONDS):
                async for chunk in request.content.iter_any():
                    content += chunk
                    if len(content) > largest:
                        raise refusal
                    self._take(len(chunk))
        except TimeoutError:
            raise GatewayError(408, TOO_SLOW) from None
        whole, is_form = bytes(content), request.content_type == "multipart/form-data"
        return Body(whole, request.path, await _form(request, whole) if is_form else None, is_probe)
