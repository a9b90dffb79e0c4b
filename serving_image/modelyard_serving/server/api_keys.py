"""Requires an API key on every route but the probes and metrics, and finds whose it is."""

import hashlib
import time
from pathlib import Path

from starlette.types import ASGIApp, Receive, Scope, Send

from modelyard._internal.launch import ServingSpec
from modelyard.errors import ModelError
from modelyard.resources.reasons import Reason
from modelyard.wire.base import KEY_HEADER, PROBE_PATHS
from modelyard_serving.errors import UnauthorizedError
from modelyard_serving.secret_files import REREAD_SECONDS, WORD, entries, read_text
from modelyard_serving.server.callers import Caller, Callers, request_usage
from modelyard_serving.server.error_responses import error_response


def _digest(key: bytes) -> bytes:
    """Keys are looked up by their hashes, so that the time taken says nothing about them."""
    return hashlib.sha256(key).digest()


def _keys(file: Path) -> list[bytes]:
    lines = (line.strip() for line in read_text(file).splitlines())
    return [_digest(line.encode()) for line in lines if WORD.fullmatch(line) and not line.startswith("#")]


def _files(spec: ServingSpec) -> dict[str, Path]:
    """By caller."""
    if spec.caller_files is not None:
        return {name: Path(path) for name, path in spec.caller_files.items()}
    mounted = Path(spec.caller_keys_file or "")
    return {file.name: file for file in entries(mounted)} if spec.names_callers else {"": mounted}


class ApiKeyAuth:
    def __init__(self, app: ASGIApp, spec: ServingSpec, callers: Callers) -> None:
        self._app, self._spec, self._callers = app, spec, callers
        self._read()
        if not self._by_key and (secret := spec.caller_keys_secret):
            where = f"its entry {secret.key}" if secret.key else "any entry"
            message = f"The Secret {secret.name} does not exist, or has no key in {where}."
            raise ModelError(Reason.SECRET_MISSING, f"{message} Once it has, the pod starts by itself.")

    def _read(self) -> None:
        # A key that two callers have is the first one's, by name.
        files = sorted(_files(self._spec).items(), reverse=True)
        self._by_key = {key: self._callers[name] for name, file in files for key in _keys(file)}
        self._read_at = time.monotonic()

    def _caller(self, scope: Scope) -> Caller | None:
        headers = dict(scope["headers"])
        scheme, _, token = headers.get(b"authorization", b"").partition(b" ")
        keys = (token if scheme.lower() == b"bearer" else b"", headers.get(KEY_HEADER.lower().encode(), b""))
        return next(filter(None, (self._by_key.get(_digest(key.strip())) for key in keys)), None)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        # For a probe too, since the operator learns from /metrics which callers there are.
        if time.monotonic() - self._read_at > REREAD_SECONDS:
            self._read()
        if scope["path"] in PROBE_PATHS:
            return await self._app(scope, receive, send)
        if caller := self._caller(scope):
            request_usage().caller = caller
            return await self._app(scope, receive, send)
        message = "Send one of this deployment's keys in the header Authorization: Bearer KEY."
        refusal = UnauthorizedError(message, code="invalid_api_key")
        return await error_response(refusal, scope["path"])(scope, receive, send)
