"""How this process reaches a model: by its Service, or through the API server's proxy."""

from urllib.parse import urlsplit

from modelyard import ModelImport, ModelRoute
from modelyard.cluster.api import Api
from modelyard.cluster.status import ResourceStatus
from modelyard.errors import DeploymentError
from modelyard.resources.schema import Json


def _proxied(api: Api, url: str) -> str:
    service, namespace, *_ = (urlsplit(url).hostname or "").split(".")
    return f"{api.server}/api/v1/namespaces/{namespace}/services/{service}:http/proxy"


def served_task(status: ResourceStatus) -> str | None:
    """That of the pods behind the URL. During a change, the import's may be another, or not yet known."""
    return getattr(status.resource.status, "task", None) or status.task


def way_to_gateway(gateway_url: str, api: Api) -> tuple[str, Json]:
    """The gateway's root, and the arguments for an HTTP client."""
    if api.access.is_inside:
        return f"http://{urlsplit(gateway_url).netloc}", {"trust_env": False}
    return _proxied(api, gateway_url), api.access.http


def way_to(standing: ResourceStatus, api: Api) -> tuple[str, Json]:
    """Its URL, and the arguments for an HTTP client. From outside, that is the API server's proxy."""
    deployment = standing.resource
    if isinstance(deployment, ModelImport) or not (
        deployment.status and standing.url and served_task(standing)
    ):
        raise DeploymentError(
            f"{standing.kind} {standing.name} cannot answer yet. {standing}", standing.reason
        )
    if api.access.is_inside:
        return standing.url, {"trust_env": False}
    if isinstance(deployment, ModelRoute):
        return f"{_proxied(api, standing.url)}{urlsplit(standing.url).path}", api.access.http
    rules, gateway = deployment.spec.autoscaling, deployment.status.gateway_url
    # That proxy leads only to a Service's own pods, and a sleeping model has none.
    if rules and rules.min_replicas == 0 and gateway:
        return f"{_proxied(api, gateway)}/{api.namespace}/deployments/{standing.name}", api.access.http
    return _proxied(api, standing.url), api.access.http
