"""What preemption depends on: the models of all namespaces, and the nodes that they share."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

from modelyard import ModelDeployment
from modelyard.resources.pod import NodeTerm
from modelyard_common.nodes import Node
from modelyard_operator.observed.devices import DeviceSlice
from modelyard_operator.observed.pods import Pod
from modelyard_operator.observed.quotas import QuotaRefusal


@dataclass(frozen=True)
class SharingState:
    deployments: Sequence[ModelDeployment]
    # Each with its namespace.
    pods: Sequence[tuple[str, Pod]]
    nodes: Sequence[Node]
    device_slices: Sequence[DeviceSlice] = ()
    has_gateway: bool = True
    # By a deployment's uid: the autoscaler's count, and how long it has had no request.
    replicas: Mapping[str, int] = field(default_factory=dict)
    idle_seconds: Mapping[str, float] = field(default_factory=dict)
    # By node: what pods other than ours request there. None if the operator may not list them.
    foreign_requests: Mapping[str, Counter[str] | None] = field(default_factory=dict)
    # By namespace and workload: for each of its volumes, the nodes that can mount it.
    volume_nodes: Mapping[tuple[str, str], Sequence[Sequence[NodeTerm]]] = field(default_factory=dict)
    # Those that a pod has just left, which the scheduler may not have noticed yet.
    vacated_nodes: Collection[str] = ()
    # The namespaces that a pod has just left, which their quotas may still count.
    vacated_namespaces: Collection[str] = ()
    # By namespace and workload, and by namespace and the quota's name.
    quota_refusals: Mapping[tuple[str, str], QuotaRefusal] = field(default_factory=dict)
    quota_left: Mapping[tuple[str, str], Mapping[str, int]] = field(default_factory=dict)
    # The uids of those that are awake only for keys which are not known to be good.
    unverified: Collection[str] = ()


@dataclass(frozen=True)
class Wait:
    """What preemption has found for a workload whose pod has no room."""

    capacity_is_coming: bool = False
    quota_has_capacity: bool = False
    # The models that are in its way, in words.
    blockers: str | None = None
