"""The errors that Modelyard raises."""

from modelyard.resources.reasons import Reason


class ModelyardError(Exception):
    """The base class of every error whose message is meant for a user."""


class ManifestError(ModelyardError):
    """A file does not hold valid Modelyard resources."""


class ModelError(ModelyardError):
    """A model cannot be imported or loaded."""

    def __init__(self, reason: Reason, message: str) -> None:
        super().__init__(message)
        self.reason = reason


class ClusterError(ModelyardError):
    """The API server refused a request. `status` is None if it gave no answer."""

    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status


class ResourceNotFoundError(ClusterError):
    """The namespace has no resource of that name."""


class DeploymentError(ModelyardError):
    """A resource is not ready. `reason` and the message are those of its Ready condition."""

    def __init__(self, message: str, reason: str = "") -> None:
        super().__init__(message)
        self.reason = reason


class WaitTimeoutError(DeploymentError):
    """A resource was still not ready when the timeout expired."""


class RollbackError(ModelyardError):
    """The deployment has no revision that the requested rollback could restore."""


class ToolError(ModelyardError):
    """A function cannot be a tool, or a call does not fit its function."""


class UnreachableError(ModelyardError):
    """A model gave no answer."""


class StreamCutError(UnreachableError):
    """A stream ended before its last record."""


class ResponseError(ModelyardError):
    """A model answered with an error."""

    def __init__(
        self,
        message: str,
        status: int = 500,
        param: str | None = None,
        code: str | None = None,
        request_id: str | None = None,
    ) -> None:
        super().__init__(message)
        self.status, self.param, self.code, self.request_id = status, param, code, request_id


class InvalidRequestError(ResponseError):
    """400: the request is wrong, and `param` names the field."""


class AuthenticationError(ResponseError):
    """401 or 403: the key is missing or wrong."""


class NotFoundError(ResponseError):
    """404: there is no such model, adapter or route."""


class TooLargeError(ResponseError):
    """413: the request is too large."""


class OverloadedError(ResponseError):
    """429: the queue was full, or the caller was over a rate limit, on every attempt."""


class UnsupportedError(ResponseError):
    """501: this model does not support the request."""


class UnavailableError(ResponseError):
    """503: the model was not ready on any attempt."""
