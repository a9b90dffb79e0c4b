"""The operator's requests to the API server."""

import asyncio
from functools import cached_property
from http import HTTPStatus

from modelyard.labels import MANAGER
from modelyard.resources.schema import Json
from modelyard_kube.client import JSON, ApiError, Client, path_of
from modelyard_operator import metrics
from modelyard_operator.observed.kinds import Kind

MOST_REQUESTS = 16
LEASES = "/apis/coordination.k8s.io/v1/namespaces/{}/leases"


class Api(Client):
    @cached_property
    def _slots(self) -> asyncio.Semaphore:
        return asyncio.Semaphore(MOST_REQUESTS)

    async def _write(self, method: str, path: str, query: Json, body: object, media: str = JSON) -> Json:
        metrics.WRITES.inc()
        async with self._slots:
            return await self._request(method, path, query, body, media)

    async def _find(self, path: str) -> Json | None:
        try:
            return await self._request("GET", path, {})
        except ApiError as error:
            if error.status != HTTPStatus.NOT_FOUND:
                raise
            return None

    async def get(self, kind: Kind, namespace: str, name: str) -> Json | None:
        async with self._slots:
            return await self._find(path_of(kind, namespace, name))

    async def get_lease(self, namespace: str, name: str) -> Json | None:
        """The Lease never queues behind other requests."""
        return await self._find(f"{LEASES.format(namespace)}/{name}")

    async def put_lease(self, namespace: str, lease: Json) -> None:
        path, metadata = LEASES.format(namespace), lease["metadata"]
        method, path = ("PUT", f"{path}/{metadata['name']}") if "uid" in metadata else ("POST", path)
        await self._request(method, path, {}, lease)

    async def apply(self, kind: Kind, namespace: str, document: Json, *subresource: str) -> Json:
        path = path_of(kind, namespace, document["metadata"]["name"], *subresource)
        query = {"fieldManager": MANAGER, "force": "true"}
        return await self._write("PATCH", path, query, document, "application/apply-patch+yaml")

    async def patch(self, kind: Kind, namespace: str, name: str, operations: list[Json]) -> Json:
        path = path_of(kind, namespace, name)
        return await self._write(
            "PATCH", path, {"fieldManager": MANAGER}, operations, "application/json-patch+json"
        )

    async def delete(self, kind: Kind, namespace: str, name: str, uid: str) -> None:
        options = {"propagationPolicy": "Background", "preconditions": {"uid": uid}}
        await self._write("DELETE", path_of(kind, namespace, name), {}, options)

    async def post_event(self, namespace: str, event: Json) -> None:
        await self._write("POST", f"/api/v1/namespaces/{namespace}/events", {}, event)
