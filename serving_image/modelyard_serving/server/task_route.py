"""Wraps each route of a task app: enforces the body limits, and cancels the work on disconnect."""

import asyncio
import base64
from collections import defaultdict
from collections.abc import Callable, Coroutine
from typing import Any

from fastapi import Request, Response
from fastapi.routing import APIRoute
from pydantic_core import to_json
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.types import Message

from modelyard.wire.base import (
    ADAPTER_HEADER,
    FINGERPRINT_HEADER,
    IF_AWAKE_HEADER,
    MODEL_HEADER,
    ROUTE_HEADER,
    SOON,
)
from modelyard.wire.json_text import read_json
from modelyard.wire.unknown_fields import ignoring_unknown_fields
from modelyard_common.body_limits import READ_SECONDS, TOO_SLOW, largest_body, too_large, too_many_values
from modelyard_common.keep_alive import wants_stream
from modelyard_common.resuming import RESUME_HEADER, Position
from modelyard_serving.admission.callers import request_usage
from modelyard_serving.admission.identity import answering_as, identity
from modelyard_serving.admission.journal import Journal
from modelyard_serving.errors import BadRequestError, NotReadyError, TooLargeError, TooSlowError
from modelyard_serving.responses.errors import error_response
from modelyard_serving.server.ignored_fields import LENIENT_PATHS
from modelyard_serving.server.request_metrics import CLIENT_GONE

NAMING_HEADERS = (ADAPTER_HEADER, MODEL_HEADER, ROUTE_HEADER, "host")

Handler = Callable[[Request], Coroutine[Any, Any, Response]]


class _JsonRequest(Request):
    """A request whose body is read as JSON whatever its Content-Type, since `curl -d` says form."""

    def __init__(self, request: Request, content: bytes) -> None:
        headers = [header for header in request.scope["headers"] if header[0] != b"content-type"]
        super().__init__({**request.scope, "headers": [*headers, (b"content-type", b"application/json")]})
        self._content = content
        if problem := too_many_values(content):
            raise TooLargeError(problem)
        try:
            self._document = read_json(content)
        except ValueError as error:
            raise BadRequestError(f"The body is not valid JSON: {error}.") from None
        if not isinstance(self._document, dict):
            raise BadRequestError("The body must be a JSON object.")
        if self._document.get("service_tier") == "flex":
            del self._document["service_tier"]
            request_usage().become_flex()

    async def body(self) -> bytes:
        return self._content

    async def json(self) -> object:
        return self._document


def _position(request: Request) -> Position | None:
    try:
        return Position.parse(text) if (text := request.headers.get(RESUME_HEADER)) else None
    except ValueError:
        raise BadRequestError(f"{RESUME_HEADER} is for the gateway alone.") from None


async def _read(request: Request) -> bytes:
    """The body, without the journal that comes first if the request resumes a stream."""
    journal_bytes = position.journal_bytes if (position := _position(request)) else 0
    largest = largest_body(path := request.scope["path"]) + journal_bytes
    if int(request.headers.get("content-length", 0)) > largest:
        raise TooLargeError(too_large(path))
    content = bytearray()
    try:
        async with asyncio.timeout(READ_SECONDS):
            async for chunk in request.stream():
                content += chunk
                if len(content) > largest:
                    raise TooLargeError(too_large(path))
    except TimeoutError:
        raise TooSlowError(TOO_SLOW) from None
    if position:
        identity().journal = Journal(position, bytes(content[:journal_bytes]))
        del content[:journal_bytes]
    return bytes(content)


async def _as_json(request: Request, content: bytes) -> bytes:
    """Converts a multipart form, as OpenAI's clients send for files, to JSON with the files in base64."""
    if not request.headers.get("content-type", "").lower().startswith("multipart/form-data"):
        return content

    async def receive() -> Message:
        return {"type": "http.request", "body": content}

    fields: dict[str, list[str]] = defaultdict(list)
    try:
        async with Request(request.scope, receive).form(max_files=16, max_fields=64) as form:
            for name, value in form.multi_items():
                text = value if isinstance(value, str) else base64.b64encode(await value.read()).decode()
                fields[name.removesuffix("[]")].append(text)
    except HTTPException as error:
        raise BadRequestError(f"The body is no valid form: {error.detail}") from None
    return to_json({name: values if len(values) > 1 else values[0] for name, values in fields.items()})


async def _unless_client_leaves(request: Request, work: Coroutine[Any, Any, Response]) -> Response:
    answering = asyncio.create_task(work)
    # The body has been read, so the next message can only be the disconnect.
    leaving = asyncio.ensure_future(request.receive())
    try:
        await asyncio.wait([answering, leaving], return_when=asyncio.FIRST_COMPLETED)
        return answering.result() if answering.done() else Response(status_code=CLIENT_GONE)
    finally:
        leaving.cancel()
        # Waits for the cancelled task, which counts its tokens as it stops. The log needs that count.
        if answering.cancel():
            await asyncio.wait([answering])


class TaskRoute(APIRoute):
    def get_route_handler(self) -> Handler:
        handle = super().get_route_handler()

        async def when_awake(request: Request) -> Response:
            if turns := request.app.state.lifecycle.turns:
                # The gateway keeps its own streams alive.
                is_direct = not identity().journal.is_wanted
                request.state.wants_stream = is_direct and wants_stream(self.path, await request.json())
                await turns.awake(request_usage())
            return await handle(request)

        async def guarded(request: Request) -> Response:
            try:
                state = request.app.state
                if not state.lifecycle.loaded or (state.lifecycle.checking and not request_usage().is_check):
                    raise NotReadyError("The model is still loading. Try again shortly.")
                if (adapter := request.headers.get(ADAPTER_HEADER)) and not state.has_adapter(adapter):
                    raise NotReadyError(f"This pod does not have the adapter {adapter[:80]}.")
                content = await _read(request)
                if (turns := state.lifecycle.turns) and (when := request.headers.get(IF_AWAKE_HEADER)):
                    await turns.refuse_on_standby(may_wait=when == SOON)
                state.check_capacity(self.path)
                parsed = _JsonRequest(request, await _as_json(request, content))
                return await _unless_client_leaves(request, when_awake(parsed))
            except ClientDisconnect:
                return Response(status_code=CLIENT_GONE)
            except Exception as error:
                return error_response(error, self.path)

        async def labelled(request: Request) -> Response:
            state = request.app.state
            with (
                answering_as(
                    state.lifecycle.fingerprint, *(request.headers.get(one, "") for one in NAMING_HEADERS)
                ) as own,
                ignoring_unknown_fields(ignores=self.path in LENIENT_PATHS) as ignored,
            ):
                response = await guarded(request)
            if own.fingerprint:
                response.headers[FINGERPRINT_HEADER] = own.fingerprint
            if ignored:
                state.ignored_fields.report(self.path, ignored, response)
            return response

        return labelled
