"""Keeps kopf's state in memory, so that users' resources get no annotation and a restart writes nothing."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any, cast

import kopf

from modelyard.resources.envelope import API_VERSION


class GenerationDiffBase(kopf.DiffBaseStorage):
    """The spec that was last handled. After a restart, `status.observedGeneration` says whether it is new."""

    def __init__(self) -> None:
        super().__init__()
        self._handled: dict[str | None, kopf.BodyEssence | None] = {}

    def build(
        self, *, body: kopf.Body, extra_fields: Iterable[kopf.FieldSpec] | None = None
    ) -> kopf.BodyEssence:
        # kopf asks this of every kind, and would copy each pod.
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
        # Remembered, since status is also written by a reconcile that failed and is to be retried.
        return self._handled.setdefault(body.meta.uid, self._as_status_has_it(body))

    def store(self, *, body: kopf.Body, patch: kopf.Patch, essence: kopf.BodyEssence) -> None:
        self._handled[body.meta.uid] = essence

    def forget(self, body: kopf.Body) -> None:
        self._handled.pop(body.meta.uid, None)


class MemoryProgress(kopf.ProgressStorage):
    """The handlers that wait for a retry. A new spec does not wait for the old one's."""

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
