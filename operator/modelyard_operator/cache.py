"""The operator's copy of the cluster, fed by watches, lists and the answers to its own writes."""

import json
import logging
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from typing import Any

from pydantic import ValidationError

from modelyard import ModelDeployment, ModelImport
from modelyard.labels import FINALIZER
from modelyard.nodes import Node
from modelyard.resources.schema import Json
from modelyard_operator.measurements import Measurements
from modelyard_operator.observed.children import Claim, Job, Service, Slice, Workload
from modelyard_operator.observed.gateways import Gateway, is_on_gateway
from modelyard_operator.observed.kinds import Kind
from modelyard_operator.observed.pods import Complaint, Pod
from modelyard_operator.observed.world import Rejections, World
from modelyard_operator.settings import GatewaySettings
from modelyard_operator.ties import Ties, ties

logger = logging.getLogger(__name__)

PARSERS: dict[Kind, Callable[[Json], object]] = {
    Kind.IMPORT: partial(ModelImport.model_validate, extra="ignore"),
    Kind.DEPLOYMENT: partial(ModelDeployment.model_validate, extra="ignore"),
    Kind.JOB: Job.parse,
    Kind.CLAIM: Claim.parse,
    Kind.WORKLOAD: Workload.parse,
    Kind.SERVICE: Service.parse,
    Kind.POD: Pod.parse,
    Kind.SLICE: Slice.parse,
    Kind.GATEWAY: Gateway.parse,
    Kind.NAMESPACE: is_on_gateway,
    Kind.NODE: Node.parse,
    Kind.WARNING: Complaint.parse,
}
# The kinds that are compared with their manifests.
KEPT_WHOLE = {Kind.CLAIM, Kind.WORKLOAD, Kind.SERVICE, Kind.SLICE}
CLUSTER_SCOPE = ""

Key = tuple[Kind, str]
# Takes a namespace, the ties that changed there, and whether it can wait behind other work.
OnChange = Callable[[str, Iterable[str], bool], None]


@dataclass(frozen=True, slots=True)
class Entry:
    """With no view, the object is gone, and the entry only keeps late news from bringing it back."""

    version: int
    view: Any = None
    ties: Ties = frozenset()
    # As JSON text, which takes a tenth of the memory.
    whole: str | None = None


NOTHING = Entry(0)


def _view(kind: Kind, raw: Json) -> object | None:
    metadata = raw["metadata"]
    is_leaving = "deletionTimestamp" in metadata and FINALIZER not in metadata.get("finalizers", [])
    if kind in (Kind.IMPORT, Kind.DEPLOYMENT) and is_leaving:
        return None
    try:
        return PARSERS[kind](raw)
    except ValidationError as error:
        logger.error("Passing over %s %s: %s", kind.title, metadata["name"], error)
        return None


def _entry(kind: Kind, raw: Json, version: int) -> Entry:
    own = ties(view := _view(kind, raw))
    return Entry(
        version, view, own, json.dumps(raw, separators=(",", ":")) if own and kind in KEPT_WHOLE else None
    )


