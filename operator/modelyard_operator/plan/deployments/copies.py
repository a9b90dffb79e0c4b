"""Divides a workload's replicas into those that mount its volumes, and those that copy the files."""

import math
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta

from modelyard_operator.manifests.workloads import copying_workload
from modelyard_operator.observed.children import Workload
from modelyard_operator.observed.pods import Pod
from modelyard_operator.observed.state import ClusterState
from modelyard_operator.plan.deployments.desired_pod import DesiredPod
from modelyard_operator.plan.deployments.rollout import Rollout
from modelyard_operator.plan.result import Plan
from modelyard_operator.plan.scheduling import held_by_volume
from modelyard_operator.settings import Settings

# How long a pod waits for room beside its volume, while no other node has room either. As one that copies,
# it can then use any node that an autoscaler adds, or that an idle model leaves.
PATIENCE = timedelta(seconds=30)


def _leaves_at(pod: Pod, workload: Workload, cluster: ClusterState) -> datetime | None:
    """When a pod that mounts the volumes is replaced by one that copies."""
    if pod.copies or not pod.unschedulable:
        return None
    if held_by_volume(pod):
        return cluster.now
    has_choice = len(cluster.possible_nodes) > 1 and not workload.handover
    return datetime.fromisoformat(pod.created) + PATIENCE if has_choice else None


def _mounting(workload: Workload, wanted: int, share: int, cluster: ClusterState) -> tuple[int, Plan]:
    """How many are to mount. A running pod is never moved, and new ones mount until they are `share`."""
    copying, pods = workload.copying, cluster.pods_of(workload)
    now = workload.wanted - (copying.wanted if copying else 0)
    times = list(filter(None, (_leaves_at(pod, workload, cluster) for pod in pods)))
    if any(one <= cluster.now for one in times):
        count = min(now, sum(bool(pod.node) and not (pod.copies or pod.ended) for pod in pods))
    else:
        count = max(now, min(share, now + wanted - workload.wanted))
    # When there are too many, those that are not ready go first.
    ready_copies = copying.ready if copying else 0
    return min(count, wanted, max(workload.ready, wanted) - ready_copies), Plan(deadlines=times)


def _divided(
    workload: Workload | None, wanted: int, share: int, cluster: ClusterState
) -> tuple[int, int, Plan]:
    if workload is None:
        return share, wanted - share, Plan()
    mounting, waiting = _mounting(workload, wanted, share, cluster)
    copying = workload.copying.wanted if workload.copying else 0
    # The second Deployment grows before the first shrinks, or a disruption budget would count too few.
    return max(mounting, min(workload.wanted, wanted) - copying), wanted - mounting, waiting


def _share(desired: DesiredPod, wanted: int, cluster: ClusterState, settings: Settings) -> int:
    """The replicas that the volume's node gets, if all nodes that suit them get as many."""
    request = desired.request
    nodes = sum(node.admits(request.pod, request.needs, settings.gpu_resource) for node in cluster.nodes)
    return math.ceil(wanted / max(1, nodes))


def with_copies(
    workloads: Plan, rollouts: Sequence[Rollout], cluster: ClusterState, settings: Settings
) -> Plan:
    """`workloads` has each one's whole count."""
    pods = {one.wanted: one.desired for one in rollouts if isinstance(one.desired, DesiredPod)}
    objects, resizes, parts = [], dict(workloads.resizes), []
    for manifest in workloads.objects:
        desired, wanted = pods[manifest.name], manifest.spec["replicas"]
        if desired.pod.copying is None:
            objects.append(manifest)
            continue
        share = _share(desired, wanted, cluster, settings)
        mounting, copying, waiting = _divided(cluster.running(manifest.name), wanted, share, cluster)
        objects.append(replace(manifest, spec=manifest.spec | {"replicas": mounting}))
        objects += [copying_workload(manifest, desired.pod.copying, copying)] if copying else []
        parts.append(waiting)
    for previous in (cluster.workloads[one.name] for one in workloads.kept if one.name not in pods):
        if second := previous.copying:
            name, before = previous.id.name, previous.wanted - second.wanted
            wanted = resizes.pop(name, previous.wanted)
            mounting, copying, waiting = _divided(previous, wanted, min(1, wanted), cluster)
            resizes |= {name: mounting} if mounting != before else {}
            resizes |= {second.id.name: copying} if copying != second.wanted else {}
            parts.append(waiting)
    return Plan.of([replace(workloads, objects=objects, resizes=list(resizes.items())), *parts])
