"""Finds the API server and the credentials, as kubectl does."""

import os
import ssl
from collections.abc import Generator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import httpx2

from modelyard.errors import ClusterError
from modelyard.resources.schema import Json

POD_NAMESPACE = Path("/var/run/secrets/kubernetes.io/serviceaccount/namespace")


class _Credentials(httpx2.Auth):
    def __init__(self, configuration: Any) -> None:
        self._configuration = configuration

    def auth_flow(self, request: httpx2.Request) -> Generator[httpx2.Request, httpx2.Response, None]:
        # This renews a token that has expired.
        if token := self._configuration.get_api_key_with_prefix("BearerToken"):
            request.headers["Authorization"] = token.strip()
        if name := self._configuration.tls_server_name:
            request.extensions["sni_hostname"] = name
        yield request


@dataclass(frozen=True)
class Access:
    server: str
    namespace: str
    # Whether this process runs in a pod of that cluster, and so can reach its Services.
    is_inside: bool
    # Arguments for httpx2's clients.
    http: Json


def _http(configuration: Any) -> Json:
    tls = ssl.create_default_context(cafile=configuration.ssl_ca_cert)
    # Python 3.13 would refuse many a cluster's own CA, for lacking an extension that kubectl does not need.
    tls.verify_flags &= ~ssl.VERIFY_X509_STRICT
    if not configuration.verify_ssl:
        tls.check_hostname, tls.verify_mode = False, ssl.CERT_NONE
    if configuration.cert_file:
        tls.load_cert_chain(configuration.cert_file, configuration.key_file)
    return {"auth": _Credentials(configuration), "verify": tls, "proxy": configuration.proxy or None}


def _load(files: str | None, context: str | None) -> Access:
    # Imported here, since it takes most of a second.
    from kubernetes import client, config

    configuration = client.Configuration()
    # It has read the environment's proxy, but not who is exempt. httpx2 reads both.
    configuration.proxy = None
    if files is None:
        config.load_incluster_config(configuration)
        return Access(configuration.host, POD_NAMESPACE.read_text().strip(), True, _http(configuration))
    loader = config.kube_config._get_kube_config_loader(files, active_context=context, persist_config=True)
    loader.load_and_set(configuration)
    namespace = loader.current_context["context"].get("namespace") or "default"
    return Access(configuration.host, namespace, False, _http(configuration))


def find_access(kubeconfig: str | os.PathLike[str] | None, context: str | None) -> Access:
    files = os.fspath(kubeconfig or os.environ.get("KUBECONFIG") or "~/.kube/config")
    exists = any(Path(one).expanduser().is_file() for one in files.split(os.pathsep))
    is_in_pod = not (exists or kubeconfig or context) and "KUBERNETES_SERVICE_HOST" in os.environ
    if not (exists or is_in_pod):
        raise ClusterError(f"There is no kubeconfig at {files}. Set KUBECONFIG to your cluster's.")
    try:
        return _load(None if is_in_pod else files, context)
    # The library, YAML and TLS each have their own kinds.
    except Exception as error:
        what = "this pod's service account" if is_in_pod else f"the kubeconfig {files}"
        raise ClusterError(f"Cannot use {what}: {str(error).partition(chr(10))[0]}") from error
