"""The chart's values, as far as the gateway reads them."""

from pydantic import Field

from modelyard.resources.schema import Schema

SETTINGS_VARIABLE = "MODELYARD_GATEWAY_SETTINGS"


class Settings(Schema):
    # All when empty.
    namespaces: tuple[str, ...] = ()
    # Those whose models other namespaces may not call, unless a model has keys or allows them.
    isolated_namespaces: tuple[str, ...] = ()
    hold_seconds: float = Field(default=300, gt=0)
    max_held: int = Field(default=1000, ge=1)
    # How long a route's target is first out of the split.
    eject_seconds: float = Field(default=30, gt=0)
    # How long it takes requests after SIGTERM, until proxies have let go.
    linger_seconds: float = 5
    resync_seconds: float = Field(default=300, gt=0)
