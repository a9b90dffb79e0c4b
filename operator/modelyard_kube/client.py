"""Requests to the API server, as plain JSON."""

import json
import os
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import Protocol, TypeVar

from aiohttp import ClientResponse, ClientTimeout
from kubernetes.aio import config
from kubernetes.aio.client import ApiClient, Configuration

from modelyard.resources.schema import Json

TIMEOUT_SECONDS = 30
PAGE_SIZE = 200
JSON = "application/json"


class ApiError(Exception):
    """The API server answered with an error."""

    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


@dataclass(frozen=True)
class Listing:
    api_version: str
    plural: str
    label_selector: str | None = None
    field_selector: str | None = None


class Listable(Protocol):
    @property
    def api_version(self) -> str: ...

    @property
    def plural(self) -> str: ...

    @property
    def label_selector(self) -> str | None: ...

    @property
    def field_selector(self) -> str | None: ...


def path_of(kind: Listable, namespace: str | None = None, *rest: str) -> str:
    root = f"/apis/{kind.api_version}" if "/" in kind.api_version else "/api/v1"
    return "/".join([root, *(["namespaces", namespace] if namespace else []), kind.plural, *rest])


def _selectors(kind: Listable) -> Json:
    return {"labelSelector": kind.label_selector, "fieldSelector": kind.field_selector}


class Client:
    def __init__(self, client: ApiClient) -> None:
        self._client = client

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

    async def pages(self, kind: Listable, namespace: str | None) -> AsyncIterator[tuple[list[Json], int]]:
        """Each comes with the list's resource version."""
        query = _selectors(kind) | {"limit": PAGE_SIZE}
        while True:
            page = await self._request("GET", path_of(kind, namespace), query)
            yield page["items"] or [], int(page["metadata"]["resourceVersion"])
            query["continue"] = page["metadata"].get("continue")
            if not query["continue"]:
                return

    async def changes(
        self, kind: Listable, namespace: str | None, version: int, silence_seconds: float
    ) -> AsyncGenerator[tuple[str, Json], None]:
        """Raises TimeoutError after that long a silence."""
        query = _selectors(kind) | {
            "watch": "true",
            "resourceVersion": version,
            "allowWatchBookmarks": "true",
        }
        limits = ClientTimeout(None, connect=TIMEOUT_SECONDS, sock_read=silence_seconds)
        async with await self._send("GET", path_of(kind, namespace), query, None, JSON, limits) as response:
            async for line in response.content:
                change = json.loads(line)
                if change["type"] == "ERROR":
                    raise ApiError(change["object"]["code"], change["object"].get("message", ""))
                yield change["type"], change["object"]


AnyClient = TypeVar("AnyClient", bound=Client)


@asynccontextmanager
async def connect(kind: type[AnyClient]) -> AsyncIterator[AnyClient]:
    if "KUBERNETES_SERVICE_HOST" in os.environ:
        config.load_incluster_config()
    else:
        await config.load_kube_config()
    configuration = Configuration.get_default()
    # No limit, since each watch holds a connection.
    configuration.connection_pool_maxsize = 0
    async with ApiClient(configuration) as client:
        yield kind(client)
