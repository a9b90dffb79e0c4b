"""For a model with requireCaller: takes requests only from the gateway, which names the caller."""

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Receive, Scope, Send

from modelyard.wire.base import CALLER_HEADER, PRIORITY_HEADER, PROBE_PATHS, SENDER_HEADER
from modelyard_common.launch import Trust
from modelyard_common.signing import pod_audience
from modelyard_serving.admission.callers import Callers, request_usage
from modelyard_serving.errors import NotReadyError, RequestError, UnauthorizedError
from modelyard_serving.responses.errors import error_response
from modelyard_serving.server.addresses import address_of
from modelyard_serving.server.senders import Senders
from modelyard_serving.server.settings_file import SettingsFile

NOBODY = Trust(namespace="", sender="", keys={})


class GatewayAuth:
    def __init__(self, app: ASGIApp, file: str, callers: Callers) -> None:
        self._app, self._file, self._callers = app, SettingsFile(file, NOBODY), callers
        self._senders = Senders()

    def _refusal(self, scope: Scope, proof: str | None) -> RequestError | None:
        if not (trust := self._file.current()).sender:
            return UnauthorizedError(
                "This model has requireCaller and is not on the gateway, so nobody can call it."
            )
        if proof is None:
            message = (
                "This model has requireCaller, so its pods answer only the gateway. Call the model's URL."
            )
            return UnauthorizedError(message, code="invalid_api_key")
        audience = pod_audience(trust.namespace, address_of(scope, "server"))
        if not self._senders.is_proven(trust, proof, audience):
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
