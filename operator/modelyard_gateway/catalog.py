"""The gateway's informer cache: the ModelDeployments, their pods, the routes, callers and gateways."""

import logging
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field
from typing import TypeVar

from pydantic import ValidationError

from modelyard.resources.envelope import API_VERSION
from modelyard.resources.model_route import Target
from modelyard.resources.schema import Json
from modelyard_common.callers.bills import Record
from modelyard_common.labels import GATEWAY, OURS, USAGE_OF, WORKLOAD
from modelyard_common.launch import Peers
from modelyard_common.objects import find_condition, named_ports
from modelyard_gateway.callers.directory import Caller, Directory
from modelyard_gateway.replicas import Replica, origin_of
from modelyard_gateway.resources import Model, Route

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
CALLERS = WatchedKind(API_VERSION, "modelcallers")
# These two are watched in the gateway's own namespace, and only for its own release.
GATEWAYS = WatchedKind("v1", "pods", GATEWAY + ",app.kubernetes.io/instance={release}")
RECORDS = WatchedKind("v1", "configmaps", USAGE_OF + "={release}")


def _peers(pods: Collection[Json]) -> Peers:
    running = [pod for pod in pods if pod.get("status", {}).get("phase") == "Running"]
    ports = {
        pod["status"]["podIP"]: (port, pod)
        for pod in running
        if pod["status"].get("podIP") and (port := named_ports(*pod["spec"]["containers"]).get("health"))
    }
    ready = (
        address
        for address, (_, pod) in ports.items()
        if find_condition(pod, "Ready") and "deletionTimestamp" not in pod["metadata"]
    )
    return Peers(
        addresses=tuple(ports), ready=tuple(ready), port=next((port for port, _ in ports.values()), 0)
    )


def _parsed(parse: Callable[[Json], View | None], key: tuple[str, str], raw: Json | None) -> View | None:
    try:
        return parse(raw) if raw else None
    except ValidationError as error:
        logger.error("Passing over %s/%s: %s", *key, error)
        return None


def _put(views: dict[str, View], name: str, view: View | None) -> None:
    views.pop(name, None)
    if view:
        views[name] = view


@dataclass
class _Namespace:
    # The resource version of each object, including the objects that the gateway does not serve.
    versions: dict[WatchedKind, dict[str, str | None]] = field(default_factory=lambda: defaultdict(dict))
    models: dict[str, Model] = field(default_factory=dict)
    routes: dict[str, Route] = field(default_factory=dict)
    pods: dict[str, Replica] = field(default_factory=dict)
    directory: Directory = field(default_factory=Directory)
    gateways: dict[str, Json] = field(default_factory=dict)
    records: dict[str, Record] = field(default_factory=dict)
    # Indexes, rebuilt on first use after a change: routes by each name they have or want, pods by workload.
    routes_by_name: dict[str, list[Route]] | None = None
    replicas: dict[str, list[Replica]] | None = None


