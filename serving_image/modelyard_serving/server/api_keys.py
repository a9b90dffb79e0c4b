"""Requires one of the deployment's API keys on every route but the probes and metrics."""

import hashlib
import hmac
import time
from pathlib import Path

from starlette.types import ASGIApp, Receive, Scope, Send

from modelyard._internal.launch import ServingSpec
from modelyard.errors import ModelError
from modelyard.resources.reasons import Reason
from modelyard.wire.base import KEY_HEADER, PROBE_PATHS
from modelyard_serving.errors import UnauthorizedError
from modelyard_serving.secret_files import WORD, read_text
from modelyard_serving.server.error_responses import error_response

REREAD_SECONDS = 1.0


def _digest(key: bytes) -> bytes:
    """Keys are compared as hashes, so that the time taken does not show their length."""
    return hashlib.sha256(key).digest()


def _read(file: Path) -> list[bytes]:
    lines = (line.strip() for line in read_text(file).splitlines())
    return [_digest(line.encode()) for line in lines if WORD.fullmatch(line) and not line.startswith("#")]


class ApiKeyAuth:
    def __init__(self, app: ASGIApp, file: Path) -> None:
        self._app, self._file = app, file
        self._keys, self._read_at = _read(file), time.monotonic()

    def _admits(self, scope: Scope) -> bool:
        if time.monotonic() - self._read_at > REREAD_SECONDS:
            self._keys, self._read_at = _read(self._file), time.monotonic()
        headers = dict(scope["headers"])
        scheme, _, token = headers.get(b"authorization", b"").partition(b" ")
        keys = (token if scheme.lower() == b"bearer" else b"", headers.get(KEY_HEADER.lower().encode(), b""))
        given = [_digest(key.strip()) for key in keys]
        return sum(hmac.compare_digest(key, one) for key in given for one in self._keys) > 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["path"] in PROBE_PATHS or self._admits(scope):
            return await self._app(scope, receive, send)
        message = "Send one of this deployment's keys in the header Authorization: Bearer KEY."
        refusal = UnauthorizedError(message, code="invalid_api_key")
        return await error_response(refusal, scope["path"])(scope, receive, send)


def guarded(app: ASGIApp, spec: ServingSpec) -> ASGIApp:
    if not (spec.caller_keys_file and (secret := spec.caller_keys_secret)):
        return app
    if not _read(file := Path(spec.caller_keys_file)):
        message = f"The Secret {secret.name} does not exist, or has no key in its entry {secret.key}."
        raise ModelError(Reason.SECRET_MISSING, f"{message} Once it has, the pod starts by itself.")
    return ApiKeyAuth(app, file)
