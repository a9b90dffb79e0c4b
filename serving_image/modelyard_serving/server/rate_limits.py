"""Applies the deployment's rate limits to each caller, and reports what is left."""

from functools import cache

from fastapi import Request, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from modelyard.resources.rate_limits import CallerLimits
from modelyard_common.callers.limiter import LIMITS_PATH, Limiter
from modelyard_common.launch import ReplicaLimits
from modelyard_common.pod_client import pod_session
from modelyard_serving.admission.admit import refusing_over_limit
from modelyard_serving.admission.callers import request_usage
from modelyard_serving.errors import RateLimitError
from modelyard_serving.responses.errors import error_response
from modelyard_serving.server.addresses import address_of
from modelyard_serving.server.settings_file import SettingsFile


class RateLimits:
    def __init__(self, app: ASGIApp, file: str) -> None:
        self._app, self._file = app, SettingsFile(file, ReplicaLimits())
        # The other replicas know this pod by its address, which is where requests reach it.
        self._address = ""
        self._limiter = Limiter(
            lambda: self._file.current().peers, cache(lambda: pod_session(source=self._address))
        )

    def _learn_address(self, scope: Scope) -> None:
        """Call it before the limiter, which may ask the other replicas also while it answers one."""
        if not self._address and (peers := self._file.current().peers.addresses):
            self._address = own if (own := address_of(scope, "server")) in peers else ""

    def with_peers(self, app: ASGIApp) -> ASGIApp:
        """Answers the other replicas, which have no key and are no callers."""

        async def call(scope: Scope, receive: Receive, send: Send) -> None:
            if scope["path"] != LIMITS_PATH:
                return await app(scope, receive, send)
            response = Response(status_code=403)
            if self._limiter.is_peer(address_of(scope, "client")):
                self._learn_address(scope)
                response = Response(await self._limiter.answer(await Request(scope, receive).body()))
            return await response(scope, receive, send)

        return call

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        usage = request_usage()
        limits = self._file.current().limits.of(caller := usage.caller.name)
        if scope["method"] != "POST" or limits == CallerLimits():
            return await self._app(scope, receive, send)

        self._learn_address(scope)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                added = self._limiter.allowance(caller).headers().items()
                message["headers"] = [*message["headers"], *((a.encode(), b.encode()) for a, b in added)]
            await send(message)

        try:
            with refusing_over_limit():
                usage.permit = await self._limiter.admit(caller, limits)
        except RateLimitError as refusal:
            return await error_response(refusal, scope["path"])(scope, receive, send_with_headers)
        return await self._app(scope, receive, send_with_headers)
