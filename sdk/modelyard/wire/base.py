from collections.abc import Callable
from functools import cache
from typing import ClassVar

from pydantic import BaseModel, ConfigDict, ValidationError, ValidatorFunctionWrapHandler, model_validator
from pydantic_core import PydanticCustomError

from modelyard.resources.schema import Json, without_nulls
from modelyard.wire.unknown_fields import MOST_IGNORED, is_ignoring, near_miss, note_ignored

MOST_FIELDS = 256
UNSUPPORTED = "unsupported"
# Carries a caller's API key when a proxy consumes the Authorization header.
KEY_HEADER = "X-Api-Key"
# The gateway tells a pod the name under which the caller knows the model.
MODEL_HEADER = "X-Modelyard-Model"
# The gateway tells a pod the ModelRoute, if the caller named one.
ROUTE_HEADER = "X-Modelyard-Route"
# The gateway tells a pod the adapter, so that a pod that lacks it refuses the request.
ADAPTER_HEADER = "X-Modelyard-Adapter"
# The model has other replicas, so a pod on standby answers 421 with this header: at once, or with the value
# SOON after it has waited briefly for a wake.
IF_AWAKE_HEADER, SOON = "X-Modelyard-If-Awake", "soon"
# With requireCaller: the gateway's proof that it is the sender, and the caller's name and priority.
SENDER_HEADER, CALLER_HEADER, PRIORITY_HEADER = (
    "X-Modelyard-Sender",
    "X-Modelyard-Caller",
    "X-Modelyard-Priority",
)
# On a response: the route's target or fallback that answered.
TARGET_HEADER = "X-Modelyard-Target"
# On a 429: the field of `limits` that the caller has exceeded, or `budget`.
LIMIT_HEADER = "X-Modelyard-Limit"
FINGERPRINT_HEADER = "X-Modelyard-Fingerprint"
IGNORED_HEADER = "X-Modelyard-Ignored"
# These paths need no API key, and wake no model.
PROBE_PATHS = ("/healthz", "/readyz", "/metrics")
# These paths describe a model. A request to them does not count as using it.
INFO_PATHS = ("/info", "/v1/models")


def keys_in(authorization: str, key_header: str) -> list[bytes]:
    """The API keys in a request's Authorization and X-Api-Key headers. Either may be the valid one."""
    scheme, _, token = authorization.partition(" ")
    given = (token if scheme.lower() == "bearer" else "", key_header)
    return [key.strip().encode(errors="replace") for key in given if key.strip()]


def refusal(field: str, advice: str) -> PydanticCustomError:
    """An error about one field, to raise from a model-level validator."""
    return PydanticCustomError("refused", "{advice}", {"field": field, "advice": advice})


def set_once(fields: Json, name: str, value: object, given_as: str) -> None:
    """Sets a field that the request sent under an alias. Raises if the field already has another value."""
    if fields.setdefault(name, value) != value:
        raise refusal(given_as, f"it contradicts {name}. Send one of the two")


@cache
def _field_names(model: type[BaseModel]) -> frozenset[str]:
    return frozenset(field.alias or name for name, field in model.model_fields.items())


class Body(BaseModel):
    """A request, or a part of one."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, use_attribute_docstrings=True)

    # Fields that only matter to OpenAI's own service.
    ignored: ClassVar[frozenset[str]] = frozenset()
    # Fields that this server does not implement, each with the no-op values that are still accepted.
    unsupported: ClassVar[dict[str, tuple[object, ...]]] = {}
    # Like `unsupported`, but answered with a 400. Each has the advice, and then the no-op values.
    refused: ClassVar[dict[str, tuple[str, *tuple[object, ...]]]] = {}
    # Maps the field names of other APIs to this body's own.
    field_aliases: ClassVar[dict[str, str]] = {}

    @classmethod
    def _normalized(cls, fields: Json) -> Json:
        """Rewrites other spellings of the fields. It runs before the check for unknown fields."""
        return fields

    @classmethod
    def _without_unknown(cls, fields: Json) -> Json:
        known = _field_names(cls)
        for name in sorted(fields.keys() - known):
            if meant := near_miss(name, known, fields):
                raise refusal(name, f"unknown field. Did you mean {meant}?")
            if not note_ignored(name):
                raise refusal(name, f"unknown field, and a request may have {MOST_IGNORED} different ones")
            del fields[name]
        return fields

    @model_validator(mode="before")
    @classmethod
    def _own_fields(cls, value: object) -> object:
        # Checked first, or each unknown field would become an error of its own.
        if isinstance(value, dict) and len(value) > MOST_FIELDS:
            raise ValueError(f"has {len(value):,} fields, and the limit is {MOST_FIELDS}")
        fields = without_nulls(value)
        if not isinstance(fields, dict):
            return fields
        for name, neutral in cls.unsupported.items():
            if name in fields and fields.pop(name) not in neutral:
                raise PydanticCustomError(
                    UNSUPPORTED, "{field} is not supported; leave it out", {"field": name}
                )
        for name, (advice, *harmless) in cls.refused.items():
            if name in fields and fields.pop(name) not in harmless:
                raise refusal(name, f"not supported. {advice}")
        fields = {name: item for name, item in cls._normalized(fields).items() if name not in cls.ignored}
        for alias in [alias for alias in cls.field_aliases if alias in fields]:
            set_once(fields, cls.field_aliases[alias], fields.pop(alias), alias)
        return cls._without_unknown(fields) if is_ignoring() else fields


def in_one_sentence(allowed: str) -> Callable[[object, ValidatorFunctionWrapHandler], object]:
    """A validator for a union that gives one short error, where pydantic would give one per member."""

    def validator(value: object, validate: ValidatorFunctionWrapHandler) -> object:
        try:
            return validate(value)
        except ValidationError:
            raise ValueError(f"must be {allowed}") from None

    return validator


class ErrorDetail(BaseModel):
    message: str
    type: str
    param: str | None = None
    code: str | None = None


class ErrorBody(BaseModel):
    error: ErrorDetail


ANTHROPIC_ERROR_TYPES = {
    401: "authentication_error",
    403: "permission_error",
    404: "not_found_error",
    429: "rate_limit_error",
    500: "api_error",
    502: "api_error",
    503: "overloaded_error",
}


def anthropic_error(status: int, detail: ErrorDetail) -> Json:
    # Claude Code compacts a conversation when it reads these words.
    start = "prompt is too long. " if detail.code == "context_length_exceeded" else ""
    kind = ANTHROPIC_ERROR_TYPES.get(status, "invalid_request_error")
    return {"type": "error", "error": {"type": kind, "message": start + detail.message}}


def error_document(path: str, status: int, detail: ErrorDetail) -> Json:
    """An error in the shape of the API that the path belongs to."""
    if "/v1/messages/" in f"{path}/":
        return anthropic_error(status, detail)
    return ErrorBody(error=detail).model_dump()
