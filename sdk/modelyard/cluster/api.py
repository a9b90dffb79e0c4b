"""Requests to the API server."""

from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus
from typing import TypeVar
from urllib.parse import quote

import httpx2

from modelyard import ModelDeployment, ModelImport
from modelyard.clients.failures import message_of
from modelyard.cluster.kubeconfig import Access
from modelyard.errors import ClusterError, ResourceNotFoundError
from modelyard.resources.envelope import API_VERSION
from modelyard.resources.schema import Json

# Not the operator's name, whose fields an apply would otherwise take for its own and drop.
FIELD_MANAGER = "modelyard-sdk"
TIMEOUT = httpx2.Timeout(30, connect=10)
NOT_INSTALLED = "This cluster has no Modelyard. Install its chart; `modelyard doctor` says how."

AnyResource = TypeVar("AnyResource", bound=ModelImport | ModelDeployment)


def segment(name: str) -> str:
    """So that a name can lead to nothing but an object of that name."""
    if not name.strip("."):
        raise ResourceNotFoundError(f"{name!r} is no name.", HTTPStatus.NOT_FOUND)
    return quote(name, safe="")


class Api:
    def __init__(self, access: Access, namespace: str | None) -> None:
        self.access, self.namespace = access, namespace or access.namespace
        self._http = httpx2.Client(base_url=access.server, timeout=TIMEOUT, **access.http)

    def close(self) -> None:
        self._http.close()

    def path(
        self, api_version: str, plural: str, name: str | None = None, *, everywhere: bool = False
    ) -> str:
        root = f"/apis/{api_version}" if "/" in api_version else "/api/v1"
        scope = "" if everywhere else f"/namespaces/{segment(self.namespace)}"
        return f"{root}{scope}/{plural}" + ("" if name is None else f"/{segment(name)}")

    @contextmanager
    def _open(self, method: str, path: str, **options: object) -> Iterator[httpx2.Response]:
        try:
            with self._http.stream(method, path, **options) as response:  # type: ignore[arg-type]
                if not response.is_success:
                    response.read()
                    raise self._refusal(response)
                yield response
        except (httpx2.RequestError, httpx2.InvalidURL) as error:
            raise ClusterError(f"No answer from the API server at {self.access.server}: {error}") from error

    def _refusal(self, response: httpx2.Response) -> ClusterError:
        status = response.status_code
        if status == HTTPStatus.UNAUTHORIZED:
            return ClusterError(f"{self.access.server} refuses your credentials. Log in again.", status)
        if status != HTTPStatus.NOT_FOUND:
            return ClusterError(message_of(response), status)
        if API_VERSION in response.url.path and b'"name"' not in response.content:
            return ClusterError(NOT_INSTALLED, status)
        return ResourceNotFoundError(message_of(response), status)

    def request(self, method: str, path: str, **options: object) -> Json:
        with self._open(method, path, **options) as response:
            response.read()
        try:
            return dict(response.json())
        except (ValueError, TypeError):
            raise ClusterError(f"{self.access.server} does not answer as an API server does.") from None

    def lines(self, path: str, query: Json) -> Iterator[str]:
        with self._open("GET", path, params=query, timeout=httpx2.Timeout(None, connect=10)) as response:
            yield from response.iter_lines()

    def items(
        self, api_version: str, plural: str, selector: str = "", *, everywhere: bool = False
    ) -> list[Json]:
        path = self.path(api_version, plural, everywhere=everywhere)
        return self.request("GET", path, params={"labelSelector": selector})["items"] or []

    def all(self, kind: type[AnyResource], *, everywhere: bool = False) -> list[AnyResource]:
        return [_parsed(kind, raw) for raw in self.items(API_VERSION, kind.plural, everywhere=everywhere)]

    def find(self, kind: type[AnyResource], name: str) -> AnyResource | None:
        try:
            return _parsed(kind, self.request("GET", self.path(API_VERSION, kind.plural, name)))
        except ResourceNotFoundError:
            return None

    def apply(self, resource: AnyResource) -> AnyResource:
        answer = self.request(
            "PATCH",
            self.path(API_VERSION, resource.plural, resource.metadata.name),
            params={"fieldManager": FIELD_MANAGER, "force": "true"},
            headers={"Content-Type": "application/apply-patch+yaml"},
            json=resource.to_manifest(),
        )
        return _parsed(type(resource), answer)

    def delete(self, resource: ModelImport | ModelDeployment) -> None:
        self.request("DELETE", self.path(API_VERSION, resource.plural, resource.metadata.name))


def _parsed(kind: type[AnyResource], raw: Json) -> AnyResource:
    """The cluster may have a later release, with more fields."""
    return kind.model_validate(raw, extra="ignore")  # type: ignore[return-value]
