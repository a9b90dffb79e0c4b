"""The operator's copy of the cluster, fed by watches, lists and the answers to its own writes."""

import logging
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from typing import Any

from pydantic import ValidationError

from modelyard import ModelDeployment, ModelImport
from modelyard.resources.schema import Json
from modelyard_operator.observed.children import Claim, Job, Node, Pod, Service, Workload
from modelyard_operator.observed.kinds import Kind
from modelyard_operator.observed.world import Rejections, World

logger = logging.getLogger(__name__)

PARSERS: dict[Kind, Callable[[Json], object]] = {
    Kind.IMPORT: partial(ModelImport.model_validate, extra="ignore"),
    Kind.DEPLOYMENT: partial(ModelDeployment.model_validate, extra="ignore"),
    Kind.JOB: Job.parse,
    Kind.CLAIM: Claim.parse,
    Kind.WORKLOAD: Workload.parse,
    Kind.SERVICE: Service.parse,
    Kind.POD: Pod.parse,
    Kind.NODE: Node.parse,
}
# The kinds that are compared with their manifests.
KEPT_WHOLE = {Kind.CLAIM, Kind.WORKLOAD, Kind.SERVICE}
CLUSTER_SCOPE = ""


@dataclass(frozen=True)
class Entry:
    """With no view, the object is gone, and the entry only keeps late news from bringing it back."""

    version: int
    view: Any = None
    raw: Json | None = None


def _view(kind: Kind, raw: Json) -> object | None:
    if kind in (Kind.IMPORT, Kind.DEPLOYMENT) and "deletionTimestamp" in raw["metadata"]:
        return None
    try:
        return PARSERS[kind](raw)
    except ValidationError as error:
        logger.error("Passing over %s %s: %s", kind.title, raw["metadata"]["name"], error)
        return None


class Cache:
    def __init__(self, on_change: Callable[[str], None]) -> None:
        self._on_change = on_change
        self._entries: dict[Kind, dict[str, dict[str, Entry]]] = {kind: defaultdict(dict) for kind in Kind}

    def observe(self, kind: Kind, raw: Json, *, gone: bool = False) -> None:
        metadata = raw["metadata"]
        namespace, version = metadata.get("namespace", CLUSTER_SCOPE), int(metadata["resourceVersion"])
        entries = self._entries[kind][namespace]
        known = entries.get(metadata["name"], Entry(0))
        if version < known.version or (version == known.version and not gone):
            return
        whole = raw if kind in KEPT_WHOLE else None
        entries[metadata["name"]] = Entry(version) if gone else Entry(version, _view(kind, raw), whole)
        # Nodes are read only when a choice is first made, so their changes need no new plan.
        if kind is not Kind.NODE:
            self._on_change(namespace)

    def replace(self, kind: Kind, listed: Iterable[Json], version: int) -> None:
        """Takes in a full list, and forgets whatever is older than the list and not in it."""
        present = set()
        for raw in listed:
            present.add((raw["metadata"].get("namespace", CLUSTER_SCOPE), raw["metadata"]["name"]))
            self.observe(kind, raw)
        for namespace, entries in list(self._entries[kind].items()):
            for name, entry in list(entries.items()):
                if entry.version <= version and (namespace, name) not in present:
                    del entries[name]
            if not entries:
                del self._entries[kind][namespace]

    def namespaces(self) -> set[str]:
        return {*self._entries[Kind.IMPORT], *self._entries[Kind.DEPLOYMENT]}

    def raw(self, kind: Kind, namespace: str, name: str) -> Json | None:
        return self._entries[kind].get(namespace, {}).get(name, Entry(0)).raw

    def _views(self, kind: Kind, namespace: str) -> dict[str, Any]:
        return {
            name: entry.view for name, entry in self._entries[kind].get(namespace, {}).items() if entry.view
        }

    def world(self, namespace: str, rejections: Rejections) -> World:
        return World(
            namespace=namespace,
            now=datetime.now(UTC),
            imports=self._views(Kind.IMPORT, namespace),
            deployments=self._views(Kind.DEPLOYMENT, namespace),
            jobs=self._views(Kind.JOB, namespace),
            claims=self._views(Kind.CLAIM, namespace),
            workloads=self._views(Kind.WORKLOAD, namespace),
            services=self._views(Kind.SERVICE, namespace),
            pods=list(self._views(Kind.POD, namespace).values()),
            nodes=list(self._views(Kind.NODE, CLUSTER_SCOPE).values()),
            rejections=rejections,
        )
