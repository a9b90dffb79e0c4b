"""What the chart has installed."""

import json
from contextlib import suppress
from dataclasses import dataclass
from typing import Self

from modelyard.cluster.api import Api
from modelyard.errors import ClusterError
from modelyard.resources.schema import Json
from modelyard_common import labels
from modelyard_common.gpu_pools import GpuPool, with_pool_settings
from modelyard_common.launch import SETTINGS_VARIABLE
from modelyard_common.nodes import DEFAULT_GPU_RESOURCE, Node


@dataclass(frozen=True)
class GpuSettings:
    resource: str = DEFAULT_GPU_RESOURCE
    has_vllm: bool = False
    pools: tuple[GpuPool, ...] = ()

    def possible_nodes(self, nodes: list[Node]) -> list[Node]:
        """The nodes as the operator sees them, and then one for each pool."""
        added = [pool.new_node(self.resource) for pool in self.pools]
        return with_pool_settings(nodes, self.pools, self.resource) + added


@dataclass(frozen=True)
class Component:
    """The Deployment of an operator or a gateway."""

    namespace: str
    name: str
    ready: int
    wanted: int
    # The namespaces that an operator watches. Empty means all.
    watches: list[str]
    gpus: GpuSettings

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
            GpuSettings(
                settings.get("gpuResource") or DEFAULT_GPU_RESOURCE,
                bool(settings.get("vllmImage")),
                tuple(GpuPool.model_validate(one, extra="ignore") for one in settings.get("gpuPools") or ()),
            ),
        )


def components(api: Api, selector: str) -> list[Component]:
    return [Component.parse(raw) for raw in api.items("apps/v1", "deployments", selector, everywhere=True)]


def own_operator(api: Api) -> Component | None:
    """The operator that watches the client's namespace."""
    operators = components(api, labels.OPERATOR)
    return next((one for one in operators if not one.watches or api.namespace in one.watches), None)


def gpu_settings(api: Api) -> GpuSettings | None:
    """The chart's, or None if there is no operator or the user may not read its settings."""
    with suppress(ClusterError):
        if operator := own_operator(api):
            return operator.gpus
    return None


def all_nodes(api: Api) -> list[Node]:
    return [Node.parse(raw) for raw in api.items("v1", "nodes", everywhere=True)]
