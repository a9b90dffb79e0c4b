"""The gateway's informer cache: the ModelDeployments, their pods, and the ModelRoutes."""

import logging
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field
from typing import Self, TypeVar

from pydantic import ValidationError
from yarl import URL

from modelyard import ModelDeployment, ModelRoute
from modelyard._internal.labels import OURS, WORKLOAD
from modelyard.resources.envelope import API_VERSION
from modelyard.resources.model_route import Target
from modelyard.resources.reasons import Phase
from modelyard.resources.schema import Json
from modelyard_kube.objects import find_condition, named_ports
from modelyard_kube.pod_client import pod_url

logger = logging.getLogger(__name__)

View = TypeVar("View")


@dataclass(frozen=True)
class WatchedKind:
    api_version: str
    plural: str
    label_selector: str | None = None


DEPLOYMENTS = WatchedKind(API_VERSION, "modeldeployments")
ROUTES = WatchedKind(API_VERSION, "modelroutes")
PODS = WatchedKind("v1", "pods", f"{OURS},{WORKLOAD}")


@dataclass(frozen=True)
class Model:
    namespace: str
    name: str
    uid: str
    url: str
    model_ref: str
    adapters: tuple[str, ...]
    requires_key: bool
    scales_to_zero: bool
    workload: str | None
    task: str | None
    # What its Ready condition says, and whether waiting for a pod is in vain.
    reason: str
    message: str
    fails_fast: bool
    # Its spec asks for no pods, so no request wakes it.
    paused: bool
    # It waits for its import, or for room on a node.
    is_pending: bool
    allowed_namespaces: tuple[str, ...]

    @classmethod
    def parse(cls, raw: Json) -> Self | None:
        """None unless the operator has put it on the gateway."""
        deployment = ModelDeployment.model_validate(raw, extra="ignore")
        metadata, spec, status = deployment.metadata, deployment.spec, deployment.status
        if not (status and status.gateway_url and (ready := status.condition("Ready"))):
            return None
        scales_to_zero = spec.autoscaling is not None and spec.autoscaling.min_replicas == 0
        # Without requirements, it is the import that failed, and the old workload may yet wake.
        is_about_pod = status.phase is Phase.FAILED and status.requirements is not None
        # One that failed and then gave up its pod is tried again for the next request.
        has_failed = is_about_pod and not (scales_to_zero and status.desired_replicas == 0)
        paused = spec.replicas == 0 and spec.autoscaling is None
        # What status says of an earlier spec is no reason to refuse a request.
        is_current = status.observed_generation == metadata.generation
        return cls(
            namespace=metadata.namespace or "",
            name=metadata.name,
            uid=metadata.uid or "",
            url=status.url or "",
            model_ref=spec.model_ref,
            adapters=tuple(one.name for one in spec.adapters or ()),
            requires_key=spec.api_key_secret_ref is not None,
            scales_to_zero=scales_to_zero,
            workload=status.workload,
            task=status.task,
            reason=ready.reason,
            message=ready.message,
            fails_fast=paused or (is_current and (has_failed or status.workload is None)),
            paused=paused,
            is_pending=status.phase is Phase.PENDING,
            allowed_namespaces=tuple(spec.allowed_namespaces or ()),
        )


@dataclass(frozen=True)
class Route:
    namespace: str
    name: str
    uid: str
    # Those that the operator has given it.
    names: tuple[str, ...]
    # Those that have a weight.
    targets: tuple[Target, ...]
    fallbacks: tuple[Target, ...]
    task: str | None = field(compare=False)
    reason: str = field(compare=False)

    @classmethod
    def parse(cls, raw: Json) -> Self | None:
        """None unless the operator has put it on the gateway."""
        route = ModelRoute.model_validate(raw, extra="ignore")
        metadata, spec, status = route.metadata, route.spec, route.status
        if not (status and status.gateway_url and (ready := status.condition("Ready"))):
            return None
        targets, fallbacks = tuple(one for one in spec.targets if one.weight), tuple(spec.fallback_targets)
        return cls(
            metadata.namespace or "",
            metadata.name,
            metadata.uid or "",
            tuple(status.names or ()),
            targets,
            fallbacks,
            status.task,
            ready.reason,
        )


@dataclass(eq=False)
class Replica:
    origin: URL
    ready: bool = False
    in_flight: int = 0
    # Set when the pod refuses a connection: it is skipped until then, by the monotonic clock.
    skip_until: float = 0


