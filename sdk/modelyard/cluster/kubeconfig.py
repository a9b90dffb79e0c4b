"""The kubeconfig's credentials, in the form that the models' HTTP clients take."""

import os
from collections.abc import Generator
from dataclasses import dataclass

import httpx2

from modelyard.kubeconfig import POD_NAMESPACE as POD_NAMESPACE
from modelyard.kubeconfig import Context, load_context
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
class Access(Context):
    @property
    def http(self) -> Json:
        """Arguments for an httpx2 client that goes through the API server's proxy."""
        return {"auth": _Credentials(self), "verify": self.tls, "proxy": self.proxy}


def find_access(kubeconfig: str | os.PathLike[str] | None, context: str | None) -> Access:
    return Access(**vars(load_context(kubeconfig, context)))
