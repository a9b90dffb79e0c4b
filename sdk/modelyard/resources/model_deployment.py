from datetime import datetime
from typing import Annotated, ClassVar, Literal

from pydantic import Field

from modelyard.resources.checks import DISTINCT_CHECKS, Check
from modelyard.resources.envelope import AGE, MESSAGE, PHASE, Column, Resource, Status
from modelyard.resources.pod import PodSettings
from modelyard.resources.prices import Price
from modelyard.resources.rate_limits import Limits
from modelyard.resources.reasons import Reason
from modelyard.resources.revisions import Revised
from modelyard.resources.schema import Name, Namespace, Rule, Schema, matching
from modelyard.resources.settings import (
    Accelerator,
    CheckedConfig,
    CheckedRequirements,
    Config,
    Device,
    EngineName,
    GpuKind,
    Needs,
)
from modelyard.resources.sources import ApiKeysRef, names_callers
from modelyard.tasks import Task


class Adapter(Schema):
    name: Annotated[
        str,
        Field(max_length=63),
        matching("[A-Za-z0-9][-A-Za-z0-9_.]*", "must be letters, digits, '-', '_' and '.'"),
    ]
    """What a request's `model` or `adapter` calls it."""
    model_ref: Name
    """The name of a ModelImport of a PEFT LoRA adapter in this namespace."""


DISTINCT_ADAPTERS = Rule(
    "!has(self.adapters) || self.adapters.all(one, one.name != self.modelRef"
    " && self.adapters.exists_one(other, other.name == one.name))",
    lambda spec: (
        len({spec.model_ref, *(one.name for one in spec.adapters or ())}) == 1 + len(spec.adapters or ())
    ),
    "each of adapters needs a name that differs from the others' and from modelRef",
)


class Autoscaling(Schema):
    min_replicas: int = Field(default=1, ge=0, le=10_000, strict=True)
    """With 0, an idle model has no pods, and a request wakes it."""
    max_replicas: int | None = Field(default=None, ge=1, le=10_000, strict=True)
    """When left out, `minReplicas` or 1, whichever is more."""
    target_concurrency: int = Field(default=8, ge=1, le=10_000, strict=True)
    """The running and waiting requests that one pod should have."""
    idle_seconds: int = Field(default=300, ge=1, le=604_800, strict=True)
    """How long a pod stays after it was last needed."""
    priority: int | None = Field(default=None, ge=-1_000_000, le=1_000_000, strict=True)
    """When room is short, an idle model sleeps early for one whose priority is not lower. 0 when left out."""
    standby_seconds: int | None = Field(default=None, ge=0, le=31_536_000, strict=True)
    """How long an idle model then stays on standby: with a pod, and no weights in memory.
    The chart's `serving.standbySeconds` when left out."""
    max_wait_seconds: int | None = Field(default=None, ge=1, le=3600, strict=True)
    """After this wait for room, it gets its turn even from a busy model that has standby and no higher
    priority. When left out, 30 with standby, and else never."""

    def within(self, replicas: int) -> int:
        return max(self.min_replicas, min(replicas, self.max_replicas or max(1, self.min_replicas)))


ORDERED_BOUNDS = Rule(
    "!has(self.maxReplicas) || self.maxReplicas >= self.minReplicas",
    lambda rules: rules.max_replicas is None or rules.max_replicas >= rules.min_replicas,
    "maxReplicas must be at least minReplicas",
)
STANDBY_FROM_ZERO = Rule(
    "!has(self.standbySeconds) || self.standbySeconds == 0 || self.minReplicas == 0",
    lambda rules: not (rules.standby_seconds and rules.min_replicas),
    "standbySeconds needs minReplicas: 0",
)


