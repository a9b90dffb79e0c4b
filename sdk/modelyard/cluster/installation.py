"""What the chart has installed."""

import json
from contextlib import suppress
from dataclasses import dataclass
from typing import Self

from modelyard.cluster.api import Api
from modelyard.errors import ClusterError
from modelyard.resources.schema import Json
from modelyard_common import labels
from modelyard_common.launch import SETTINGS_VARIABLE
from modelyard_common.nodes import DEFAULT_GPU_RESOURCE


@dataclass(frozen=True)
class Component:
    """The Deployment of an operator or a gateway."""

    namespace: str
    name: str
    ready: int
    wanted: int
    # The namespaces that an operator watches. Empty means all.
    watches: list[str]
    gpu_resource: str
    has_vllm: bool = False

    @classmethod
    def parse(cls, raw: Json) -> Self:
        containers = raw["spec"]["template"]["spec"]["containers"]
        variables = {one["name"]: one.get("value") for part in containers for one in part.get("env", [])}
        settings = json.loads(variables.get(SETTINGS_VARIABLE) or "{}")
        return cls(
            raw["metadata"]["namespace"],
            raw["metadata"]["name"],
            raw["status"].get("readyReplicas", 0),
            raw["spec"]["replicas"],
            settings.get("namespaces") or [],
            settings.get("gpuResource") or DEFAULT_GPU_RESOURCE,
            bool(settings.get("vllmImage")),
        )


def components(api: Api, selector: str) -> list[Component]:
    return [Component.parse(raw) for raw in api.items("apps/v1", "deployments", selector, everywhere=True)]


def own_operator(api: Api) -> Component | None:
    """The operator that watches the client's namespace."""
    operators = components(api, labels.OPERATOR)
    return next((one for one in operators if not one.watches or api.namespace in one.watches), None)


def gpu_resource(api: Api) -> str:
    """The operator's GPU resource name, or the default if the user may not read the operator's settings."""
    with suppress(ClusterError):
        if operator := own_operator(api):
            return operator.gpu_resource
    return DEFAULT_GPU_RESOURCE


def has_vllm(api: Api) -> bool:
    """Whether the chart has a vLLM image. False if the user may not read the operator's settings."""
    with suppress(ClusterError):
        return bool((operator := own_operator(api)) and operator.has_vllm)
    return False
