"""Which failures are retried, and which errors the others raise."""

import random
from contextlib import suppress

import httpx2
from pydantic_core import from_json

from modelyard import errors
from modelyard.wire.base import ErrorBody, ErrorDetail

RETRIED = {429, 503}
# A kept-alive connection may close just as it is used. More retries would only hide a wrong URL.
RECONNECTS = 2
BROKEN = (httpx2.NetworkError, httpx2.RemoteProtocolError)
FIRST_PAUSE_SECONDS = 0.5
LONGEST_PAUSE_SECONDS = 60
BY_STATUS = {
    400: errors.InvalidRequestError,
    401: errors.AuthenticationError,
    403: errors.AuthenticationError,
    404: errors.NotFoundError,
    413: errors.TooLargeError,
    429: errors.OverloadedError,
    501: errors.UnsupportedError,
    503: errors.UnavailableError,
}
# Maps an error inside a stream to a status, since the stream's own 200 was sent before it failed.
BY_TYPE = {
    "invalid_request_error": 400,
    "rate_limit_error": 429,
    "provider_error": 502,
    "unavailable_error": 503,
}


def message_of(response: httpx2.Response) -> str:
    """The error message in a response from the API server, or from any proxy."""
    with suppress(ValueError, LookupError, TypeError):
        return str(from_json(response.content)["message"])
    return f"{response.url.host} answered {response.status_code}: {' '.join(response.text[:300].split())}"


def _error(detail: ErrorDetail, status: int, response: httpx2.Response) -> errors.ResponseError:
    kind = BY_STATUS.get(status, errors.ResponseError)
    return kind(detail.message, status, detail.param, detail.code, response.headers.get("x-request-id"))


def refusal(response: httpx2.Response) -> errors.ResponseError:
    try:
        detail = ErrorBody.model_validate_json(response.content).error
    except ValueError:
        detail = ErrorDetail(message=message_of(response), type="")
    return _error(detail, response.status_code, response)


def is_worth_retrying(response: httpx2.Response) -> bool:
    return response.status_code in RETRIED and response.headers.get("x-should-retry") != "false"


def raise_if_error(record: bytes, response: httpx2.Response) -> None:
    if record.startswith(b'{"error"'):
        detail = ErrorBody.model_validate_json(record).error
        raise _error(detail, BY_TYPE.get(detail.type, 500), response)


class Retries:
    """Counts one request's attempts. Each method returns how long to wait before the next, or raises."""

    def __init__(self, retries: int) -> None:
        self._retries, self._failed, self._broken = retries, 0, 0

    def pause(self, asked: float = 0) -> float:
        self._failed += 1
        growing = FIRST_PAUSE_SECONDS * 2.0 ** min(self._failed - 1, 10)
        # Jitter, so that callers who were refused together do not retry together.
        return min(max(asked, growing), LONGEST_PAUSE_SECONDS) * random.uniform(1, 1.25)

    def after_refusal(self, response: httpx2.Response) -> float:
        if not is_worth_retrying(response) or self._failed >= self._retries:
            raise refusal(response)
        asked = response.headers.get("Retry-After", "")
        return self.pause(int(asked) if asked.isdecimal() else 0)

    def after_silence(self, error: httpx2.RequestError, url: str) -> float:
        self._broken += 1
        if not isinstance(error, BROKEN) or self._broken > RECONNECTS or self._failed >= self._retries:
            raise errors.UnreachableError(f"No answer from {url}: {error or type(error).__name__}") from error
        return self.pause()
