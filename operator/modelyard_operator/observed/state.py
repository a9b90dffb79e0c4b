"""Everything that one plan depends on: one group of resources, their children, and the nodes."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property

from modelyard import ModelDeployment, ModelImport, labels
from modelyard.launch import Failure, Progress
from modelyard.nodes import Node
from modelyard_operator.observed.children import Claim, Job, Service, Slice, Workload
from modelyard_operator.observed.identity import Identity
from modelyard_operator.observed.kinds import Kind
from modelyard_operator.observed.pods import Pod, WarningEvent

Rejections = Mapping[tuple[Kind, str], Failure]


@dataclass(frozen=True)
class ClusterState:
    namespace: str
    now: datetime
    imports: Mapping[str, ModelImport] = field(default_factory=dict)
    deployments: Mapping[str, ModelDeployment] = field(default_factory=dict)
    jobs: Mapping[str, Job] = field(default_factory=dict)
    claims: Mapping[str, Claim] = field(default_factory=dict)
    # Those that a `volume` source names.
    source_claims: Mapping[str, Claim] = field(default_factory=dict)
    workloads: Mapping[str, Workload] = field(default_factory=dict)
    services: Mapping[str, Service] = field(default_factory=dict)
    slices: Mapping[str, Slice] = field(default_factory=dict)
    pods: Sequence[Pod] = ()
    warnings: Sequence[WarningEvent] = ()
    # By the pod's uid.
    progress: Mapping[str, Progress] = field(default_factory=dict)
    nodes: Sequence[Node] = ()
    # The autoscaler's word, by a ModelDeployment's uid: for which generation, and how many replicas.
    scales: Mapping[str, tuple[int | None, int]] = field(default_factory=dict)
    # None if this namespace is not on a gateway.
    gateway_url: str | None = None
    # The addresses of its ready pods.
    gateways: Sequence[str] = ()
    rejections: Rejections = field(default_factory=dict)

    def nodes_offering(self, resource: str) -> list[Node]:
        return [node for node in self.nodes if node.devices.get(resource)]

    def running(self, name: str | None) -> Workload | None:
        workload = self.workloads.get(name or "")
        return workload if workload and not workload.id.terminating else None

    def warning_about(self, child: Identity) -> str | None:
        own = [(one.time, one.message) for one in self.warnings if one.about == child.uid]
        return max(own)[1] if own else None

    @cached_property
    def _pods_by_parent(self) -> dict[str, list[Pod]]:
        pods = defaultdict(list)
        for pod in sorted(self.pods, key=lambda pod: (pod.created, not pod.ended, pod.id.name), reverse=True):
            for parent in (*pod.id.owners, pod.id.labels.get(labels.WORKLOAD, "")):
                pods[parent].append(pod)
        return pods

    def pods_of(self, parent: Job | Workload, *, also_leaving: bool = False) -> list[Pod]:
        """Newest first."""
        pods = self._pods_by_parent.get(parent.id.uid if isinstance(parent, Job) else parent.id.name, [])
        return [pod for pod in pods if also_leaving or not pod.id.terminating]
