"""Requires an API key on every route but the probes and metrics, and identifies the caller."""

import asyncio
import hashlib
import math
import re
import time
from functools import lru_cache, partial
from pathlib import Path

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Receive, Scope, Send

from modelyard.errors import ModelError
from modelyard.resources.reasons import Reason
from modelyard.resources.sources import ApiKeysRef
from modelyard.wire.base import KEY_HEADER, PROBE_PATHS, keys_in
from modelyard_common.launch import (
    MOST_KEY_HASHES,
    RESTART_ADVICE,
    KeyReport,
    ServingSpec,
    no_keys_message,
)
from modelyard_common.waking import key_hash
from modelyard_serving.admission.callers import Caller, Callers, request_usage
from modelyard_serving.errors import UnauthorizedError
from modelyard_serving.responses.errors import error_response
from modelyard_serving.secret_files import REREAD_SECONDS, WORD, entries, read_whole

COMMENT = re.compile(r"(?:^|\s)#")
MOST_UNUSABLE = 5


def _digest(key: bytes) -> bytes:
    """Keys are looked up by their hashes, so that the lookup's timing reveals nothing about them."""
    return hashlib.sha256(key).digest()


def _lines(file: Path) -> list[str]:
    """A key file's lines without comments. A byte order mark, left by joining files, also ends a line."""
    lines = read_whole(file).replace("\n\ufeff", "\n").replace("\ufeff", "\n").splitlines()
    return [COMMENT.split(line)[0].strip() for line in lines]


def _files(spec: ServingSpec) -> dict[str, Path]:
    """The key file of each caller, by the caller's name."""
    if spec.caller_files is not None:
        return {name: Path(path) for name, path in spec.caller_files.items()}
    mounted = Path(spec.caller_keys_file or "")
    return {file.name: file for file in entries(mounted)} if spec.names_callers else {"": mounted}


class ApiKeys:
    """The keys in the mounted Secret, which is read again at most once a second."""

    def __init__(self, spec: ServingSpec, secret: ApiKeysRef, callers: Callers) -> None:
        self._spec, self._secret, self._callers = spec, secret, callers
        self._read_at, self._hash = -math.inf, lru_cache(MOST_KEY_HASHES)(partial(key_hash, secret=secret))
        self._refresh()
        if not self._keys:
            raise ModelError(Reason.SECRET_MISSING, f"{no_keys_message(secret)} {RESTART_ADVICE}")

    def _refresh(self) -> None:
        if time.monotonic() - self._read_at <= REREAD_SECONDS:
            return
        self._keys: dict[bytes, str] = {}
        self._unusable: list[str] = []
        for name, file in sorted(_files(self._spec).items()):
            for number, line in enumerate(_lines(file), 1):
                if WORD.fullmatch(line):
                    # If two callers have the same key, it belongs to the first by name.
                    self._keys.setdefault(line.encode(), name)
                elif line:
                    self._unusable.append(f"line {number} of the entry {name or self._secret.key}")
        self._by_digest = {_digest(key): self._callers[name] for key, name in self._keys.items()}
        self._read_at = time.monotonic()

    async def report(self) -> KeyReport:
        self._refresh()
        keys, unusable = self._keys, self._unusable
        hashes = await asyncio.to_thread(sorted, map(self._hash, list(keys)[:MOST_KEY_HASHES]))
        return KeyReport(callers=sorted(set(keys.values())), hashes=hashes, unusable=unusable[:MOST_UNUSABLE])

    def caller(self, scope: Scope) -> Caller | None:
        self._refresh()
        headers = Headers(scope=scope)
        keys = keys_in(headers.get("authorization", ""), headers.get(KEY_HEADER, ""))
        return next(filter(None, (self._by_digest.get(_digest(key)) for key in keys)), None)


class ApiKeyAuth:
    def __init__(self, app: ASGIApp, keys: ApiKeys) -> None:
        self._app, self._keys = app, keys

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["path"] in PROBE_PATHS:
            return await self._app(scope, receive, send)
        if caller := self._keys.caller(scope):
            request_usage().caller = caller
            return await self._app(scope, receive, send)
        message = "Send one of this deployment's keys in the header Authorization: Bearer KEY."
        refusal = UnauthorizedError(message, code="invalid_api_key")
        return await error_response(refusal, scope["path"])(scope, receive, send)