class ModelDeploymentSpec(Revised):
    model_ref: Name
    """The name of a ModelImport in this namespace. It need not exist yet."""
    config: CheckedConfig | None = None
    """Overrides the import's config, key by key."""
    adapters: list[Adapter] | None = Field(default=None, max_length=256)
    """LoRA adapters that the same pods serve beside the model. Changing them restarts no pod."""
    checks: Annotated[list[Check], Field(max_length=64), DISTINCT_CHECKS] | None = None
    """Requests that a new workload, or a new adapter, must answer right before it gets traffic."""
    replicas: int = Field(default=1, ge=0, le=10_000, strict=True)
    """The number of pods. `kubectl scale` sets it. With `autoscaling`, only the number to start from."""
    autoscaling: Annotated[Autoscaling, ORDERED_BOUNDS, STANDBY_FROM_ZERO] | None = None
    """Lets the operator choose the number of pods, by the load."""
    accelerator: Accelerator = "auto"
    """`auto` follows the chart's value of that name, whose own `auto` means a GPU if any node offers one."""
    requirements: CheckedRequirements | None = None
    """Overrides the import's requirements, key by key."""
    api_key_secret_ref: ApiKeysRef | None = None
    """Bearer tokens, one on each line. Every route but the probes and `/metrics` then wants one."""
    require_caller: bool | None = Field(default=None, strict=True)
    """Only the namespace's ModelCallers may call it. Every request then passes the gateway."""
    price: Price | None = None
    """What a ModelCaller is charged."""
    public: bool | None = Field(default=None, strict=True)
    """Lets anyone call it with no key through the chart's Ingress or HTTPRoute."""
    limits: Limits | None = None
    """What each caller may use of all the replicas together. Callers with no names count as one."""
    allowed_namespaces: list[Namespace] | None = Field(default=None, max_length=256)
    """The other namespaces whose ModelRoutes may lead to it, and whose pods may call it in spite of the
    chart's `networkPolicy`."""
    pod: PodSettings | None = None
    """Where the pods run, and what is added to them."""

    @property
    def model_refs(self) -> list[str]:
        draft = [self.config.draft_model] if self.config and self.config.draft_model else []
        return [self.model_ref, *(one.model_ref for one in self.adapters or ()), *draft]

    @property
    def adapter_names(self) -> list[str]:
        return [one.name for one in self.adapters or ()]

    @property
    def is_paused(self) -> bool:
        return self.replicas == 0 and self.autoscaling is None

    @property
    def can_sleep(self) -> bool:
        return self.autoscaling is not None and self.autoscaling.min_replicas == 0

    def standby_seconds(self, default: int) -> int:
        if not (self.autoscaling and self.can_sleep):
            return 0
        return default if self.autoscaling.standby_seconds is None else self.autoscaling.standby_seconds

    def allows(self, namespace: str) -> bool:
        return namespace in (self.allowed_namespaces or ())


NAMED_CALLERS = Rule(
    "!has(self.limits) || !has(self.limits.callers) || size(self.limits.callers) == 0"
    " || (has(self.apiKeySecretRef) && !has(self.apiKeySecretRef.key))"
    " || (has(self.requireCaller) && self.requireCaller)",
    lambda spec: (
        not (spec.limits and spec.limits.callers)
        or names_callers(spec.api_key_secret_ref)
        or spec.require_caller
    ),
    "limits.callers needs callers with names: set requireCaller, or apiKeySecretRef with no key",
)
ONE_KIND_OF_KEY = Rule(
    "!has(self.requireCaller) || !self.requireCaller || !has(self.apiKeySecretRef)",
    lambda spec: not (spec.require_caller and spec.api_key_secret_ref),
    "set either requireCaller or apiKeySecretRef",
)
CALLERS_OR_PUBLIC = Rule(
    "!has(self.requireCaller) || !self.requireCaller || !has(self.public) || !self.public",
    lambda spec: not (spec.require_caller and spec.public),
    "set either requireCaller or public: callers reach it from outside anyway",
)


class RolloutStatus(Schema):
    workload: str | None = None
    """The Deployment of the current spec. Absent while that spec cannot have one."""
    replicas: int = 0
    """Its pods."""
    ready_replicas: int = 0
    """Those of them that are ready."""
    config: Config | None = None
    """The config that they run."""


class AdapterStatus(Schema):
    name: str
    """Its name in `spec.adapters`."""
    model_ref: str | None = None
    """The ModelImport that answers to the name. After a failed change, that is the previous one."""
    reason: str
    """`Serving`, or why the spec's entry is not in effect."""
    message: str | None = None
    """The cause and the fix."""


class Preemption(Schema):
    time: datetime
    """When it was decided."""
    preemptor: str
    """The ModelDeployment that needed room."""
    victims: list[str]
    """Those that went to sleep early for it."""


# With `Fallback`, a request goes on to its route's next model, and is held if there is none.
GatewayAction = Literal["Hold", "Fallback", "Refuse", "Paused"]


