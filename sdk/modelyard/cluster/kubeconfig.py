"""The kubeconfig's credentials, in the form that the models' HTTP clients take."""

import os
import ssl
from collections.abc import Generator
from dataclasses import dataclass
from typing import Any

import httpx2

from modelyard._internal.kubeconfig import POD_NAMESPACE as POD_NAMESPACE
from modelyard._internal.kubeconfig import Context, load_context, new_configuration
from modelyard.resources.schema import Json


class _Credentials(httpx2.Auth):
    def __init__(self, context: Context) -> None:
        self._context = context

    def auth_flow(self, request: httpx2.Request) -> Generator[httpx2.Request, httpx2.Response, None]:
        request.headers.update(self._context.headers())
        if name := self._context.configuration.tls_server_name:
            request.extensions["sni_hostname"] = name
        yield request


@dataclass(frozen=True)
class Access:
    """Where a cluster's API server is, and how to authenticate to it."""

    server: str
    namespace: str
    # Whether this process runs in a pod of that cluster, and so can reach its Services.
    is_inside: bool
    # Arguments for an httpx2 client that goes through the API server's proxy.
    http: Json
    # None unless it came from a kubeconfig or a service account.
    context: Context | None = None

    def as_context(self) -> Context:
        return self.context or _context_of(self)


def _context_of(access: Access) -> Context:
    """Copies `verify`, `proxy` and the bearer token of a hand-made Access to the Kubernetes client."""

    def renew_token(configuration: Any) -> None:
        request = httpx2.Request("GET", access.server, headers=access.http.get("headers"))
        if auth := access.http.get("auth"):
            request = next(auth.sync_auth_flow(request))
        configuration.api_key["BearerToken"] = request.headers.get("Authorization")

    configuration = new_configuration(access.server)
    tls = httpx2.create_ssl_context(access.http.get("verify", True))
    configuration.verify_ssl = tls.verify_mode != ssl.CERT_NONE
    configuration.proxy = access.http.get("proxy") or configuration.proxy
    configuration.refresh_api_key_hook = renew_token
    renew_token(configuration)
    return Context(configuration, tls, access.namespace, access.is_inside)


def find_access(kubeconfig: str | os.PathLike[str] | None, context: str | None) -> Access:
    found = load_context(kubeconfig, context)
    http = {"auth": _Credentials(found), "verify": found.tls, "proxy": found.proxy}
    return Access(found.server, found.namespace, found.is_inside, http, found)
