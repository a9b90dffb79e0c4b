"""Everything that the plan for one namespace depends on."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property

from modelyard import ModelDeployment, ModelImport
from modelyard.launch import Failure
from modelyard_operator.observed import labels
from modelyard_operator.observed.children import Claim, Job, Node, Pod, Service, Workload
from modelyard_operator.observed.kinds import Kind

Rejections = Mapping[tuple[Kind, str], Failure]


@dataclass(frozen=True)
class World:
    namespace: str
    now: datetime
    imports: Mapping[str, ModelImport] = field(default_factory=dict)
    deployments: Mapping[str, ModelDeployment] = field(default_factory=dict)
    jobs: Mapping[str, Job] = field(default_factory=dict)
    claims: Mapping[str, Claim] = field(default_factory=dict)
    workloads: Mapping[str, Workload] = field(default_factory=dict)
    services: Mapping[str, Service] = field(default_factory=dict)
    pods: Sequence[Pod] = ()
    nodes: Sequence[Node] = ()
    rejections: Rejections = field(default_factory=dict)

    def nodes_offering(self, resource: str) -> list[str]:
        return sorted(node.hostname for node in self.nodes if resource in node.offers)

    @cached_property
    def _pods_by_parent(self) -> dict[str, list[Pod]]:
        pods = defaultdict(list)
        for pod in sorted(self.pods, key=lambda pod: (pod.created, pod.id.name), reverse=True):
            if not pod.id.terminating:
                for parent in (*pod.id.owners, pod.id.labels.get(labels.WORKLOAD, "")):
                    pods[parent].append(pod)
        return pods

    def pods_of(self, parent: Job | Workload) -> list[Pod]:
        """Newest first."""
        return self._pods_by_parent.get(parent.id.uid if isinstance(parent, Job) else parent.id.name, [])