class GatewayStatus(Schema):
    without_pod: GatewayAction
    """What it does with a request while no pod is ready."""
    without_adapter: GatewayAction
    """What it does with a request for an adapter that the spec has and the pods lack."""
    adapters: list[str] | None = None
    """The adapters of the pods behind the URL."""
    failed_adapters: list[str] | None = None
    """The adapters that the pods lack, and for which no request waits."""
    wake_port: int | None = None
    """Its port to which the model's own URL leads while the model sleeps, or has `requireCaller`."""
    require_caller: bool | None = None
    """Whether it admits only ModelCallers. In a rollout, that follows the pods behind the URL."""
    api_key_secret_ref: ApiKeysRef | None = None
    """The keys that the pods behind the URL check."""
    key_hashes: list[str] | None = None
    """Short, slow hashes of the keys that a pod last had, by which it knows them while the model sleeps."""


class ModelDeploymentStatus(Status):
    url: str | None = None
    """Where the model answers inside the cluster. It never changes."""
    gateway_url: str | None = Field(default=None, alias="gatewayURL")
    """The OpenAI base URL of its namespace's models. Absent if it is not on the gateway."""
    gateway: GatewayStatus | None = None
    """What the gateway goes by."""
    desired_replicas: int | None = None
    """What `autoscaling` has chosen."""
    replicas: int = 0
    """The pods behind the URL."""
    ready_replicas: int = 0
    """Those of them that answer."""
    selector: str | None = None
    """The label selector of those pods."""
    workload: str | None = None
    """The Deployment that runs them."""
    task: Task | None = None
    """The task that they serve."""
    config: Config | None = None
    """The config that they run."""
    adapters: list[AdapterStatus] | None = None
    """How each of `spec.adapters` is doing."""
    requirements: Needs | None = None
    """What a pod of the current spec asks for."""
    rollout: RolloutStatus | None = None
    """There only while a previous workload serves in place of the current spec's."""
    detected_accelerator: Device | None = None
    """What `auto` chose. It is kept as nodes come and go, but a model over 4 GiB moves to a GPU that fits."""
    detected_engine: EngineName | None = None
    """What `engine: auto` chose where both would do. The built-in one is kept, so that no route is lost."""
    last_preemption: Preemption | None = None
    """The last time that it gave way to another model, or another to it."""
    last_used: datetime | None = None
    """While it sleeps: when it was last called."""
    unknown_callers: list[str] | None = None
    """The names in `limits.callers` that have no key in the Secret, as a pod has reported."""
    sized_for: GpuKind | None = None
    """The GPU that `maxTotalTokens` and `gpus` follow when left out. It is kept while it fits the model."""

    @property
    def fails_alone(self) -> bool:
        """Whether Ready is false only for an adapter or an edited check, and the model still answers."""
        ready, available = self.condition("Ready"), self.condition("Available")
        reasons = {Reason.CHECKING, Reason.CHECK_FAILED, *(one.reason for one in self.adapters or ())}
        is_about_one = ready is not None and ready.status != "True" and ready.reason in reasons
        return is_about_one and available is not None and available.status == "True" and not self.rollout

    @property
    def pods_reason(self) -> str:
        """The reason that Ready would have without such a failure."""
        if not self.fails_alone:
            return ready.reason if (ready := self.condition("Ready")) else ""
        if self.ready_replicas:
            return Reason.SERVING
        return Reason.WAKING if self.desired_replicas else Reason.SLEEPING


class ModelDeployment(Resource):
    """A model, one config, one URL."""

    plural: ClassVar[str] = "modeldeployments"
    scalable: ClassVar[bool] = True
    columns: ClassVar[tuple[Column, ...]] = (
        PHASE,
        Column("Model", ".spec.modelRef"),
        Column("URL", ".status.url"),
        Column("Pods", ".status.readyReplicas", "integer", priority=1),
        Column("Workload", ".status.workload", priority=1),
        AGE,
        MESSAGE,
    )

    kind: Literal["ModelDeployment"] = "ModelDeployment"
    spec: Annotated[ModelDeploymentSpec, DISTINCT_ADAPTERS, NAMED_CALLERS, ONE_KIND_OF_KEY, CALLERS_OR_PUBLIC]
    """The model to serve, and how."""
    status: ModelDeploymentStatus | None = None
    """Where it answers, or why it does not."""
