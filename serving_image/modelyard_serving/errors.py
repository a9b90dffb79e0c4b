"""The errors of a request, each with its HTTP status and OpenAI error type."""

from collections.abc import Mapping
from typing import ClassVar

from modelyard import ModelyardError
from modelyard.wire.base import IF_AWAKE_HEADER, LIMIT_HEADER, ErrorBody, ErrorDetail


class RequestError(ModelyardError):
    """Something went wrong on the server's side."""

    status: ClassVar[int] = 500
    type: ClassVar[str] = "server_error"
    headers: Mapping[str, str] = {}

    def __init__(self, message: str, param: str | None = None, code: str | None = None) -> None:
        super().__init__(message)
        self.body = ErrorBody(error=ErrorDetail(message=message, type=self.type, param=param, code=code))


class BadRequestError(RequestError):
    """The request is wrong."""

    status, type = 400, "invalid_request_error"


class ContextLengthError(BadRequestError):
    """The prompt and the reply do not fit the context length."""

    def __init__(self, what: str, longest: int, param: str) -> None:
        super().__init__(
            f"{what}, but this deployment's maximum context length is {longest} tokens. "
            "Shorten the prompt, lower max_tokens, or raise config.maxTotalTokens.",
            param,
            "context_length_exceeded",
        )


class TextTooLongError(BadRequestError):
    """A text to embed or rank does not fit."""

    def __init__(
        self, param: str, tokens: int, longest: int, company: str = "", is_whole: bool = True
    ) -> None:
        """`is_whole` is False for a very long text, of which only the start was counted."""
        count = tokens if is_whole else f"over {longest}"
        super().__init__(
            f"{param} has {count} tokens{company}, and the limit is {longest}. Split it, or set truncate.",
            param,
            "context_length_exceeded",
        )


class UnauthorizedError(RequestError):
    """The caller has no valid key."""

    status, type = 401, "authentication_error"
    headers: Mapping[str, str] = {"WWW-Authenticate": "Bearer"}


class NotFoundError(RequestError):
    """The request names an adapter that is not served."""

    status, type = 404, "invalid_request_error"


class TooSlowError(RequestError):
    """The body did not arrive in time, or the answer was not read in time."""

    status, type = 408, "invalid_request_error"
    headers: Mapping[str, str] = {"Connection": "close"}


class TooLargeError(RequestError):
    """The request is too large."""

    status, type = 413, "invalid_request_error"


class OnStandbyError(RequestError):
    """The gateway asked for a pod that is awake."""

    status, type = 421, "unavailable_error"
    headers: Mapping[str, str] = {IF_AWAKE_HEADER: "no"}


class QueueFullError(RequestError):
    """Too many requests are waiting."""

    status, type = 429, "rate_limit_error"
    headers: Mapping[str, str] = {"Retry-After": "1"}


class RateLimitError(RequestError):
    """The caller has exceeded one of its rate limits."""

    status, type = 429, "rate_limit_error"

    def __init__(self, message: str, limit: str, seconds: int) -> None:
        super().__init__(message, code="rate_limit_exceeded")
        self.headers = {"Retry-After": str(seconds), LIMIT_HEADER: limit}


class UnsupportedError(RequestError):
    """This model does not support the request."""

    status, type = 501, "not_supported_error"


class ProviderError(RequestError):
    """A hosted model's provider failed."""

    status, type = 502, "provider_error"


class NotReadyError(RequestError):
    """The model is not loaded."""

    status, type = 503, "unavailable_error"
    headers: Mapping[str, str] = {"Retry-After": "2"}


class NanError(RequestError):
    """The model's output is not a number."""


def nan_error() -> NanError:
    return NanError(
        "The model's output is not a number. It may overflow in this dtype; try bfloat16 or float32."
    )
