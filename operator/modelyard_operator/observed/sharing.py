"""The input for preempting models: the models of all namespaces, and the nodes that they share."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from modelyard import ModelDeployment
from modelyard.resources.pod import NodeTerm
from modelyard_common.nodes import Node
from modelyard_operator.observed.devices import DeviceSlice
from modelyard_operator.observed.pods import Pod
from modelyard_operator.observed.quotas import QuotaRefusal
from modelyard_operator.observed.standby import PodStandby


@dataclass(frozen=True)
class SharingState:
    deployments: Sequence[ModelDeployment]
    # Each pod with its namespace.
    pods: Sequence[tuple[str, Pod]]
    nodes: Sequence[Node]
    device_slices: Sequence[DeviceSlice] = ()
    has_gateway: bool = True
    # By a deployment's uid: the autoscaler's replica count, and the time since its last request.
    replicas: Mapping[str, int] = field(default_factory=dict)
    idle_seconds: Mapping[str, float] = field(default_factory=dict)
    # By node: the resource requests of pods that are not Modelyard's. None if they may not be listed.
    foreign_requests: Mapping[str, Counter[str] | None] = field(default_factory=dict)
    # By namespace and workload: for each of its volumes, the nodes that can mount it.
    volume_nodes: Mapping[tuple[str, str], Sequence[Sequence[NodeTerm]]] = field(default_factory=dict)
    # The nodes that a pod has just left, which the scheduler may not have noticed yet.
    vacated_nodes: Collection[str] = ()
    # The namespaces that a pod has just left, which their quotas may still count.
    vacated_namespaces: Collection[str] = ()
    # Refusals are keyed by namespace and workload, and the remaining amounts by namespace and quota.
    quota_refusals: Mapping[tuple[str, str], QuotaRefusal] = field(default_factory=dict)
    quota_left: Mapping[tuple[str, str], Mapping[str, int]] = field(default_factory=dict)
    # The uids of the deployments that are awake only for requests with unverified API keys.
    unverified: Collection[str] = ()
    # By a pod's uid, for the pods that take orders.
    standby: Mapping[str, PodStandby] = field(default_factory=dict)
    # By namespace and workload: why its pods cannot be resized.
    resize_refusals: Mapping[tuple[str, str], str] = field(default_factory=dict)
    # By node, where other pods cannot be listed: the most memory that its kubelet may give Modelyard's.
    memory_ceilings: Mapping[str, int] = field(default_factory=dict)
    # The monotonic clock, and the date.
    now: float = 0
    date: datetime | None = None


@dataclass(frozen=True)
class Wait:
    """What the preemptor found for a workload whose pod lacks room on a node or in a quota."""

    capacity_is_coming: bool = False
    quota_has_capacity: bool = False
    # Text for the status that says why no other model is preempted for this one.
    blockers: str | None = None
    # The node of a running pod that waits, and whether it has waited long enough for the status to tell.
    node: str | None = None
    is_late: bool = False
    # The ResourceQuota that lacks the room, if not the node.
    quota: str | None = None
