"""The operator's requests to the API server. The client blocks, so they run in threads."""

import asyncio
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import ParamSpec, TypeVar

from modelyard.errors import ResourceNotFoundError
from modelyard.resources.schema import Json
from modelyard_common.apiserver import ApiServer, path_of
from modelyard_common.certificate import mint_token
from modelyard_common.kubeconfig import Context
from modelyard_common.labels import MANAGED_BY, MANAGER
from modelyard_operator import metrics
from modelyard_operator.observed.kinds import Kind
from modelyard_operator.settings import Account

MOST_REQUESTS = 16
LEASE_REQUEST_SECONDS = 3

Arguments = ParamSpec("Arguments")
Answer = TypeVar("Answer")


def _path(kind: Kind, namespace: str | None, *names: str) -> str:
    return path_of(kind.api_version, kind.plural, namespace, *names)


_lease_path = partial(path_of, "coordination.k8s.io/v1", "leases")


class Api:
    def __init__(self, context: Context) -> None:
        self._server, self._threads = ApiServer(context), ThreadPoolExecutor(MOST_REQUESTS)
        # One thread reads all lists, since pages are large and malloc keeps freed memory per thread.
        self._list_thread = ThreadPoolExecutor(1)

    async def _call(
        self, request: Callable[Arguments, Answer], *args: Arguments.args, **kwargs: Arguments.kwargs
    ) -> Answer:
        return await asyncio.wrap_future(self._threads.submit(request, *args, **kwargs))

    async def serves(self, kind: Kind) -> bool:
        try:
            found = await self._call(self._server.request, "GET", f"/apis/{kind.api_version}")
        except ResourceNotFoundError:
            return False
        return kind.title in {one["kind"] for one in found["resources"]}

    async def get(self, kind: Kind, namespace: str, name: str) -> Json | None:
        try:
            return await self._call(self._server.request, "GET", _path(kind, namespace, name))
        except ResourceNotFoundError:
            return None

    async def signing_keys(self) -> Json:
        return await self._call(self._server.signing_keys)

    async def get_volume(self, name: str) -> Json:
        return await self._call(self._server.request, "GET", path_of("v1", "persistentvolumes", None, name))

    async def get_quota(self, namespace: str, name: str) -> Json:
        return await self._call(self._server.request, "GET", path_of("v1", "resourcequotas", namespace, name))

    async def foreign_pods(self, node: str) -> list[Json]:
        """The node's unfinished pods that Modelyard does not manage, from the API server's cache."""
        query = {
            "labelSelector": f"{MANAGED_BY}!={MANAGER}",
            "fieldSelector": f"spec.nodeName={node},status.phase!=Succeeded,status.phase!=Failed",
            "resourceVersion": "0",
        }
        found = await self._call(self._server.request, "GET", _path(Kind.POD, None), params=query)
        return found["items"] or []

    async def pages(self, kind: Kind, namespace: str | None) -> AsyncIterator[tuple[list[Json], int]]:
        selectors = {"labelSelector": kind.label_selector, "fieldSelector": kind.field_selector}
        pages = self._server.pages(_path(kind, namespace), selectors)
        while page := await asyncio.wrap_future(self._list_thread.submit(next, pages, None)):
            yield page

    async def apply(self, kind: Kind, namespace: str, document: Json, *subresource: str) -> Json:
        metrics.WRITES.inc()
        path = _path(kind, namespace, document["metadata"]["name"], *subresource)
        return await self._call(self._server.server_side_apply, path, document, MANAGER)

    async def patch(self, kind: Kind, namespace: str, name: str, operations: Json | list[Json]) -> Json:
        metrics.WRITES.inc()
        return await self._call(self._server.patch, _path(kind, namespace, name), operations, MANAGER)

    async def resize(self, namespace: str, name: str, uid: str, requests: Json) -> Json:
        """Sets requests of the pod's first container. With the uid, it never changes a later pod."""
        metrics.WRITES.inc()
        operations = [{"op": "test", "path": "/metadata/uid", "value": uid}] + [
            {"op": "add", "path": f"/spec/containers/0/resources/requests/{resource}", "value": amount}
            for resource, amount in requests.items()
        ]
        return await self._call(
            self._server.patch, _path(Kind.POD, namespace, name, "resize"), operations, MANAGER
        )

    def mint_token(self, account: Account, audience: str) -> str:
        return mint_token(self._server, account.namespace, account.name, audience)

    async def delete(
        self, kind: Kind, namespace: str, name: str, uid: str, version: str | None = None
    ) -> None:
        metrics.WRITES.inc()
        options = {
            "propagationPolicy": "Background",
            "preconditions": {"uid": uid, "resourceVersion": version},
        }
        await self._call(self._server.request, "DELETE", _path(kind, namespace, name), json=options)

    async def _lease_request(self, method: str, path: str, body: Json | None = None) -> Json:
        """Uses a separate thread pool, so that renewing the Lease never waits behind other requests."""
        return await asyncio.to_thread(
            self._server.request, method, path, json=body, timeout=LEASE_REQUEST_SECONDS
        )

    async def get_lease(self, namespace: str, name: str) -> Json | None:
        try:
            return await self._lease_request("GET", _lease_path(namespace, name))
        except ResourceNotFoundError:
            return None

    async def put_lease(self, namespace: str, lease: Json) -> None:
        if "uid" in lease["metadata"]:
            await self._lease_request("PUT", _lease_path(namespace, lease["metadata"]["name"]), lease)
        else:
            await self._lease_request("POST", _lease_path(namespace), lease)