class Catalog:
    def __init__(self) -> None:
        self._namespaces: dict[str, _Namespace] = {}
        # Each listener is called with the namespace in which something changed.
        self.listeners: list[Callable[[str], None]] = []
        self.gateways = Peers()

    def _in(self, namespace: str) -> _Namespace:
        return self._namespaces.get(namespace) or _Namespace()

    def model(self, namespace: str, name: str) -> Model | None:
        return self._in(namespace).models.get(name)

    def models(self, namespace: str | None = None) -> Iterator[Model]:
        chosen = self._namespaces.values() if namespace is None else [self._in(namespace)]
        return (model for one in chosen for model in one.models.values())

    def directory(self, namespace: str) -> Directory:
        return self._in(namespace).directory

    def directories(self) -> Iterator[Directory]:
        return (one.directory for one in self._namespaces.values())

    def records(self, namespace: str) -> dict[str, Record]:
        return self._in(namespace).records

    def route(self, namespace: str, name: str) -> Route | None:
        return self._in(namespace).routes.get(name)

    def routes(self, namespace: str) -> Iterator[Route]:
        return iter(self._in(namespace).routes.values())

    def _routes_called(self, namespace: str, name: str) -> list[Route]:
        """The routes that have or want this name, oldest first."""
        own = self._in(namespace)
        if own.routes_by_name is None:
            own.routes_by_name = defaultdict(list)
            for route in sorted(own.routes.values(), key=lambda one: (str(one.created), one.name)):
                for one in {*route.names, *route.wanted_names}:
                    own.routes_by_name[one].append(route)
        return own.routes_by_name.get(name, [])

    def named(self, namespace: str, name: str) -> Model | Route | None:
        """The model or route that a request's `model` field names.

        A route that is waiting for the name gets it as soon as no other resource holds it.
        """
        routes = self._routes_called(namespace, name)
        model = self.model(namespace, name.partition(":")[0])
        holders = (route for route in routes if name in route.names)
        return next(holders, model if model and name in model.names else next(iter(routes), None))

    def target(self, route: Route, target: Target) -> Model | None:
        """The model behind a route's target. None if it is missing or the route may not use it."""
        model = self.model(target.namespace or route.namespace, target.deployment)
        is_allowed = model and route.namespace in (model.namespace, *model.allowed_namespaces)
        return model if model and is_allowed and target.adapter in ("", *model.adapters) else None

    def models_of(self, route: Route) -> list[Model]:
        return list(filter(None, (self.target(route, one) for one in (*route.targets, *route.fallbacks))))

    def knows(self, namespace: str) -> bool:
        own = self._in(namespace)
        return bool(own.routes or own.versions[DEPLOYMENTS])

    def replicas(self, model: Model, *, ready: bool = True) -> list[Replica]:
        own = self._in(model.namespace)
        if own.replicas is None:
            own.replicas = defaultdict(list)
            for replica in own.pods.values():
                own.replicas[replica.workload].append(replica)
        return [
            one
            for one in own.replicas.get(model.workload or "", ())
            if one.ready == ready and not one.terminating
        ]

    @staticmethod
    def _set_pod(own: _Namespace, name: str, raw: Json | None) -> None:
        replica, own.replicas = own.pods.pop(name, None), None
        origin = origin_of(raw) if raw else None
        if replica and replica.origin != origin:
            replica.terminating |= raw is None
            replica.mark_gone()
        if raw and origin:
            if not replica or replica.origin != origin:
                replica = Replica(origin, raw["metadata"]["labels"][WORKLOAD])
            own.pods[name] = replica
            replica.observe(raw)

    def _set(self, kind: WatchedKind, key: tuple[str, str], raw: Json | None) -> None:
        namespace, name = key
        own = self._namespaces.setdefault(namespace, self._in(namespace))
        if kind is PODS:
            self._set_pod(own, name, raw)
        elif kind is DEPLOYMENTS:
            _put(own.models, name, _parsed(Model.parse, key, raw))
        elif kind is ROUTES:
            _put(own.routes, name, _parsed(Route.parse, key, raw))
            own.routes_by_name = None
        elif kind is CALLERS:
            own.directory.put(name, _parsed(Caller.parse, key, raw))
        elif kind is RECORDS:
            _put(own.records, name, _parsed(Record.parse, key, raw))
        else:
            _put(own.gateways, name, raw)
            self.gateways = _peers(own.gateways.values())
        own.versions[kind].pop(name, None)
        if raw:
            own.versions[kind][name] = raw["metadata"].get("resourceVersion")
        if not any(own.versions.values()):
            del self._namespaces[namespace]
        for listener in self.listeners if kind in (DEPLOYMENTS, PODS, ROUTES) else ():
            listener(namespace)

    def observe(self, kind: WatchedKind, raw: Json, *, gone: bool = False) -> None:
        namespace, name, version = (
            raw["metadata"].get(one) for one in ("namespace", "name", "resourceVersion")
        )
        # A resync delivers every object again, so skip the unchanged ones.
        if gone or version is None or version != self._in(namespace).versions[kind].get(name):
            self._set(kind, (namespace, name), None if gone else raw)

    def forget_others(
        self, kind: WatchedKind, scope: str | None, present: Collection[tuple[str, str]]
    ) -> None:
        known = [
            (namespace, name) for namespace, own in self._namespaces.items() for name in own.versions[kind]
        ]
        for key in known:
            if scope in (None, key[0]) and key not in present:
                self._set(kind, key, None)
