"""The operator's requests to the API server."""

import asyncio
import json
import os
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import asynccontextmanager
from http import HTTPStatus

from aiohttp import ClientResponse, ClientTimeout
from kubernetes.aio import config
from kubernetes.aio.client import ApiClient, Configuration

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


def _selectors(kind: Kind) -> Json:
    return {"labelSelector": kind.label_selector, "fieldSelector": kind.field_selector}


class Api:
    def __init__(self, client: ApiClient) -> None:
        self._client = client
        self._slots = asyncio.Semaphore(MOST_REQUESTS)

    async def _send(
        self, method: str, path: str, query: Json, body: object, media: str, limits: ClientTimeout
    ) -> ClientResponse:
        request = await self._client.param_serialize(
            method,
            path,
            query_params=[(key, value) for key, value in query.items() if value],
            header_params={"Accept": JSON, "Content-Type": media},
            body=body,
            auth_settings=["BearerToken"],
        )
        response: ClientResponse = (await self._client.call_api(*request, _request_timeout=limits)).response
        if not response.ok:
            text = await response.text(errors="replace")
            raise ApiError(
                response.status, json.loads(text).get("message", "") if text.startswith("{") else text
            )
        return response

    async def _request(
        self, method: str, path: str, query: Json, body: object = None, media: str = JSON
    ) -> Json:
        async with await self._send(
            method, path, query, body, media, ClientTimeout(TIMEOUT_SECONDS)
        ) as response:
            document: Json = json.loads(await response.read())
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
        query = _selectors(kind) | {"limit": PAGE_SIZE}
        while True:
            page = await self._request("GET", _path(kind, namespace), query)
            yield page["items"] or [], int(page["metadata"]["resourceVersion"])
            query["continue"] = page["metadata"].get("continue")
            if not query["continue"]:
                return

    async def changes(
        self, kind: Kind, namespace: str | None, version: int, silence_seconds: float
    ) -> AsyncGenerator[tuple[str, Json], None]:
        """Raises TimeoutError after that long a silence."""
        query = _selectors(kind) | {
            "watch": "true",
            "resourceVersion": version,
            "allowWatchBookmarks": "true",
        }
        limits = ClientTimeout(None, connect=TIMEOUT_SECONDS, sock_read=silence_seconds)
        async with await self._send("GET", _path(kind, namespace), query, None, JSON, limits) as response:
            async for line in response.content:
                change = json.loads(line)
                if change["type"] == "ERROR":
                    raise ApiError(change["object"]["code"], change["object"].get("message", ""))
                yield change["type"], change["object"]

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
    configuration = Configuration.get_default()
    # No limit: each watch holds a connection, and writes are limited here.
    configuration.connection_pool_maxsize = 0
    async with ApiClient(configuration) as client:
        yield Api(client)
