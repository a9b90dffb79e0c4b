"""The chart values that the gateway reads."""

from pydantic import Field

from modelyard.resources.schema import Schema

SETTINGS_VARIABLE = "MODELYARD_GATEWAY_SETTINGS"


class Oidc(Schema):
    issuer: str
    audience: str = "modelyard"
    groups_claim: str = "groups"
    # Certificates to trust beside the public ones, as PEM.
    ca_bundle: str | None = None


class Settings(Schema):
    # Its own namespace, Helm release and ServiceAccount.
    namespace: str = "modelyard"
    release: str = "modelyard"
    account: str = "modelyard-gateway"
    oidc: Oidc | None = None
    # The namespaces to watch. Empty means all.
    namespaces: tuple[str, ...] = ()
    # Other namespaces may not call the models in these, unless a model has keys or allows the namespace.
    isolated_namespaces: tuple[str, ...] = ()
    hold_seconds: float = Field(default=300, gt=0)
    max_held: int = Field(default=1000, ge=1)
    # How long the first ejection of a route's target lasts.
    eject_seconds: float = Field(default=30, gt=0)
    # How long the gateway accepts requests after SIGTERM, while proxies stop sending to it.
    linger_seconds: float = 5
    resync_seconds: float = Field(default=300, gt=0)
