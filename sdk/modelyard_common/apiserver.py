"""The one way in which the SDK, the operator and the gateway call the API server: plain JSON, blocking."""

import json as jsonlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from http import HTTPStatus
from urllib.parse import quote

import urllib3

from modelyard.errors import ClusterError, ResourceNotFoundError
from modelyard.resources.envelope import API_VERSION
from modelyard.resources.schema import Json
from modelyard_common.kubeconfig import Context

TIMEOUT_SECONDS = 30
CONNECT_SECONDS = 10
# The API server sends a bookmark on a watch every minute, so a longer silence means a dead connection.
SILENCE_SECONDS = 75
PAGE_SIZE = 100
KEPT_CONNECTIONS = 64
NOT_INSTALLED = "This cluster has no Modelyard. Install its chart; `modelyard doctor` says how."


def segment(name: str) -> str:
    """Escapes a name for a URL path, so that it can address only an object of that name."""
    if not name.strip("."):
        raise ResourceNotFoundError(f"{name!r} is no name.", HTTPStatus.NOT_FOUND)
    return quote(name, safe="")


def path_of(api_version: str, plural: str, namespace: str | None = None, *names: str) -> str:
    """The API path of a kind. `names` are an object's name, and then a subresource's."""
    root = f"/apis/{api_version}" if "/" in api_version else "/api/v1"
    scope = () if namespace is None else ("namespaces", segment(namespace))
    return "/".join([root, *scope, plural, *map(segment, names)])


class ApiServer:
    """A thread-safe API server client. Every failure raises a ClusterError."""

    def __init__(self, context: Context) -> None:
        from kubernetes.client import ApiClient

        self.server = context.server
        context.configuration.retries = False
        context.configuration.connection_pool_maxsize = KEPT_CONNECTIONS
        self._client = ApiClient(context.configuration)
        self._client.rest_client.pool_manager.connection_pool_kw["ssl_context"] = context.tls

    def close(self) -> None:
        self._client.close()

    def _refusal(self, path: str, status: int, content: bytes) -> ClusterError:
        if status == HTTPStatus.UNAUTHORIZED:
            return ClusterError(f"{self.server} refuses your credentials. Log in again.", status)
        if status == HTTPStatus.NOT_FOUND and API_VERSION in path and b'"name"' not in content:
            return ClusterError(NOT_INSTALLED, status)
        message = (
            f"{self.server} answered {status}: {' '.join(content[:300].decode(errors='replace').split())}"
        )
        with suppress(ValueError, LookupError, TypeError):
            message = str(jsonlib.loads(content)["message"])
        return (ResourceNotFoundError if status == HTTPStatus.NOT_FOUND else ClusterError)(message, status)

    @contextmanager
    def _open(
        self, method: str, path: str, query: Json, headers: Json, body: object, seconds: float | None
    ) -> Iterator[urllib3.HTTPResponse]:
        from kubernetes.client import ApiException

        request = self._client.param_serialize(
            method,
            path,
            query_params=[(key, value) for key, value in query.items() if value not in (None, "")],
            header_params={"Accept": "application/json", "Content-Type": "application/json", **headers},
            body=body,
            auth_settings=["BearerToken"],
            _host=self.server,
        )
        limits = (min(CONNECT_SECONDS, seconds or CONNECT_SECONDS), seconds)
        try:
            with self._client.call_api(*request, _request_timeout=limits).response as response:
                if response.status >= HTTPStatus.MULTIPLE_CHOICES:
                    raise self._refusal(path, response.status, response.data)
                yield response
        except (urllib3.exceptions.HTTPError, ApiException) as error:
            raise ClusterError(f"No answer from the API server at {self.server}: {error}") from error

    def request(
        self,
        method: str,
        path: str,
        *,
        params: Json | None = None,
        headers: Mapping[str, str] | None = None,
        json: object = None,
        timeout: float = TIMEOUT_SECONDS,
    ) -> Json:
        with self._open(method, path, params or {}, dict(headers or {}), json, timeout) as response:
            content = response.data
        try:
            return dict(jsonlib.loads(content))
        except (ValueError, TypeError):
            raise ClusterError(f"{self.server} does not answer as an API server does.") from None

    def signing_keys(self) -> Json:
        """The keys with which it signs ServiceAccount tokens, as a JWK set."""
        return self.request("GET", "/openid/v1/jwks", headers={"Accept": "*/*"})

    def server_side_apply(self, path: str, document: Json, manager: str, *, dry_run: bool = False) -> Json:
        options = {"fieldManager": manager, "force": True, "dryRun": "All" if dry_run else None}
        media = {"Content-Type": "application/apply-patch+yaml"}
        # The API server parses an apply as YAML, which accepts Python's escapes but not
        # JSON's surrogate pairs.
        text = jsonlib.dumps(document, ensure_ascii=False).replace("\x7f", "\\x7f")
        body = text.encode("ascii", "backslashreplace").decode()
        return self.request("PATCH", path, params=options, headers=media, json=body)

    def patch(self, path: str, change: Json | list[Json], manager: str) -> Json:
        """Sends a list as a JSON patch, and a dict as a merge patch."""
        media = {"Content-Type": f"application/{'json' if isinstance(change, list) else 'merge'}-patch+json"}
        return self.request("PATCH", path, params={"fieldManager": manager}, headers=media, json=change)

    def lines(self, path: str, query: Json, silence_seconds: float | None = None) -> Iterator[str]:
        """Streams the lines of a log or a watch."""
        with self._open("GET", path, query, {}, None, silence_seconds) as response:
            for line in response:
                yield line.decode(errors="replace").rstrip("\r\n")

    def pages(self, path: str, selectors: Json) -> Iterator[tuple[list[Json], int]]:
        """Yields a list's objects a page at a time, each page with the list's resource version."""
        query = selectors | {"limit": PAGE_SIZE}
        while True:
            page = self.request("GET", path, params=query)
            yield page["items"] or [], int(page["metadata"]["resourceVersion"])
            query["continue"] = page["metadata"].get("continue")
            if not query["continue"]:
                return