def _origin(pod: Json) -> URL | None:
    metadata, spec, status = pod["metadata"], pod["spec"], pod.get("status", {})
    owners = [one["name"] for one in metadata.get("ownerReferences", []) if one["kind"] == "ReplicaSet"]
    is_ours = any(owner.rpartition("-")[0] == metadata["labels"].get(WORKLOAD) for owner in owners)
    port = named_ports(*spec["containers"]).get("http")
    # A hostNetwork pod is ignored, or labelling one would route requests into the node.
    if (
        not (status.get("phase") == "Running" and is_ours and port and status.get("podIP"))
        or spec.get("hostNetwork")
        or "deletionTimestamp" in metadata
    ):
        return None
    return pod_url(status["podIP"], port)


def _parsed(parse: Callable[[Json], View | None], key: tuple[str, str], raw: Json | None) -> View | None:
    try:
        return parse(raw) if raw else None
    except ValidationError as error:
        logger.error("Passing over %s/%s: %s", *key, error)
        return None


class Catalog:
    def __init__(self) -> None:
        self._models: dict[tuple[str, str], Model] = {}
        # By namespace and workload, and then by the pod's name.
        self._replicas: dict[tuple[str, str], dict[str, Replica]] = defaultdict(dict)
        self._workload_of: dict[tuple[str, str], str] = {}
        # Every ModelDeployment, also those that are not on the gateway.
        self._deployments: set[tuple[str, str]] = set()
        # By namespace, and then by name.
        self._routes: dict[str, dict[str, Route]] = defaultdict(dict)
        # Each is called with the namespace in which something changed.
        self.listeners: list[Callable[[str], None]] = []

    def model(self, namespace: str, name: str) -> Model | None:
        return self._models.get((namespace, name))

    def models(self, namespace: str | None = None) -> Iterator[Model]:
        return (one for one in self._models.values() if namespace in (None, one.namespace))

    def route(self, namespace: str, name: str) -> Route | None:
        return self._routes.get(namespace, {}).get(name)

    def routes(self, namespace: str) -> Iterator[Route]:
        return iter(self._routes.get(namespace, {}).values())

    def target(self, route: Route, target: Target) -> Model | None:
        """None if it is not there, or not for that route to use."""
        model = self.model(target.namespace or route.namespace, target.deployment)
        is_allowed = model and route.namespace in (model.namespace, *model.allowed_namespaces)
        return model if model and is_allowed and target.adapter in ("", *model.adapters) else None

    def knows(self, namespace: str) -> bool:
        return namespace in self._routes or any(key[0] == namespace for key in self._deployments)

    def replicas(self, model: Model, *, ready: bool = True) -> list[Replica]:
        running = self._replicas.get((model.namespace, model.workload or ""), {})
        return [one for one in running.values() if one.ready == ready]

    def _set_model(self, key: tuple[str, str], raw: Json | None) -> None:
        (self._deployments.add if raw else self._deployments.discard)(key)
        if model := _parsed(Model.parse, key, raw):
            self._models[key] = model
        else:
            self._models.pop(key, None)

    def _set_route(self, key: tuple[str, str], raw: Json | None) -> None:
        namespace, name = key
        self._routes[namespace].pop(name, None)
        if route := _parsed(Route.parse, key, raw):
            self._routes[namespace][name] = route
        if not self._routes[namespace]:
            del self._routes[namespace]

    def _set_pod(self, key: tuple[str, str], raw: Json | None) -> None:
        (namespace, name), before = key, None
        if workload := self._workload_of.pop(key, None):
            before = self._replicas[namespace, workload].pop(name)
            if not self._replicas[namespace, workload]:
                del self._replicas[namespace, workload]
        if raw and (origin := _origin(raw)):
            self._workload_of[key] = workload = raw["metadata"]["labels"][WORKLOAD]
            replica = before if before and before.origin == origin else Replica(origin)
            self._replicas[namespace, workload][name], replica.ready = (
                replica,
                bool(find_condition(raw, "Ready")),
            )

    def _set(self, kind: WatchedKind, key: tuple[str, str], raw: Json | None) -> None:
        {PODS: self._set_pod, DEPLOYMENTS: self._set_model, ROUTES: self._set_route}[kind](key, raw)
        for listener in self.listeners:
            listener(key[0])

    def observe(self, kind: WatchedKind, raw: Json, *, gone: bool = False) -> None:
        self._set(kind, (raw["metadata"]["namespace"], raw["metadata"]["name"]), None if gone else raw)

    def forget_others(
        self, kind: WatchedKind, scope: str | None, present: Collection[tuple[str, str]]
    ) -> None:
        routes = [(namespace, name) for namespace, own in self._routes.items() for name in own]
        known = routes if kind is ROUTES else list(self._workload_of if kind is PODS else self._deployments)
        for key in known:
            if scope in (None, key[0]) and key not in present:
                self._set(kind, key, None)
