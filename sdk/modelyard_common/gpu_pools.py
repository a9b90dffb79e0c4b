"""The chart's `gpuPools`: node pools that an autoscaler can add to, also from zero."""

from collections.abc import Sequence
from dataclasses import replace

from pydantic import Field

from modelyard.quantities import MIB, parse_size
from modelyard.resources.pod import Labels, Toleration
from modelyard.resources.schema import Schema, Size
from modelyard_common.nodes import COMPUTE_LABEL, VRAM_LABEL, Node


class GpuPool(Schema):
    name: str
    # Of one GPU.
    vram: Size
    # These two are what one node can allocate.
    gpus: int = Field(default=1, ge=1)
    memory: Size
    compute_capability: float | None = None
    node_selector: Labels
    tolerations: tuple[Toleration, ...] = ()

    @property
    def gpu_labels(self) -> dict[str, str]:
        major = {COMPUTE_LABEL: str(int(self.compute_capability))} if self.compute_capability else {}
        return {VRAM_LABEL: str(parse_size(self.vram) // MIB), **major}

    def has(self, node: Node) -> bool:
        return self.node_selector.items() <= node.labels.items()

    def new_node(self, resource: str) -> Node:
        """The node that the autoscaler would add."""
        labels = self.node_selector | self.gpu_labels
        return Node(
            f"pool/{self.name}", labels, [], parse_size(self.memory), {resource: self.gpus}, pool=self.name
        )


def pool_tolerations(pools: Sequence[GpuPool]) -> list[Toleration]:
    return list(dict.fromkeys(one for pool in pools for one in pool.tolerations))


def _as_pods_see(node: Node, pools: Sequence[GpuPool], resource: str) -> Node:
    if not node.devices.get(resource):
        return node
    if pool := next((one for one in pools if one.has(node)), None):
        node = replace(node, labels=node.labels | pool.gpu_labels)
    return replace(
        node,
        pool_tolerations=tuple(pool_tolerations(pools)),
        # Beside pools, a pod goes to no GPU of unknown size.
        devices=node.devices if node.vram else node.devices | {resource: 0},
    )


def with_pool_settings(nodes: Sequence[Node], pools: Sequence[GpuPool], resource: str) -> list[Node]:
    """The nodes with their pools' GPU sizes, so that a node that joins resizes no model."""
    return [_as_pods_see(node, pools, resource) for node in nodes] if pools else list(nodes)
