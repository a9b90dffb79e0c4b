"""The operator's requests to the API server."""

import asyncio
import json
import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from http import HTTPStatus

from kubernetes.aio import config
from kubernetes.aio.client import ApiClient

from modelyard.resources.schema import Json
from modelyard_operator import metrics
from modelyard_operator.observed.kinds import Kind
from modelyard_operator.observed.labels import MANAGER

TIMEOUT_SECONDS = 30
PAGE_SIZE = 200
MOST_REQUESTS = 16
JSON = "application/json"
LEASES = "/apis/coordination.k8s.io/v1/namespaces/{}/leases"


class ApiError(Exception):
    """The API server answered with an error."""

    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


def _path(kind: Kind, namespace: str | None = None, *rest: str) -> str:
    root = f"/apis/{kind.api_version}" if "/" in kind.api_version else "/api/v1"
    return "/".join([root, *(["namespaces", namespace] if namespace else []), kind.plural, *rest])


class Api:
    def __init__(self, client: ApiClient) -> None:
        self._client = client
        self._slots = asyncio.Semaphore(MOST_REQUESTS)

    async def _request(
        self, method: str, path: str, query: Json, body: object = None, media: str = JSON
    ) -> Json:
        async with asyncio.timeout(TIMEOUT_SECONDS):
            request = await self._client.param_serialize(
                method,
                path,
                query_params=[(key, value) for key, value in query.items() if value],
                header_params={"Accept": JSON, "Content-Type": media},
                body=body,
                auth_settings=["BearerToken"],
            )
            response = await self._client.call_api(*request)
            content = await response.read()
        if response.status >= HTTPStatus.BAD_REQUEST:
            is_status = content.startswith(b"{")
            message = (
                json.loads(content).get("message", "") if is_status else content.decode(errors="replace")
            )
            raise ApiError(response.status, message)
        document: Json = json.loads(content)
        return document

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

    async def pages(self, kind: Kind, namespace: str | None) -> AsyncIterator[tuple[list[Json], int]]:
        """Each comes with the list's resource version."""
        query: Json = {
            "labelSelector": kind.label_selector,
            "fieldSelector": kind.field_selector,
            "limit": PAGE_SIZE,
        }
        while True:
            page = await self._request("GET", _path(kind, namespace), query)
            yield page["items"] or [], int(page["metadata"]["resourceVersion"])
            query["continue"] = page["metadata"].get("continue")
            if not query["continue"]:
                return

    async def get(self, kind: Kind, namespace: str, name: str) -> Json | None:
        async with self._slots:
            return await self._find(_path(kind, namespace, name))

    async def get_lease(self, namespace: str, name: str) -> Json | None:
        """The Lease never queues behind other requests."""
        return await self._find(f"{LEASES.format(namespace)}/{name}")

    async def put_lease(self, namespace: str, lease: Json) -> None:
        path, metadata = LEASES.format(namespace), lease["metadata"]
        method, path = ("PUT", f"{path}/{metadata['name']}") if "uid" in metadata else ("POST", path)
        await self._request(method, path, {}, lease)

    async def apply(self, kind: Kind, namespace: str, document: Json, *subresource: str) -> Json:
        path = _path(kind, namespace, document["metadata"]["name"], *subresource)
        query = {"fieldManager": MANAGER, "force": "true"}
        return await self._write("PATCH", path, query, document, "application/apply-patch+yaml")

    async def patch(self, kind: Kind, namespace: str, name: str, operations: list[Json]) -> Json:
        path = _path(kind, namespace, name)
        return await self._write(
            "PATCH", path, {"fieldManager": MANAGER}, operations, "application/json-patch+json"
        )

    async def delete(self, kind: Kind, namespace: str, name: str, uid: str) -> None:
        options = {"propagationPolicy": "Background", "preconditions": {"uid": uid}}
        await self._write("DELETE", _path(kind, namespace, name), {}, options)

    async def post_event(self, namespace: str, event: Json) -> None:
        await self._write("POST", f"/api/v1/namespaces/{namespace}/events", {}, event)


@asynccontextmanager
async def connect() -> AsyncIterator[Api]:
    if "KUBERNETES_SERVICE_HOST" in os.environ:
        config.load_incluster_config()
    else:
        await config.load_kube_config()
    async with ApiClient() as client:
        yield Api(client)
