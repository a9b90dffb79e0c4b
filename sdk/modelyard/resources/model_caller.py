from typing import Annotated, ClassVar, Literal

from pydantic import AwareDatetime, Field

from modelyard.resources.envelope import AGE, MESSAGE, PHASE, Column, Resource, Status
from modelyard.resources.prices import Amount
from modelyard.resources.rate_limits import CallerLimits
from modelyard.resources.schema import LABEL, Name, Rule, Schema, matching

MOST_PRIORITY = 1000
# By this, the gateway and scanners for leaked secrets know a key, even a revoked one.
KEY_PREFIX = "sk-modelyard-"
ServiceAccount = Annotated[
    str,
    Field(max_length=317),
    matching(rf"{LABEL}/(\*|{LABEL}(\.{LABEL})*)", "must be NAMESPACE/NAME or NAMESPACE/*"),
]
Group = Annotated[str, Field(min_length=1, max_length=253)]


class Key(Schema):
    name: Annotated[
        str,
        Field(max_length=63),
        matching("[A-Za-z0-9][-A-Za-z0-9_.@]*", "must be letters, digits, '-', '_', '.' and '@'"),
    ]
    """What the log and the bill call it."""
    sha256: Annotated[
        str,
        Field(max_length=64),
        matching("[0-9a-fA-F]{64}", "must be the key's SHA-256 as 64 hex digits, and not the key itself"),
    ]
    """The hash of the key's bytes, in hex. The key must be long and random."""
    expires: AwareDatetime | None = None
    """When it stops working, such as `2027-03-01T00:00:00Z`. Never when left out."""


DISTINCT_KEYS = Rule(
    "self.all(one, self.exists_one(other, other.name == one.name || other.sha256 == one.sha256))",
    lambda keys: len({one.name for one in keys}) == len({one.sha256 for one in keys}) == len(keys),
    "each key needs a name and a sha256 of its own",
)


class Budget(Schema):
    tokens: int | None = Field(default=None, ge=0, le=10**15, strict=True)
    """Tokens of prompts and replies together."""
    cost: Amount | None = None
    """In the currency of the models' `price`. The caller can then use only models that have one."""
    period: Literal["month", "day"] = "month"
    """When it renews, in UTC."""


SOME_BUDGET = Rule(
    "has(self.tokens) || has(self.cost)",
    lambda budget: budget.tokens is not None or budget.cost is not None,
    "a budget needs tokens or cost",
)


class ModelCallerSpec(Schema):
    keys: Annotated[list[Key], Field(max_length=100), DISTINCT_KEYS] | None = None
    """Its API keys. `modelyard key create` makes one."""
    service_accounts: list[ServiceAccount] | None = Field(default=None, max_length=100)
    """`NAMESPACE/NAME` or `NAMESPACE/*`. Their tokens for the audience `modelyard` work as keys."""
    groups: list[Group] | None = Field(default=None, max_length=100)
    """A token of the chart's `oidc.issuer` that has one of these groups works as a key."""
    models: list[Name] | None = Field(default=None, max_length=256)
    """The ModelDeployments and ModelRoutes that it may call. All when left out."""
    limits: CallerLimits | None = None
    """What it may use of all those models together."""
    budget: Annotated[Budget, SOME_BUDGET] | None = None
    """What it may use in a month or a day."""
    priority: int = Field(default=0, ge=-MOST_PRIORITY, le=MOST_PRIORITY, strict=True)
    """The requests of a higher priority go first in a pod's queue."""

    def may_call(self, name: str) -> bool:
        return self.models is None or name in self.models

    @property
    def credentials(self) -> dict[str, str]:
        """Maps what identifies the caller to what the log and the bill call that."""
        others = [f"serviceaccount:{one}" for one in self.service_accounts or ()]
        others += [f"group:{one}" for one in self.groups or ()]
        keys = {f"sha256:{one.sha256.lower()}": one.name for one in self.keys or ()}
        return keys | {one: one for one in others}


class UsageRow(Schema):
    key: str
    """The key's name, or the entry of `serviceAccounts` or `groups`."""
    model: str
    """The deployment, adapter or route that was called."""
    requests: int
    """The POST requests that were answered, or whose client left."""
    prompt_tokens: int
    """Tokens of prompts."""
    cached_tokens: int
    """Those of them that came from the cache."""
    completion_tokens: int
    """Tokens of replies."""
    cost: str
    """At the prices of that time."""


class Usage(Schema):
    name: str
    """What the rows cover."""
    rows: list[UsageRow]
    """One for each key and model."""


class Spent(Schema):
    period: str
    """A month or a day, such as `2026-12` or `2026-12-31`."""
    tokens: int
    """Tokens of prompts and replies together."""
    cost: str
    """What they cost."""


class ModelCallerStatus(Status):
    gateway_url: str | None = Field(default=None, alias="gatewayURL")
    """The OpenAI base URL of its namespace's models."""
    budget_percent: int | None = None
    """How much of the budget is spent."""
    expiring_keys: list[str] | None = None
    """The keys that expire within 14 days."""
    last_day: Spent | None = None
    """What it used on the last day on which it was used."""
    months: list[Usage] | None = None
    """The bill of each of the last 13 months, oldest first."""
    counted: list[Usage] | None = None
    """What of each gateway's record is in `months`, so that nothing is counted twice."""


class ModelCaller(Resource):
    """A team or an app: its keys, limits, budget and bill, for the models that have `requireCaller`."""

    plural: ClassVar[str] = "modelcallers"
    columns: ClassVar[tuple[Column, ...]] = (
        PHASE,
        Column("Budget%", ".status.budgetPercent", "integer"),
        AGE,
        MESSAGE,
    )

    kind: Literal["ModelCaller"] = "ModelCaller"
    spec: ModelCallerSpec
    """Who it is, and what it may use."""
    status: ModelCallerStatus | None = None
    """What it has used."""
