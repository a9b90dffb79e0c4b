"""Finds the API server and the credentials, as kubectl does."""

import os
import ssl
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from modelyard.errors import ClusterError

POD_NAMESPACE = Path("/var/run/secrets/kubernetes.io/serviceaccount/namespace")


@dataclass(frozen=True)
class Context:
    """A cluster, a user and a namespace."""

    # A kubernetes.client.Configuration.
    configuration: Any
    tls: ssl.SSLContext
    namespace: str
    # Whether this process runs in a pod of that cluster, and so can reach its Services.
    is_inside: bool

    @property
    def server(self) -> str:
        return str(self.configuration.host).rstrip("/")

    @property
    def proxy(self) -> str | None:
        from kubernetes.client.rest import should_bypass_proxies

        is_exempt = should_bypass_proxies(self.server, self.configuration.no_proxy or "")
        return None if is_exempt else self.configuration.proxy or None

    def headers(self) -> dict[str, str]:
        """The headers for one request. This renews a token that has expired."""
        token = self.configuration.get_api_key_with_prefix("BearerToken")
        return {"Authorization": token.strip()} if token else {}


def _tls(configuration: Any) -> ssl.SSLContext:
    tls = ssl.create_default_context(cafile=configuration.ssl_ca_cert)
    # Python 3.13's strict mode rejects many clusters' CAs for lacking an extension that kubectl ignores.
    tls.verify_flags &= ~ssl.VERIFY_X509_STRICT
    if not configuration.verify_ssl:
        tls.check_hostname, tls.verify_mode = False, ssl.CERT_NONE
    if configuration.cert_file:
        tls.load_cert_chain(configuration.cert_file, configuration.key_file)
    return tls


def _load(files: str | None, name: str | None) -> Context:
    # Imported here, since it takes most of a second.
    from kubernetes import client, config
    from kubernetes.config.kube_config import KubeConfigLoader, KubeConfigMerger

    configuration = client.Configuration()
    if files is None:
        config.load_incluster_config(configuration)
        return Context(configuration, _tls(configuration), POD_NAMESPACE.read_text().strip(), True)
    merged = KubeConfigMerger(files)
    loader = KubeConfigLoader(
        merged.config, name, config_base_path=None, config_persister=merged.save_changes
    )
    loader.load_and_set(configuration)
    namespace = loader.current_context["context"].get("namespace") or "default"
    return Context(configuration, _tls(configuration), namespace, False)


def load_context(kubeconfig: str | os.PathLike[str] | None = None, name: str | None = None) -> Context:
    """Loads a kubeconfig context, or in a pod with no kubeconfig, its service account."""
    files = os.fspath(kubeconfig or os.environ.get("KUBECONFIG") or "~/.kube/config")
    exists = any(Path(one).expanduser().is_file() for one in files.split(os.pathsep))
    is_in_pod = not (exists or kubeconfig or name) and "KUBERNETES_SERVICE_HOST" in os.environ
    if not (exists or is_in_pod):
        raise ClusterError(f"There is no kubeconfig at {files}. Set KUBECONFIG to your cluster's.")
    try:
        return _load(None if is_in_pod else files, name)
    # The Kubernetes client, YAML and TLS each raise their own exception types.
    except Exception as error:
        what = "this pod's service account" if is_in_pod else f"the kubeconfig {files}"
        raise ClusterError(f"Cannot use {what}: {str(error).partition(chr(10))[0]}") from error
