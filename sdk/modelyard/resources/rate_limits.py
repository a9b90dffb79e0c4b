"""Rate limits: what each caller of a ModelDeployment may use."""

from typing import Annotated

from pydantic import Field

from modelyard.resources.schema import Schema

PerMinute = Annotated[int, Field(ge=1, le=10**9, strict=True)]


class CallerLimits(Schema):
    tokens_per_minute: PerMinute | None = None
    """Tokens of prompts and replies together."""
    requests_per_minute: PerMinute | None = None
    """POST requests."""
    concurrency: int | None = Field(default=None, ge=1, le=10**6, strict=True)
    """POST requests at a time."""


class Limits(CallerLimits):
    callers: dict[str, CallerLimits] | None = Field(default=None, max_length=1000)
    """Overrides these, key by key, for the callers that it names."""

    def of(self, caller: str) -> CallerLimits:
        own = (self.callers or {}).get(caller, CallerLimits())
        return CallerLimits(
            **{name: getattr(own, name) or getattr(self, name) for name in CallerLimits.model_fields}
        )