class Cache:
    def __init__(self, on_change: OnChange, gateway: GatewaySettings | None) -> None:
        self._on_change, self._gateway = on_change, gateway
        self._entries: dict[Kind, dict[str, dict[str, Entry]]] = {kind: defaultdict(dict) for kind in Kind}
        self._tied: dict[tuple[str, str], set[Key]] = defaultdict(set)
        self.measurements = Measurements(on_change)

    def _replace(self, kind: Kind, namespace: str, name: str, entry: Entry) -> None:
        before = self._entries[kind][namespace].get(name, NOTHING)
        self._entries[kind][namespace][name] = entry
        for tie in before.ties - entry.ties:
            self._tied[namespace, tie].remove((kind, name))
            if not self._tied[namespace, tie]:
                del self._tied[namespace, tie]
        for tie in entry.ties:
            self._tied[namespace, tie].add((kind, name))
        self.measurements.follow(namespace, before.view, entry.view)
        if (before.view, before.whole) == (entry.view, entry.whole):
            return
        if kind in (Kind.NODE, Kind.GATEWAY):
            self.wake_all()
        elif kind is Kind.NAMESPACE:
            self.wake_all(name)
        elif kind is Kind.CLAIM:
            users = (one for one in self.views(Kind.IMPORT, namespace) if _source_claim(one) == name)
            self._on_change(namespace, [one.metadata.uid for one in users], False)
        self._on_change(namespace, before.ties | entry.ties, False)

    def observe(self, kind: Kind, raw: Json, *, gone: bool = False) -> None:
        metadata = raw["metadata"]
        namespace, version = metadata.get("namespace", CLUSTER_SCOPE), int(metadata["resourceVersion"])
        known = self._entries[kind][namespace].get(metadata["name"], NOTHING)
        if version > known.version or (version == known.version and gone):
            self._replace(
                kind, namespace, metadata["name"], Entry(version) if gone else _entry(kind, raw, version)
            )

    def forget_others(
        self, kind: Kind, scope: str | None, present: Collection[tuple[str, str]], version: int
    ) -> None:
        """After a full list of one namespace or all: forgets whatever is older than it and not in it."""
        for namespace, entries in list(self._entries[kind].items()):
            for name, entry in list(entries.items()) if scope in (None, namespace) else ():
                if entry.version <= version and (namespace, name) not in present:
                    self._replace(kind, namespace, name, NOTHING)
                    del entries[name]
            if not entries:
                del self._entries[kind][namespace]

    def gateways(self) -> list[Gateway]:
        return [
            one for one in self.views(Kind.GATEWAY) if self._gateway and one.release == self._gateway.release
        ]

    def wake_all(self, only: str | None = None) -> None:
        for kind in (Kind.IMPORT, Kind.DEPLOYMENT):
            for namespace in [only] if only else self._entries[kind]:
                self._on_change(namespace, [one.metadata.uid for one in self.views(kind, namespace)], True)

    def views(self, kind: Kind, namespace: str | None = None) -> Iterator[Any]:
        for name in self._entries[kind] if namespace is None else [namespace]:
            yield from (entry.view for entry in self._entries[kind].get(name, {}).values() if entry.view)

    def _get(self, kind: Kind, namespace: str, name: str) -> Entry:
        return self._entries[kind].get(namespace, {}).get(name, NOTHING)

    def raw(self, kind: Kind, namespace: str, name: str) -> Json | None:
        whole = self._get(kind, namespace, name).whole
        return json.loads(whole) if whole else None

    def reach(self, namespace: str, start: Iterable[str]) -> tuple[set[str], set[Key]]:
        """All the ties and objects that `start` leads to."""
        reached, keys = set(start), set[Key]()
        unvisited = list(reached)
        while unvisited:
            for kind, name in self._tied.get((namespace, unvisited.pop()), set()) - keys:
                keys.add((kind, name))
                unvisited += (further := self._get(kind, namespace, name).ties - reached)
                reached |= further
        return reached, keys

    def world(self, namespace: str, start: Iterable[str], rejections: Rejections) -> World:
        views: dict[Kind, dict[str, Any]] = defaultdict(dict)
        for kind, name in sorted(self.reach(namespace, start)[1], key=lambda key: key[1]):
            views[kind][name] = self._get(kind, namespace, name).view
        named = filter(None, map(_source_claim, views[Kind.IMPORT].values()))
        gateway = self._gateway if self._get(Kind.NAMESPACE, CLUSTER_SCOPE, namespace).view else None
        return World(
            namespace=namespace,
            now=datetime.now(UTC),
            imports=views[Kind.IMPORT],
            deployments=views[Kind.DEPLOYMENT],
            jobs=views[Kind.JOB],
            claims=views[Kind.CLAIM],
            source_claims={
                name: view for name in named if (view := self._get(Kind.CLAIM, namespace, name).view)
            },
            workloads=views[Kind.WORKLOAD],
            services=views[Kind.SERVICE],
            pods=list(views[Kind.POD].values()),
            complaints=list(views[Kind.WARNING].values()),
            progress=self.measurements.progress,
            nodes=list(self.views(Kind.NODE, CLUSTER_SCOPE)),
            slices=views[Kind.SLICE],
            scales=self.measurements.scales,
            gateway_url=f"{gateway.url}/{namespace}/v1" if gateway else None,
            gateways=sorted(one.address for one in self.gateways() if one.ready),
            rejections=rejections,
        )


def _source_claim(model: ModelImport) -> str | None:
    return model.spec.source.volume.claim_name if model.spec.source.volume else None
