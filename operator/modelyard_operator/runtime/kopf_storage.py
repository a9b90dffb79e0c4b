"""Keeps kopf's state in memory, so that users' resources get no annotation and a restart writes nothing."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any, cast

import kopf

from modelyard.resources.envelope import API_VERSION


class GenerationDiffBase(kopf.DiffBaseStorage):
    """Remembers each resource's last handled spec. After a restart, it relies on `observedGeneration`."""

    def __init__(self) -> None:
        super().__init__()
        self._handled: dict[str | None, kopf.BodyEssence | None] = {}

    def build(
        self, *, body: kopf.Body, extra_fields: Iterable[kopf.FieldSpec] | None = None
    ) -> kopf.BodyEssence:
        # kopf calls this for every watched kind, and would otherwise copy each pod.
        if body["apiVersion"] != API_VERSION:
            return {}
        return cast(kopf.BodyEssence, {"generation": body.meta["generation"], "spec": body["spec"]})

    def _as_status_has_it(self, body: kopf.Body) -> kopf.BodyEssence | None:
        observed = body.status.get("observedGeneration", -1)
        if observed == body.meta["generation"]:
            return self.build(body=body)
        return cast(kopf.BodyEssence, {"generation": observed}) if observed > 0 else None

    def fetch(self, *, body: kopf.Body) -> kopf.BodyEssence | None:
        if body["apiVersion"] != API_VERSION:
            return None
        # Cached on first use, since a failed reconcile that awaits a retry also writes the status.
        return self._handled.setdefault(body.meta.uid, self._as_status_has_it(body))

    def store(self, *, body: kopf.Body, patch: kopf.Patch, essence: kopf.BodyEssence) -> None:
        self._handled[body.meta.uid] = essence

    def forget(self, body: kopf.Body) -> None:
        self._handled.pop(body.meta.uid, None)


class MemoryProgress(kopf.ProgressStorage):
    """Remembers the handlers that await a retry. A new generation does not wait for an old one's retry."""

    def __init__(self) -> None:
        self._records: dict[str | None, dict[str, tuple[Any, kopf.ProgressRecord]]] = defaultdict(dict)

    def fetch(self, *, key: kopf.HandlerId, body: kopf.Body) -> kopf.ProgressRecord | None:
        generation, record = self._records.get(body.meta.uid, {}).get(key, (None, None))
        return record if generation == body.meta["generation"] else None

    def store(
        self, *, key: kopf.HandlerId, record: kopf.ProgressRecord, body: kopf.Body, patch: kopf.Patch
    ) -> None:
        self._records[body.meta.uid][key] = body.meta["generation"], record

    def purge(self, *, key: kopf.HandlerId, body: kopf.Body, patch: kopf.Patch) -> None:
        self._records[body.meta.uid].pop(key, None)
        if not self._records[body.meta.uid]:
            self.forget(body)

    def touch(self, *, body: kopf.Body, patch: kopf.Patch, value: str | None) -> None:
        """kopf runs a handler only on an event, so a retry has to write something."""
        if value:
            patch.status["lastRetryTime"] = value

    def clear(self, *, essence: kopf.BodyEssence) -> kopf.BodyEssence:
        return essence

    def forget(self, body: kopf.Body) -> None:
        self._records.pop(body.meta.uid, None)
