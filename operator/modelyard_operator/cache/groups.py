"""A group is the objects that are planned together: those that share a key, directly or through others."""

import sys
from collections import defaultdict
from collections.abc import Iterable

from modelyard import ModelCaller, ModelDeployment, ModelImport, ModelRoute
from modelyard_common.labels import MODEL, WORKLOAD
from modelyard_operator.cache.store import Change
from modelyard_operator.manifests.names import label_value, service_name
from modelyard_operator.observed.children import Child, Claim, ConfigMap, Job, Revision, Workload
from modelyard_operator.observed.kinds import Kind
from modelyard_operator.observed.pods import Pod, WarningEvent

Member = tuple[Kind, str]
# All routes of a namespace share this key, since they compete for the same names.
ROUTES = "routes"


def _model(name: str) -> str:
    return f"model/{label_value(name)}"


def group_keys(view: object) -> frozenset[str]:
    """An object's keys: its uid, its owners' uids, and the models, workloads and Services that it names."""
    found: set[str | None] = set()
    if isinstance(view, ModelImport):
        found = {view.metadata.uid, _model(view.metadata.name)}
    elif isinstance(view, ModelDeployment):
        found = {
            view.metadata.uid,
            f"service/{service_name(view.metadata.name)}",
            *map(_model, view.spec.model_refs),
        }
    elif isinstance(view, ModelRoute):
        found = {view.metadata.uid, ROUTES}
    elif isinstance(view, ModelCaller):
        found = {view.metadata.uid}
    elif isinstance(view, Revision):
        found = {*view.id.owners}
    elif isinstance(view, WarningEvent):
        found = {view.about}
    elif isinstance(view, Job | Workload | Child | Pod) or (isinstance(view, Claim) and view.is_ours):
        labels = view.id.labels
        found = {view.id.uid, *view.id.owners, labels.get(MODEL) and _model(labels[MODEL])}
        found.add(labels.get(WORKLOAD) and f"workload/{labels[WORKLOAD]}")
        if view.id.kind is Kind.SERVICE:
            found.add(f"service/{view.id.name}")
        if isinstance(view, ConfigMap) and view.served:
            found |= {_model(one.model) for one in view.served.versions.values()}
        if isinstance(view, Workload):
            found |= {f"workload/{view.id.name}", *map(_model, filter(None, view.imports))}
    return frozenset(filter(None, found))


def routed_deployments(route: ModelRoute) -> set[tuple[str, str]]:
    """The namespace and name of each deployment that the route targets, or whose name it would take."""
    home, spec = route.metadata.namespace or "", route.spec
    named = {(home, name.partition(":")[0]) for name in (route.metadata.name, *(spec.aliases or ()))}
    return named | {
        (one.namespace or home, one.deployment) for one in (*spec.targets, *spec.fallback_targets)
    }


def affected_keys(change: Change) -> frozenset[str]:
    return group_keys(change.before) | group_keys(change.after)


class GroupIndex:
    def __init__(self) -> None:
        # The keys of each object, and the objects of each key. Both maps are also keyed by namespace.
        self._keys: dict[tuple[str, Member], tuple[str, ...]] = {}
        self._members: dict[tuple[str, str], set[Member]] = defaultdict(set)

    def update(self, change: Change) -> None:
        namespace, member = change.namespace, (change.kind, change.name)
        for key in self._keys.pop((namespace, member), ()):
            self._members[namespace, key].remove(member)
            if not self._members[namespace, key]:
                del self._members[namespace, key]
        # Interning saves memory, since many objects have the same few keys.
        if keys := tuple(map(sys.intern, group_keys(change.after))):
            self._keys[namespace, member] = keys
        for key in keys:
            self._members[namespace, key].add(member)

    def members(self, namespace: str, key: str) -> list[Member]:
        return list(self._members.get((namespace, key), ()))

    def group(self, namespace: str, start: Iterable[str]) -> tuple[set[str], set[Member]]:
        """All keys and objects that are connected to the `start` keys."""
        keys, members = set(start), set[Member]()
        unvisited = list(keys)
        while unvisited:
            for member in self._members.get((namespace, unvisited.pop()), set()) - members:
                members.add(member)
                unvisited += (further := set(self._keys[namespace, member]) - keys)
                keys |= further
        return keys, members
