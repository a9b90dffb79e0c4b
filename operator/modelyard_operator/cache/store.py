"""The object store: the newest version of each object, from watches, lists and the answers to our writes."""

import json
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from typing import Any

from modelyard.resources.schema import Json
from modelyard_common.labels import MANAGED_BY, MANAGER
from modelyard_operator.observed.kinds import Kind
from modelyard_operator.observed.parsing import parse

# The kinds whose full JSON is cached, to be compared with their manifests.
KEPT_WHOLE = {
    Kind.SETTINGS,
    Kind.CLAIM,
    Kind.WORKLOAD,
    Kind.SERVICE,
    Kind.SLICE,
    Kind.BUDGET,
    Kind.POLICY,
    Kind.CLAIM_TEMPLATE,
}
CLUSTER_SCOPE = ""


@dataclass(frozen=True, slots=True)
class Entry:
    """One cached object. With no view, it is a tombstone that stops a late event from restoring it."""

    version: int
    view: Any = None
    # The full object as JSON text, which takes a tenth of the memory of a dict.
    whole: str | None = None


@dataclass(frozen=True, slots=True)
class Change:
    """An object's view before and after a change. None means that the object does not exist."""

    kind: Kind
    namespace: str
    name: str
    before: Any
    after: Any


NOTHING = Entry(0)


def _entry(kind: Kind, raw: Json, version: int) -> Entry:
    is_compared = kind in KEPT_WHOLE and raw["metadata"].get("labels", {}).get(MANAGED_BY) == MANAGER
    return Entry(version, parse(kind, raw), json.dumps(raw, separators=(",", ":")) if is_compared else None)


class ObjectStore:
    def __init__(self, *listeners: Callable[[Change], None]) -> None:
        self.listeners = list(listeners)
        self._entries: dict[Kind, dict[str, dict[str, Entry]]] = {kind: defaultdict(dict) for kind in Kind}

    def _entry(self, kind: Kind, namespace: str, name: str) -> Entry:
        return self._entries[kind].get(namespace, {}).get(name, NOTHING)

    def _replace(self, kind: Kind, namespace: str, name: str, entry: Entry) -> Change | None:
        before, self._entries[kind][namespace][name] = self._entry(kind, namespace, name), entry
        if (before.view, before.whole) == (entry.view, entry.whole):
            return None
        change = Change(kind, namespace, name, before.view, entry.view)
        for listener in self.listeners:
            listener(change)
        return change

    def observe(self, kind: Kind, raw: Json, *, gone: bool = False) -> Change | None:
        """Stores the object. Returns None if its version is not new, or no field that is read changed."""
        metadata = raw["metadata"]
        namespace, version = metadata.get("namespace", CLUSTER_SCOPE), int(metadata["resourceVersion"])
        known = self._entry(kind, namespace, metadata["name"])
        if version < known.version or (version == known.version and not gone):
            return None
        entry = Entry(version) if gone else _entry(kind, raw, version)
        return self._replace(kind, namespace, metadata["name"], entry)

    def forget_others(
        self, kind: Kind, scope: str | None, present: Collection[tuple[str, str]], version: int
    ) -> list[Change]:
        """After a full list of `scope`, forgets the objects that are older than the list and not in it."""
        changes = []
        for namespace, entries in list(self._entries[kind].items()):
            for name, entry in list(entries.items()) if scope in (None, namespace) else ():
                if entry.version <= version and (namespace, name) not in present:
                    changes.append(self._replace(kind, namespace, name, NOTHING))
                    del entries[name]
            if not entries:
                del self._entries[kind][namespace]
        return [one for one in changes if one]

    def get(self, kind: Kind, namespace: str, name: str) -> Any:
        return self._entry(kind, namespace, name).view

    def views(self, kind: Kind, namespace: str | None = None) -> Iterator[Any]:
        for name in self._entries[kind] if namespace is None else [namespace]:
            yield from (entry.view for entry in self._entries[kind].get(name, {}).values() if entry.view)

    def items(self, kind: Kind) -> Iterator[tuple[str, Any]]:
        """Every object of the kind, with its namespace."""
        return (
            (namespace, view) for namespace in self._entries[kind] for view in self.views(kind, namespace)
        )

    def raw(self, kind: Kind, namespace: str, name: str) -> Json | None:
        whole = self._entry(kind, namespace, name).whole
        return json.loads(whole) if whole else None
