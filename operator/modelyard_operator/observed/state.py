"""Everything that one plan depends on: one group of resources, their children, and the nodes."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property

from modelyard import ModelCaller, ModelDeployment, ModelImport, ModelRoute
from modelyard.resources.model_deployment import Preemption
from modelyard.resources.model_route import TargetStatus
from modelyard.resources.schema import Json
from modelyard_common import labels
from modelyard_common.callers.bills import Record
from modelyard_common.launch import Failure, KeyReport, Progress
from modelyard_common.nodes import Node
from modelyard_common.served import AdapterVersion, Served, ServedReport
from modelyard_common.standby import StandbyReport
from modelyard_operator.observed.children import Child, Claim, ConfigMap, Job, Revision, Workload
from modelyard_operator.observed.devices import DeviceSlice
from modelyard_operator.observed.identity import Identity
from modelyard_operator.observed.kinds import Kind
from modelyard_operator.observed.pods import Pod, WarningEvent
from modelyard_operator.observed.policies import NetworkPolicy
from modelyard_operator.observed.sharing import Wait
from modelyard_operator.observed.standby import PodStandby

Rejections = Mapping[tuple[Kind, str], Failure]


@dataclass(frozen=True)
class ClusterState:
    namespace: str
    now: datetime
    imports: Mapping[str, ModelImport] = field(default_factory=dict)
    deployments: Mapping[str, ModelDeployment] = field(default_factory=dict)
    routes: Mapping[str, ModelRoute] = field(default_factory=dict)
    # By namespace and name: the deployments that those routes lead to, or whose names they want.
    routed: Mapping[tuple[str, str], ModelDeployment] = field(default_factory=dict)
    callers: Mapping[str, ModelCaller] = field(default_factory=dict)
    # For those callers: the namespace's deployments and routes, the callers that claim each of their
    # credentials, and the gateways' records.
    callable: Sequence[ModelDeployment | ModelRoute] = ()
    claimants: Mapping[str, Sequence[ModelCaller]] = field(default_factory=dict)
    records: Sequence[Record] = ()
    # Whether the namespace has any ModelCaller.
    has_callers: bool = False
    # The keys with which the API server signs tokens, if the operator could read them.
    signing_keys: Json | None = None
    jobs: Mapping[str, Job] = field(default_factory=dict)
    claims: Mapping[str, Claim] = field(default_factory=dict)
    # The PVCs that a `volume` source names.
    source_claims: Mapping[str, Claim] = field(default_factory=dict)
    workloads: Mapping[str, Workload] = field(default_factory=dict)
    services: Mapping[str, Child] = field(default_factory=dict)
    slices: Mapping[str, Child] = field(default_factory=dict)
    budgets: Mapping[str, Child] = field(default_factory=dict)
    # All NetworkPolicies of the namespace, including users' own.
    policies: Mapping[str, NetworkPolicy] = field(default_factory=dict)
    pod_settings: Mapping[str, ConfigMap] = field(default_factory=dict)
    claim_templates: Mapping[str, Child] = field(default_factory=dict)
    revisions: Mapping[str, Revision] = field(default_factory=dict)
    pods: Sequence[Pod] = ()
    warnings: Sequence[WarningEvent] = ()
    # The download progress, by the pod's uid.
    progress: Mapping[str, Progress] = field(default_factory=dict)
    # By the pod's uid: why the pod cannot use its GPU, if it has reported a problem.
    gpu_problems: Mapping[str, str | None] = field(default_factory=dict)
    # By a GPU pod's uid: its context length, or 0 if it has none.
    contexts: Mapping[str, int] = field(default_factory=dict)
    # By the pod's uid: its report on its API keys, or None if it gave no answer.
    key_reports: Mapping[str, KeyReport | None] = field(default_factory=dict)
    # By the pod's uid: its last report on its adapters and checks.
    served_reports: Mapping[str, ServedReport] = field(default_factory=dict)
    nodes: Sequence[Node] = ()
    # For each of the chart's gpuPools, the node that an autoscaler can add.
    pool_nodes: Sequence[Node] = ()
    device_slices: Sequence[DeviceSlice] = ()
    # The autoscaler's decision, by a ModelDeployment's uid: the generation and the replica count.
    scales: Mapping[str, tuple[int | None, int]] = field(default_factory=dict)
    # The preemptor's findings, by namespace and workload.
    waits: Mapping[tuple[str, str], Wait] = field(default_factory=dict)
    resize_refusals: Mapping[tuple[str, str], str] = field(default_factory=dict)
    # By the pod's uid, for the pods that take orders.
    standby: Mapping[str, PodStandby] = field(default_factory=dict)
    # These maps are keyed by a ModelDeployment's uid.
    last_used: Mapping[str, datetime] = field(default_factory=dict)
    preemptions: Mapping[str, Preemption] = field(default_factory=dict)
    wake_ports: Mapping[str, int] = field(default_factory=dict)
    # Whether a quota refuses one of these workloads, and the namespace has a model that could be preempted.
    may_free_quota: bool = False
    # By a ModelDeployment's name: the ModelRoute that had that name on the gateway first.
    name_holders: Mapping[str, str] = field(default_factory=dict)
    # By a ModelRoute's uid: the targets that a gateway has ejected.
    ejected: Mapping[str, frozenset[str]] = field(default_factory=dict)
    # By a ModelRoute's uid: a generation, and what the gateways have counted for its targets.
    tallies: Mapping[str, tuple[int, list[TargetStatus]]] = field(default_factory=dict)
    # None if this namespace is not on a gateway.
    gateway_url: str | None = None
    # The addresses of the gateway's ready pods.
    gateways: Sequence[str] = ()
    namespace_terminating: bool = False
    rejections: Rejections = field(default_factory=dict)

    @property
    def possible_nodes(self) -> list[Node]:
        return [*self.nodes, *self.pool_nodes]

    def running(self, name: str | None) -> Workload | None:
        workload = self.workloads.get(name or "")
        return workload if workload and not workload.id.terminating else None

    def served(self, workload: str | None) -> Served:
        """The adapters and checks that the workload's pods are told of."""
        stored = self.pod_settings.get(workload or "")
        return (stored and stored.served) or Served()

    def adapters_of(self, workload: Workload | None) -> list[str]:
        if workload is None:
            return []
        return [*workload.adapters, *(one.name for one in self.served(workload.id.name).adapters)]

    def problems_with(self, version: AdapterVersion, workload: Workload) -> list[Failure]:
        """Why pods of the workload do not have the adapter."""
        reports = (self.served_reports.get(pod.id.uid) for pod in self.pods_of(workload))
        return [one.problems[version.id] for one in reports if one and version.id in one.problems]

    def revisions_of(self, uid: str | None) -> list[Revision]:
        """The revisions of the ModelDeployment or ModelRoute with this uid, oldest first."""
        return sorted(
            (one for one in self.revisions.values() if uid in one.id.owners), key=lambda one: one.number
        )

    def warning_about(self, child: Identity) -> str | None:
        own = [(one.time, one.message) for one in self.warnings if one.about == child.uid]
        return max(own)[1] if own else None

    @cached_property
    def _pods_by_parent(self) -> dict[str, list[Pod]]:
        pods = defaultdict(list)
        for pod in sorted(self.pods, key=lambda pod: (pod.created, not pod.ended, pod.id.name), reverse=True):
            for parent in (*pod.id.owners, pod.id.labels.get(labels.WORKLOAD, "")):
                pods[parent].append(pod)
            if workload := pod.id.labels.get(labels.WORKER_OF):
                pods[f"{labels.WORKER_OF}={workload}"].append(pod)
        return pods

    def pods_of(self, parent: Job | Workload, *, also_leaving: bool = False) -> list[Pod]:
        """The pods of a Job or workload, newest first. `also_leaving` includes terminating pods."""
        pods = self._pods_by_parent.get(parent.id.uid if isinstance(parent, Job) else parent.id.name, [])
        return [pod for pod in pods if also_leaving or not pod.id.terminating]

    def ready_pods(self, workload: Workload | None) -> int:
        """Counts only the ready pods in the cache, since a Deployment's count may be ahead or behind."""
        return min(workload.ready, sum(pod.ready for pod in self.pods_of(workload))) if workload else 0

    def standby_reports(self, workload: Workload | None) -> list[StandbyReport | None]:
        """Those of the workload's ready pods."""
        found = (
            self.standby.get(pod.id.uid) for pod in (self.pods_of(workload) if workload else ()) if pod.ready
        )
        return [one.report if one else None for one in found]

    def key_report(self, workload: Workload | None) -> KeyReport | None:
        """The report of the oldest ready pod that has sent one. All pods mount the same Secret."""
        pods = self.pods_of(workload)[::-1] if workload else []
        return next(filter(None, (self.key_reports.get(pod.id.uid) for pod in pods if pod.ready)), None)

    def ranks_of(self, workload: Workload, *, also_leaving: bool = False) -> list[Pod]:
        """The workload's own pods, followed by the worker pods of replicas that span nodes."""
        workers = self._pods_by_parent.get(f"{labels.WORKER_OF}={workload.id.name}", [])
        staying = [pod for pod in workers if also_leaving or not pod.id.terminating]
        return self.pods_of(workload, also_leaving=also_leaving) + staying
