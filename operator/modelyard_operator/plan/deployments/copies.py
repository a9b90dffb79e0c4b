"""Divides a workload's replicas into those that mount its volumes, and those that copy the files."""

import json
import math
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta

from modelyard.quantities import parse_size
from modelyard_common.labels import RETRY
from modelyard_operator.manifests.envelope import Manifest
from modelyard_operator.manifests.workloads import copying_workload
from modelyard_operator.observed.children import Workload
from modelyard_operator.observed.pods import Pod
from modelyard_operator.observed.state import ClusterState
from modelyard_operator.plan.deployments.desired_pod import DesiredPod
from modelyard_operator.plan.deployments.rollout import Rollout
from modelyard_operator.plan.result import Plan
from modelyard_operator.plan.scheduling import held_by_volume, suits
from modelyard_operator.settings import Settings

# How long a pod waits for room beside its volume, while no other node has room either. As one that copies,
# it can then use any node that an autoscaler adds, or that an idle model leaves.
PATIENCE = timedelta(seconds=30)


def _mounting(pods: Sequence[Pod]) -> list[Pod]:
    return [pod for pod in pods if not (pod.copies or pod.ended)]


def _has_choice(pod: Pod, workload: Workload, cluster: ClusterState, settings: Settings) -> bool:
    """Whether several nodes suit the pod, and could hold a copy. A pool's disks are unknown."""
    size = sum(parse_size(cluster.claims[name].size) for name in workload.claims & cluster.claims.keys())
    nodes = (one for one in cluster.possible_nodes if not 0 < one.disk < size)
    return sum(suits(one, pod, settings) for one in nodes) > 1


def _leaves_at(pod: Pod, workload: Workload, cluster: ClusterState, settings: Settings) -> datetime | None:
    """When a pod that mounts the volumes is replaced by one that copies."""
    if pod.copies or not pod.unschedulable:
        return None
    if held_by_volume(pod):
        return cluster.now
    # An autoscaler adds no node for a pod that must join another.
    is_further = any(one.node for one in _mounting(cluster.pods_of(workload)))
    if not workload.handover and (is_further or _has_choice(pod, workload, cluster, settings)):
        return datetime.fromisoformat(pod.created) + PATIENCE
    return None


def _copies_that_stay(pods: Sequence[Pod], wanted: int, share: int) -> int:
    """The pods that stay are those that are furthest along, and among equals `share` that mount."""
    own = sorted(_mounting(pods), key=lambda pod: not pod.ready)
    preferred = [*own[:share], *(pod for pod in pods if pod.copies and not pod.ended), *own[share:]]
    staying = sorted(preferred, key=lambda pod: (not pod.ready, not pod.node))[:wanted]
    return sum(bool(pod.copies) for pod in staying)


def _divided(
    workload: Workload | None, wanted: int, share: int, cluster: ClusterState, settings: Settings
) -> tuple[int, int, Plan]:
    """How many are to mount, and to copy. No running pod is moved, and new ones mount up to `share`."""
    if workload is None:
        return share, 0, Plan()
    pods, copying = cluster.pods_of(workload), workload.copying.wanted if workload.copying else 0
    mounting = workload.wanted - copying
    times = list(filter(None, (_leaves_at(pod, workload, cluster, settings) for pod in pods)))
    if any(one <= cluster.now for one in times):
        mounting = min(mounting, sum(bool(pod.node) for pod in _mounting(pods)))
    elif wanted > workload.wanted:
        mounting = max(mounting, min(share, mounting + wanted - workload.wanted))
        # A pod that copies could otherwise take the volume's node first, and the other would have to join it.
        if sum(bool(pod.node or pod.unschedulable) for pod in _mounting(pods)) < mounting:
            return mounting, copying, Plan()
    if wanted < workload.wanted:
        mounting = min(mounting, wanted - _copies_that_stay(pods, wanted, share))
    # The second Deployment grows before the first shrinks, or a disruption budget would count too few.
    least = min(workload.wanted, wanted) - copying if workload.ready else 0
    return max(mounting, least), wanted - mounting, Plan(deadlines=times)


def _share(desired: DesiredPod, wanted: int, cluster: ClusterState, settings: Settings) -> int:
    """The replicas that the volume's node gets, if all nodes that suit them get as many."""
    request = desired.request
    nodes = sum(node.admits(request.pod, request.needs, settings.gpu_resource) for node in cluster.nodes)
    return math.ceil(wanted / max(1, nodes))


def _divide_wanted(
    manifest: Manifest, desired: DesiredPod, cluster: ClusterState, settings: Settings
) -> Plan:
    if (template := desired.pod.copying) is None:
        return Plan(objects=[manifest])
    name, wanted = manifest.name, manifest.spec["replicas"]
    share = _share(desired, wanted, cluster, settings)
    mounting, copying, waiting = _divided(cluster.running(name), wanted, share, cluster, settings)
    second = copying_workload(name, template, manifest.owners, copying, retries=RETRY in manifest.annotations)
    first = replace(manifest, spec=manifest.spec | {"replicas": mounting})
    return waiting + Plan(objects=[first, second] if copying else [first])


def _divide_previous(
    workload: Workload, wanted: int, rollouts: Sequence[Rollout], cluster: ClusterState, settings: Settings
) -> Plan:
    name, second = workload.id.name, workload.copying
    mounting, copying, plan = wanted, 0, Plan()
    if workload.copying_template:
        share = min(1, wanted) if second else wanted
        mounting, copying, plan = _divided(workload, wanted, share, cluster, settings)
    if copying and not second:
        owners = [one.deployment for one in rollouts if one.previous == name]
        template = json.loads(workload.copying_template)
        plan += Plan(objects=[copying_workload(name, template, owners, copying, retries=False)])
    before = second.wanted if second else 0
    resizes = [(name, mounting)] * (mounting != workload.wanted - before)
    resizes += [(second.id.name, copying)] if second and copying != before else []
    return plan + Plan(kept=[workload.id], resizes=resizes)


def with_copies(
    workloads: Plan, rollouts: Sequence[Rollout], cluster: ClusterState, settings: Settings
) -> Plan:
    """`workloads` has each one's whole count."""
    pods = {one.wanted: one.desired for one in rollouts if isinstance(one.desired, DesiredPod)}
    previous, resizes = (
        [cluster.workloads[one.name] for one in workloads.kept if one.name not in pods],
        dict(workloads.resizes),
    )
    return Plan.of(
        [
            *(_divide_wanted(one, pods[one.name], cluster, settings) for one in workloads.objects),
            *(
                _divide_previous(one, resizes.get(one.id.name, one.wanted), rollouts, cluster, settings)
                for one in previous
            ),
        ]
    )
