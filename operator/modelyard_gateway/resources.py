"""A ModelDeployment and a ModelRoute, as far as the gateway reads them."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Self

from modelyard import ModelDeployment, ModelRoute
from modelyard.resources.model_deployment import GatewayAction, GatewayStatus
from modelyard.resources.model_route import Target
from modelyard.resources.schema import Json
from modelyard.resources.settings import Config
from modelyard.resources.sources import ApiKeysRef
from modelyard_common.waking import wake_port


@dataclass(frozen=True)
class Model:
    namespace: str
    name: str
    uid: str
    model_ref: str
    # Those of its spec, and those that its pods have.
    adapters: tuple[str, ...]
    served_adapters: tuple[str, ...]
    secret: ApiKeysRef | None
    # False while pods from before the key still answer anyone.
    checks_keys: bool
    key_hashes: frozenset[str]
    is_public: bool
    allowed_namespaces: tuple[str, ...]
    wake_port: int | None
    workload: str | None
    task: str | None
    config: Config | None
    # What its Ready condition says.
    reason: str
    message: str
    without_pod: GatewayAction
    without_adapter: GatewayAction

    @classmethod
    def parse(cls, raw: Json) -> Self | None:
        """None unless the operator has put it on the gateway."""
        deployment = ModelDeployment.model_validate(raw, extra="ignore")
        metadata, spec, status = deployment.metadata, deployment.spec, deployment.status
        if not (status and status.gateway_url and (ready := status.condition("Ready"))):
            return None
        uid, key_required = metadata.uid or "", status.condition("KeyRequired")
        adapters = [one.name for one in spec.adapters or ()]
        is_current, is_ready = status.observed_generation == metadata.generation, ready.status == "True"
        # A stored status lacks it until an upgraded operator has planned the model.
        gateway = status.gateway or GatewayStatus(
            without_pod="Hold" if is_ready else "Fallback",
            without_adapter="Fallback",
            adapters=adapters if is_current and is_ready else None,
            wake_port=wake_port(uid) if spec.can_sleep else None,
        )

        def current(action: GatewayAction) -> GatewayAction:
            """What status says of an earlier spec is no reason to refuse a request."""
            return action if is_current or action == "Hold" else "Fallback"

        return cls(
            namespace=metadata.namespace or "",
            name=metadata.name,
            uid=uid,
            model_ref=spec.model_ref,
            adapters=tuple(adapters),
            served_adapters=tuple(gateway.adapters or ()),
            secret=spec.api_key_secret_ref,
            checks_keys=bool(spec.api_key_secret_ref and key_required and key_required.status == "True"),
            key_hashes=frozenset(gateway.key_hashes or ()),
            is_public=bool(spec.public),
            allowed_namespaces=tuple(spec.allowed_namespaces or ()),
            wake_port=gateway.wake_port,
            workload=status.workload,
            task=status.task,
            config=status.config,
            reason=ready.reason,
            message=ready.message,
            without_pod=current(gateway.without_pod),
            without_adapter=current(gateway.without_adapter),
        )

    @property
    def names(self) -> list[str]:
        return [self.name, *(f"{self.name}:{adapter}" for adapter in self.adapters)]

    def adapter_in(self, name: object) -> str:
        """The adapter that a request to this model's own paths names in `model`, if any."""
        adapter = str(name).removeprefix(f"{self.name}:")
        return adapter if isinstance(name, str) and adapter in self.adapters else ""


@dataclass(frozen=True)
class Route:
    namespace: str
    name: str
    uid: str
    # Those that have a weight.
    targets: tuple[Target, ...]
    fallbacks: tuple[Target, ...]
    # Those that the operator has given it, and those that its spec asks for.
    names: tuple[str, ...] = field(compare=False)
    wanted_names: tuple[str, ...] = field(compare=False)
    created: datetime | None = field(compare=False)
    is_public: bool = field(compare=False)
    task: str | None = field(compare=False)
    reason: str = field(compare=False)

    @classmethod
    def parse(cls, raw: Json) -> Self | None:
        """None unless the operator has put it on the gateway."""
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
            created=metadata.creation_timestamp,
            is_public=bool(spec.public),
            task=status.task,
            reason=ready.reason,
        )
