"""Plans one group, and writes the result."""

import asyncio
import logging
from collections.abc import Awaitable, Iterable
from dataclasses import dataclass, replace
from datetime import datetime
from http import HTTPStatus
from itertools import starmap

from modelyard import ModelCaller, ModelDeployment, ModelImport, ModelRoute
from modelyard.errors import ClusterError
from modelyard.resources.envelope import Status
from modelyard.resources.manifest import AnyKind
from modelyard.resources.reasons import Reason
from modelyard.resources.schema import Json
from modelyard_common.labels import FINALIZER, MANAGED_BY, MANAGER, SETTINGS
from modelyard_common.launch import Failure
from modelyard_operator import metrics
from modelyard_operator.api import Api
from modelyard_operator.cache import Cache
from modelyard_operator.cache.snapshot import snapshot
from modelyard_operator.manifests.envelope import Manifest
from modelyard_operator.observed.identity import Identity
from modelyard_operator.observed.kinds import OPTIONAL, RESOURCES, Kind
from modelyard_operator.plan import Plan, plan
from modelyard_operator.reconcile import drift
from modelyard_operator.settings import Settings

logger = logging.getLogger(__name__)

REFUSALS = {HTTPStatus.BAD_REQUEST, HTTPStatus.FORBIDDEN, HTTPStatus.UNPROCESSABLE_ENTITY}
# The object was deleted or changed meanwhile, and its watch event will trigger a new plan.
OVERTAKEN = {HTTPStatus.NOT_FOUND, HTTPStatus.CONFLICT}


@dataclass(frozen=True)
class Result:
    # The first write error that the resource's status does not report.
    error: BaseException | None = None
    # Whether a write failed or was refused, and so must be retried.
    retry: bool = False
    # Whether a write changed the store. Its watch event will look old, so the queue must plan again.
    changed: bool = False
    expires: datetime | None = None


class NameTakenError(Exception):
    """Applying the manifest would take over an object that someone else made."""


def _is_ours(raw: Json) -> bool:
    metadata = raw["metadata"]
    return metadata.get("labels", {}).get(MANAGED_BY) == MANAGER or any(
        owner["kind"] == Kind.DEPLOYMENT.title for owner in metadata.get("ownerReferences", [])
    )


def _is_overtaken(error: BaseException) -> bool:
    return isinstance(error, ClusterError) and (error.status in OVERTAKEN or "being terminated" in str(error))


def _is_refusal(error: ClusterError) -> bool:
    # Server-side apply reports an unknown field in a pod spec as a server error.
    return error.status in REFUSALS or "typed patch object" in str(error)


def _is_new(planned: Status, stored: Status | None) -> bool:
    # kopf writes `last_retry_time`, so the plan never has it.
    return stored is None or planned != stored.model_copy(update={"last_retry_time": None})


