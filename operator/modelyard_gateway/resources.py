"""The fields of a ModelDeployment and a ModelRoute that the gateway reads."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Self

from modelyard import ModelDeployment, ModelRoute
from modelyard.resources.model_deployment import GatewayAction, GatewayStatus
from modelyard.resources.model_route import Target
from modelyard.resources.prices import Price
from modelyard.resources.schema import Json
from modelyard.resources.settings import Config
from modelyard.resources.sources import ApiKeysRef
from modelyard.tasks import Task
from modelyard_common.waking import wake_port

TASKS_WITH_TOKENS = (Task.TEXT2TEXT, Task.TEXT_REWRITER, Task.EMBEDDING, Task.RERANK, Task.CLASSIFICATION)


@dataclass(frozen=True)
class Model:
    namespace: str
    name: str
    uid: str
    model_ref: str
    # The adapters that the spec asks for, and the adapters that the pods have loaded.
    adapters: tuple[str, ...]
    served_adapters: tuple[str, ...]
    failed_adapters: tuple[str, ...]
    secret: ApiKeysRef | None
    # False while older pods, started before keys were required, still answer anyone.
    checks_keys: bool
    key_hashes: frozenset[str]
    requires_caller: bool
    price: Price | None
    is_public: bool
    allowed_namespaces: tuple[str, ...]
    wake_port: int | None
    workload: str | None
    task: str | None
    config: Config | None
    # The reason and the message of the Ready condition.
    reason: str
    message: str
    without_pod: GatewayAction
    without_adapter: GatewayAction

    @classmethod
    def parse(cls, raw: Json) -> Self | None:
        """Returns None unless the operator has put the deployment on the gateway."""
        deployment = ModelDeployment.model_validate(raw, extra="ignore")
        metadata, spec, status = deployment.metadata, deployment.spec, deployment.status
        if not (status and status.gateway_url and (ready := status.condition("Ready"))):
            return None
        uid, key_required = metadata.uid or "", status.condition("KeyRequired")
        adapters = spec.adapter_names
        is_current, is_ready = status.observed_generation == metadata.generation, ready.status == "True"
        # A status from an older operator has no `gateway` until the model is reconciled again.
        gateway = status.gateway or GatewayStatus(
            without_pod="Hold" if is_ready else "Fallback",
            without_adapter="Fallback",
            adapters=adapters if is_current and is_ready else None,
            wake_port=wake_port(uid) if spec.can_sleep else None,
        )

        # In a rollout between keys and callers, the pods behind the URL decide. An open model closes at once.
        requires_caller = bool(
            gateway.require_caller or (spec.require_caller and not gateway.api_key_secret_ref)
        )
        secret = gateway.api_key_secret_ref if spec.require_caller else spec.api_key_secret_ref
        secret = None if requires_caller else secret

        def current(action: GatewayAction) -> GatewayAction:
            """Never refuses a request because of a status that describes an earlier generation."""
            return action if is_current or action == "Hold" else "Fallback"

        return cls(
            namespace=metadata.namespace or "",
            name=metadata.name,
            uid=uid,
            model_ref=spec.model_ref,
            adapters=tuple(adapters),
            served_adapters=tuple(gateway.adapters or ()),
            failed_adapters=tuple(gateway.failed_adapters or ()) if is_current else (),
            secret=secret,
            requires_caller=requires_caller,
            price=spec.price,
            checks_keys=bool(secret and key_required and key_required.status == "True"),
            key_hashes=frozenset(gateway.key_hashes or ()),
            is_public=bool(spec.public),
            allowed_namespaces=tuple(spec.allowed_namespaces or ()),
            wake_port=gateway.wake_port,
            workload=status.workload,
            task=status.task,
            config=status.config,
            reason=status.pods_reason,
            message=ready.message,
            without_pod=current(gateway.without_pod),
            without_adapter=current(gateway.without_adapter),
        )

    @property
    def names(self) -> list[str]:
        return [self.name, *(f"{self.name}:{adapter}" for adapter in self.adapters)]

    @property
    def context_length(self) -> int | None:
        return self.config.max_total_tokens if self.config and self.task in TASKS_WITH_TOKENS else None

    def adapter_in(self, name: object) -> str:
        """The adapter that `name`, a request's `model` field, selects on this model. Empty if none."""
        adapter = str(name).removeprefix(f"{self.name}:")
        return adapter if isinstance(name, str) and adapter in self.adapters else ""


@dataclass(frozen=True)
class Route:
    namespace: str
    name: str
    uid: str
    # Only the targets with a weight above zero.
    targets: tuple[Target, ...]
    fallbacks: tuple[Target, ...]
    # The names that the operator has given the route, and the names that its spec asks for.
    names: tuple[str, ...] = field(compare=False)
    wanted_names: tuple[str, ...] = field(compare=False)
    generation: int = field(compare=False)
    created: datetime | None = field(compare=False)
    is_public: bool = field(compare=False)
    requires_caller: bool = field(compare=False)
    price: Price | None = field(compare=False)
    task: str | None = field(compare=False)
    reason: str = field(compare=False)

    @classmethod
    def parse(cls, raw: Json) -> Self | None:
        """Returns None unless the operator has put the route on the gateway."""
        route = ModelRoute.model_validate(raw, extra="ignore")
        metadata, spec, status = route.metadata, route.spec, route.status
        if not (status and status.gateway_url and (ready := status.condition("Ready"))):
            return None
        return cls(
            namespace=metadata.namespace or "",
            name=metadata.name,
            uid=metadata.uid or "",
            targets=tuple(one for one in spec.targets if one.weight),
            fallbacks=tuple(spec.fallback_targets),
            names=tuple(status.names or ()),
            wanted_names=tuple(spec.wanted_names(metadata.name)),
            generation=metadata.generation or 0,
            created=metadata.creation_timestamp,
            is_public=bool(spec.public),
            requires_caller=bool(spec.require_caller),
            price=spec.price,
            task=status.task,
            reason=ready.reason,
        )
