"""The gateway's own errors, in the same format as a pod's errors."""

from aiohttp import web

from modelyard import ModelyardError
from modelyard.wire.base import ErrorDetail, error_document

TYPES = {
    401: "authentication_error",
    403: "permission_error",
    429: "rate_limit_error",
    502: "server_error",
    503: "unavailable_error",
}
HEADERS = {401: {"WWW-Authenticate": "Bearer"}, 429: {"Retry-After": "1"}, 503: {"Retry-After": "5"}}


class GatewayError(ModelyardError):
    """An error that the gateway answers itself, in place of a pod's response."""

    def __init__(self, status: int, message: str, param: str | None = None, code: str | None = None) -> None:
        super().__init__(message)
        self.status, self.headers = status, dict(HEADERS.get(status, {}))
        self._detail = ErrorDetail(
            message=message, type=TYPES.get(status, "invalid_request_error"), param=param, code=code
        )

    def response(self, request: web.Request) -> web.Response:
        document = error_document(request.path, self.status, self._detail)
        return web.json_response(document, status=self.status, headers=self.headers)
