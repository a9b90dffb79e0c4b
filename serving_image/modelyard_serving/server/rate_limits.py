"""Applies each caller's rate limits, and reports what is left. Each replica enforces its own share."""

import logging
import math
import time
from pathlib import Path

from pydantic import ValidationError
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from modelyard_common.launch import ReplicaLimits
from modelyard_serving.admission.callers import Caller, request_usage
from modelyard_serving.secret_files import REREAD_SECONDS, read_text

logger = logging.getLogger(__name__)


class RateLimits:
    def __init__(self, app: ASGIApp, file: Path) -> None:
        self._app, self._file = app, file
        self._text, self._read_at, self._settings = "", -math.inf, ReplicaLimits()

    def _current(self) -> ReplicaLimits:
        """The current rate limits. The kubelet rewrites the file when the spec or replica count changes."""
        if time.monotonic() - self._read_at > REREAD_SECONDS:
            text, self._read_at = read_text(self._file), time.monotonic()
            if text != self._text:
                self._text = text
                try:
                    self._settings = ReplicaLimits.model_validate_json(text, extra="ignore")
                except ValidationError:
                    logger.warning("%s cannot be read, so the limits stay as they were.", self._file)
        return self._settings

    def _configure(self, caller: Caller) -> None:
        settings = self._current()
        limits, replicas = settings.limits.of(caller.name), settings.replicas
        caller.requests.configure(limits.requests_per_minute, replicas)
        caller.tokens.configure(limits.tokens_per_minute, replicas)
        caller.concurrency, caller.replicas = limits.concurrency, replicas

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["method"] != "POST":
            return await self._app(scope, receive, send)
        self._configure(caller := request_usage().caller)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                added = caller.requests.headers("requests") | caller.tokens.headers("tokens")
                message["headers"] = [
                    *message["headers"],
                    *((a.encode(), b.encode()) for a, b in added.items()),
                ]
            await send(message)

        return await self._app(scope, receive, send_with_headers)