class Reconciliation:
    def __init__(self, namespace: str, keys: set[str], api: Api, cache: Cache, settings: Settings) -> None:
        self._namespace, self._keys = namespace, keys
        self._api, self._cache, self._settings = api, cache, settings
        self._rejections: dict[tuple[Kind, str], Failure] = {}
        self._errors: list[BaseException] = []
        self._changed = False

    def _plan(self) -> Plan:
        cluster = snapshot(self._cache, self._namespace, self._keys, self._settings)
        return plan(replace(cluster, rejections=self._rejections), self._settings)

    async def run(self) -> Result:
        wanted = self._plan()
        drifted = [manifest for manifest in wanted.objects if self._has_drifted(manifest)]
        if drifted or wanted.finalizers:
            await self._attempt(
                [*starmap(self._set_finalizers, wanted.finalizers), *map(self._write, drifted)]
            )
            # Plans again, so that statuses and deletions reflect the writes that really succeeded.
            wanted = self._plan()
        await self._attempt(starmap(self._resize, wanted.resizes))
        await self._attempt(starmap(self._refresh, wanted.refreshes))
        await self._attempt(map(self._write, wanted.revisions))
        # Imports go last, so that nobody sees a Ready import whose deployments are Ready on the old files.
        for kind in (ModelCaller, ModelRoute, ModelDeployment, ModelImport):
            changed = [(one, status) for one, status in wanted.statuses if _is_new(status, one.status)]
            await self._attempt(self._report(one, status) for one, status in changed if isinstance(one, kind))
        await self._attempt(map(self._delete, wanted.deletions))
        return Result(
            error=next((one for one in self._errors if not _is_overtaken(one)), None),
            retry=bool(self._errors or self._rejections),
            changed=self._changed,
            expires=min(wanted.deadlines, default=None),
        )

    async def _attempt(self, writes: Iterable[Awaitable[None]]) -> None:
        """Runs the writes concurrently and collects their errors, so that one failure blocks no other."""
        for error in filter(None, await asyncio.gather(*writes, return_exceptions=True)):
            self._errors.append(error)
            if not _is_overtaken(error):
                metrics.ERRORS.labels("write").inc()
                logger.warning("A write failed: %r", error, extra={"namespace": self._namespace})

    def _observe(self, kind: Kind, answer: Json, *, gone: bool = False) -> None:
        self._changed |= self._cache.store.observe(kind, answer, gone=gone) is not None

    def _log(self, action: str, kind: Kind, name: str) -> None:
        logger.info("%s", action, extra={"namespace": self._namespace, "object": f"{kind.plural}/{name}"})

    async def _set_finalizers(self, model: ModelImport, finalizers: list[str]) -> None:
        operations: list[Json] = [
            {"op": "replace", "path": "/metadata/resourceVersion", "value": model.metadata.resource_version},
            {"op": "add", "path": "/metadata/finalizers", "value": finalizers},
        ]
        answer = await self._api.patch(Kind.IMPORT, self._namespace, model.metadata.name, operations)
        # When removing the last finalizer deletes the object, the API server still returns the object.
        is_gone = model.metadata.deletion_timestamp is not None and not finalizers
        self._observe(Kind.IMPORT, answer, gone=is_gone)
        self._log(
            "Marked as in use" if FINALIZER in finalizers else "Released", Kind.IMPORT, model.metadata.name
        )

    async def _resize(self, name: str, replicas: int) -> None:
        operation = {"op": "replace", "path": "/spec/replicas", "value": replicas}
        self._observe(Kind.WORKLOAD, await self._api.patch(Kind.WORKLOAD, self._namespace, name, [operation]))
        self._log(f"Scaled to {replicas}", Kind.WORKLOAD, name)

    async def _refresh(self, pod: Identity, settings: str) -> None:
        change = {"metadata": {"annotations": {SETTINGS: settings}}}
        self._observe(Kind.POD, await self._api.patch(Kind.POD, self._namespace, pod.name, change))

    def _additions(self, manifest: Manifest, actual: Json) -> list[Json] | None:
        # PVCs are left out, since the volume controller writes to their spec.
        is_ours_alone = manifest.kind in (Kind.WORKLOAD, Kind.SERVICE, Kind.BUDGET, Kind.POLICY)
        return drift.undo_additions(actual, manifest.to_json()) if is_ours_alone else None

    def _has_drifted(self, manifest: Manifest) -> bool:
        actual = self._cache.store.raw(manifest.kind, self._namespace, manifest.name)
        if actual is None:
            return True
        if "deletionTimestamp" in actual["metadata"]:
            return False
        return drift.has_drifted(actual, manifest.to_json()) or self._additions(manifest, actual) is not None

    async def _write(self, manifest: Manifest) -> None:
        try:
            await self._apply(manifest)
        except NameTakenError:
            message = (
                f"A Service called {manifest.name} exists and is not Modelyard's. Rename one of the two."
            )
            self._rejections[manifest.kind, manifest.name] = Failure(
                reason=Reason.NAME_TAKEN, message=message
            )
        except ClusterError as error:
            is_unknown = manifest.kind in OPTIONAL and "could not find the requested resource" in str(error)
            if not (is_unknown or _is_refusal(error)):
                raise
            cause = f"This cluster has no {manifest.kind.api_version}." if is_unknown else error
            message = f"{manifest.kind.title} {manifest.name}: {cause}"
            self._rejections[manifest.kind, manifest.name] = Failure(reason=Reason.REJECTED, message=message)

    async def _apply(self, manifest: Manifest) -> None:
        kind, name = manifest.kind, manifest.name
        actual = self._cache.store.raw(kind, self._namespace, name)
        if actual is None and kind is Kind.SERVICE:
            # Only a Service has a name that the user chose, and the cache holds only Modelyard's Services.
            actual = await self._api.get(kind, self._namespace, name)
            if actual and not _is_ours(actual):
                raise NameTakenError
        if actual and (undo := self._additions(manifest, actual)):
            await self._api.patch(kind, self._namespace, name, undo)
        self._observe(kind, await self._api.apply(kind, self._namespace, manifest.to_json()))
        self._log("Applied", kind, name)

    async def _delete(self, child: Identity) -> None:
        await self._api.delete(child.kind, self._namespace, child.name, child.uid)
        self._log("Deleted", child.kind, child.name)

    async def _report(self, resource: AnyKind, status: Status) -> None:
        kind = next(one for one in RESOURCES if one.title == resource.kind)
        # The uid keeps this status off a new resource of the same name.
        metadata = {"name": resource.metadata.name, "uid": resource.metadata.uid}
        if kind is Kind.CALLER:
            # Its totals build on the stored ones, so a late write must not undo a newer one.
            metadata["resourceVersion"] = resource.metadata.resource_version
        document = {
            "apiVersion": kind.api_version,
            "kind": kind.title,
            "metadata": metadata,
            "status": status.to_json(),
        }
        self._observe(kind, await self._api.apply(kind, self._namespace, document, "status"))
        self._log(f"Reported {status.phase}", kind, resource.metadata.name)
