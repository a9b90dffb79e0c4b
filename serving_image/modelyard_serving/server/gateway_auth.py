"""For a model with requireCaller: takes requests only from the gateway, which names the caller."""

import time
from functools import lru_cache, partial

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Receive, Scope, Send

from modelyard.wire.base import CALLER_HEADER, PRIORITY_HEADER, PROBE_PATHS, SENDER_HEADER
from modelyard_common.launch import Trust
from modelyard_common.signing import pod_audience, proven_sender, public_keys
from modelyard_serving.admission.callers import Callers, request_usage
from modelyard_serving.errors import NotReadyError, RequestError, UnauthorizedError
from modelyard_serving.responses.errors import error_response
from modelyard_serving.server.addresses import address_of
from modelyard_serving.server.settings_file import SettingsFile

MOST_PROOFS = 256
NOBODY = Trust(namespace="", gateway="", keys={})


class GatewayAuth:
    def __init__(self, app: ASGIApp, file: str, callers: Callers) -> None:
        self._app, self._file, self._callers = app, SettingsFile(file, NOBODY), callers
        self._use(NOBODY)

    def _use(self, trust: Trust) -> None:
        self._trust = trust
        self._sender = lru_cache(MOST_PROOFS)(partial(proven_sender, keys=public_keys(trust.keys)))

    def _refusal(self, scope: Scope, proof: str | None) -> RequestError | None:
        if (trust := self._file.current()) is not self._trust:
            self._use(trust)
        if not trust.gateway:
            return UnauthorizedError(
                "This model has requireCaller and is not on the gateway, so nobody can call it."
            )
        if proof is None:
            message = (
                "This model has requireCaller, so its pods answer only the gateway. Call the model's URL."
            )
            return UnauthorizedError(message, code="invalid_api_key")
        audience = pod_audience(trust.namespace, address_of(scope, "server"))
        sender, until = self._sender(proof, audience=audience) or ("", 0)
        if sender != trust.gateway or until < time.time():
            # Not a 401, which would blame the caller's key just after the cluster's signing key has changed.
            return NotReadyError("This pod cannot verify that the gateway sent the request.")
        return None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["path"] in PROBE_PATHS:
            return await self._app(scope, receive, send)
        headers, usage = Headers(scope=scope), request_usage()
        if refusal := self._refusal(scope, headers.get(SENDER_HEADER)):
            return await error_response(refusal, scope["path"])(scope, receive, send)
        usage.caller = self._callers[headers.get(CALLER_HEADER, "")]
        usage.priority = int(headers.get(PRIORITY_HEADER, 0))
        return await self._app(scope, receive, send)
