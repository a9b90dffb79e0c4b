from typing import Annotated, ClassVar, Literal, Self

from pydantic import Field, model_validator

from modelyard.resources.envelope import AGE, MESSAGE, PHASE, Column, Resource, Status
from modelyard.resources.model_deployment import CALLERS_OR_PUBLIC
from modelyard.resources.prices import Price
from modelyard.resources.revisions import Revised
from modelyard.resources.schema import LABEL, Namespace, Rule, Schema, matching
from modelyard.tasks import Task

_MODEL = rf"{LABEL}(\.{LABEL})*(:[A-Za-z0-9][-A-Za-z0-9_.]*)?"
Alias = Annotated[str, Field(min_length=1, max_length=200)]
Fallback = Annotated[
    str,
    Field(max_length=381),
    matching(f"({LABEL}/)?{_MODEL}", "must be a ModelDeployment: NAME, NAME:ADAPTER or NAMESPACE/NAME"),
]


class Target(Schema):
    name: Annotated[
        str, Field(max_length=317), matching(_MODEL, "must be a ModelDeployment's name, or NAME:ADAPTER")
    ]
    """A ModelDeployment, or one of its adapters as `NAME:ADAPTER`."""
    namespace: Namespace | None = None
    """The route's when left out. In another, the deployment's `allowedNamespaces` must list the route's."""
    weight: int = Field(default=1, ge=0, le=1_000_000, strict=True)
    """Its share of the requests is this over the sum of all weights."""

    @classmethod
    def parse(cls, text: str) -> Self:
        """Parses a target from its `id`."""
        namespace, _, name = text.rpartition("/")
        return cls(name=name, namespace=namespace or None)

    @property
    def id(self) -> str:
        return f"{self.namespace}/{self.name}" if self.namespace else self.name

    @property
    def deployment(self) -> str:
        return self.name.partition(":")[0]

    @property
    def adapter(self) -> str:
        return self.name.partition(":")[2]


SOME_WEIGHT = Rule(
    "self.exists(one, !has(one.weight) || one.weight > 0)",
    lambda targets: any(one.weight for one in targets),
    "the weights must not sum to 0",
)
DISTINCT_TARGETS = Rule(
    "self.all(one, self.exists_one(other, other.name == one.name"
    " && has(other.__namespace__) == has(one.__namespace__)"
    " && (!has(one.__namespace__) || other.__namespace__ == one.__namespace__)))",
    lambda targets: len({one.id for one in targets}) == len(targets),
    "a target must be listed only once",
)


class ModelRouteSpec(Revised):
    aliases: list[Alias] | None = Field(default=None, max_length=64)
    """Further values of `model` that lead here, beside the route's name. Any text."""
    targets: Annotated[list[Target], Field(min_length=1, max_length=16), SOME_WEIGHT, DISTINCT_TARGETS]
    """The deployments that share the requests. A conversation stays on one of them."""
    fallbacks: list[Fallback] | None = Field(default=None, max_length=8)
    """The deployments that are tried in order when a target cannot answer."""
    require_caller: bool | None = Field(default=None, strict=True)
    """Only the namespace's ModelCallers may call it. That also holds if one of its models has this."""
    price: Price | None = None
    """What a ModelCaller is charged, in place of the price of the model that answers."""
    public: bool | None = Field(default=None, strict=True)
    """Lets anyone call it with no key through the chart's Ingress or HTTPRoute."""

    def wanted_names(self, own: str) -> list[str]:
        return list(dict.fromkeys([own, *(self.aliases or ())]))

    @property
    def fallback_targets(self) -> list[Target]:
        return [Target.parse(one) for one in self.fallbacks or ()]


NOT_TO_ITSELF = Rule(
    "self.spec.targets.all(one, has(one.__namespace__) || one.name != self.metadata.name)"
    " && !(has(self.spec.fallbacks) && self.metadata.name in self.spec.fallbacks)",
    lambda route: all(
        one.id != route.metadata.name for one in route.spec.targets + route.spec.fallback_targets
    ),
    "a route cannot lead to itself: give it another name than its targets and fallbacks have",
)


class TargetStatus(Schema):
    name: str
    """The target or fallback, as the spec names it."""
    requests: int
    """The requests that it has been sent."""
    errors: int
    """Those that it failed, broke off, or passed on to a fallback."""
    at_limit: int
    """Those with a reply that ran to its token limit."""
    first_token_median_ms: int | None = None
    """The time from a request's arrival at the pod to its first token."""
    first_token_p90_ms: int | None = Field(default=None, alias="firstTokenP90Ms")
    """The same at the 90th percentile."""


class ModelRouteStatus(Status):
    url: str | None = None
    """Where it answers every route of its task."""
    gateway_url: str | None = Field(default=None, alias="gatewayURL")
    """The OpenAI base URL of its namespace's models."""
    task: Task | None = None
    """The task of its targets."""
    names: list[str] | None = None
    """The values of `model` that lead here: its name and aliases, less those that another resource has."""
    ejected_targets: list[str] | None = None
    """The targets that a gateway has taken out of the split for their errors, until they answer again."""
    targets: list[TargetStatus] | None = None
    """What the running gateways have counted since the route's last edit, or a target's new weights."""


class ModelRoute(Resource):
    """A name on the gateway that is not tied to one deployment: an alias, a canary, or a fallback."""

    plural: ClassVar[str] = "modelroutes"
    rules: ClassVar[tuple[Rule, ...]] = (NOT_TO_ITSELF,)
    columns: ClassVar[tuple[Column, ...]] = (PHASE, Column("URL", ".status.url"), AGE, MESSAGE)

    kind: Literal["ModelRoute"] = "ModelRoute"
    spec: Annotated[ModelRouteSpec, CALLERS_OR_PUBLIC]
    """Where its requests go."""
    status: ModelRouteStatus | None = None
    """Its names, and how its targets are doing."""

    @model_validator(mode="after")
    def _keeps_its_rules(self) -> Self:
        for rule in self.rules:
            rule.check(self)
        return self
