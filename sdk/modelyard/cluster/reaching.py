"""How this process reaches a model: by its Service, or through the API server's proxy."""

from collections.abc import Generator
from urllib.parse import urlsplit

import httpx2

from modelyard import ModelDeployment, ModelRoute
from modelyard.cluster.api import Api
from modelyard.cluster.status import ResourceStatus
from modelyard.errors import DeploymentError, ModelyardError
from modelyard.resources.schema import Json
from modelyard_common.kubeconfig import Context


class _Credentials(httpx2.Auth):
    def __init__(self, context: Context) -> None:
        self._context = context

    def auth_flow(self, request: httpx2.Request) -> Generator[httpx2.Request, httpx2.Response, None]:
        request.headers.update(self._context.headers())
        if name := self._context.configuration.tls_server_name:
            request.extensions["sni_hostname"] = name
        yield request


def _proxy_options(context: Context) -> Json:
    """The arguments for an HTTP client that goes through the API server's proxy."""
    return {"auth": _Credentials(context), "verify": context.tls, "proxy": context.proxy}


def _proxied(api: Api, url: str) -> str:
    service, namespace, *_ = (urlsplit(url).hostname or "").split(".")
    return f"{api.server}/api/v1/namespaces/{namespace}/services/{service}:http/proxy"


def served_task(status: ResourceStatus) -> str | None:
    """The task of the pods behind the URL. During a rollout, the import's may differ or be unknown."""
    return getattr(status.resource.status, "task", None) or status.task


def way_to_gateway(gateway_url: str, api: Api) -> tuple[str, Json]:
    """The gateway's root URL, and the HTTP client arguments to reach it."""
    if api.context.is_inside:
        return f"http://{urlsplit(gateway_url).netloc}", {"trust_env": False}
    return _proxied(api, gateway_url), _proxy_options(api.context)


def gateway_url(api: Api) -> str:
    """The OpenAI base URL of the namespace's models."""
    served: list[ModelDeployment | ModelRoute] = [*api.all(ModelDeployment), *api.all(ModelRoute)]
    if url := next((one.status.gateway_url for one in served if one.status and one.status.gateway_url), None):
        return url
    raise ModelyardError(
        f"The namespace {api.namespace} has no model on the gateway. Deploy one, or name one."
    )


def way_to(status: ResourceStatus, api: Api) -> tuple[str, Json]:
    """The model's URL and HTTP client arguments. From outside the cluster, it is the API server's proxy."""
    deployment = status.resource
    if not isinstance(deployment, ModelDeployment | ModelRoute) or not (
        deployment.status and status.url and served_task(status)
    ):
        raise DeploymentError(f"{status.kind} {status.name} cannot answer yet. {status}", status.reason)
    if api.context.is_inside:
        return status.url, {"trust_env": False}
    if isinstance(deployment, ModelRoute):
        return f"{_proxied(api, status.url)}{urlsplit(status.url).path}", _proxy_options(api.context)
    # The proxy reaches only a Service's own pods, and not the gateway to which a Service may lead.
    own = deployment.status.gateway
    if (deployment.spec.can_sleep or (own and own.require_caller)) and (
        gateway := deployment.status.gateway_url
    ):
        return f"{_proxied(api, gateway)}/{api.namespace}/deployments/{status.name}", _proxy_options(
            api.context
        )
    return _proxied(api, status.url), _proxy_options(api.context)
