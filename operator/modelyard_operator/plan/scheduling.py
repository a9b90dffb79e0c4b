"""Explains why a pod is unschedulable, with the amounts that it needs and that the nodes have."""

import re

from modelyard.quantities import parse_size, readable_size
from modelyard.resources.pod import PodSettings
from modelyard.resources.reasons import Reason
from modelyard.resources.settings import Needs
from modelyard_common.labels import CLAIM
from modelyard_common.nodes import Node
from modelyard_operator.observed.pods import Pod
from modelyard_operator.observed.resources import CLAIMED_GPUS
from modelyard_operator.observed.state import ClusterState
from modelyard_operator.plan.result import ReadyCondition
from modelyard_operator.settings import Settings

# The scheduler checks volumes last, so these messages mean that only the volume rules out a node.
VOLUME_CONFLICTS = (
    "volume node affinity conflict",
    "PersistentVolume's node affinity",
    "no available volume zone",
)
NO_DEVICE, DISK = "cannot allocate all claims", "ephemeral-storage"


def scheduler_says(pod: Pod) -> str:
    return (
        (pod.unschedulable or "").partition(" preemption:")[0].removesuffix(" no new claims to deallocate,")
    )


def lacking_resources(pod: Pod) -> set[str]:
    """The resources that the scheduler found insufficient on some node."""
    said = scheduler_says(pod)
    named = {name.rstrip(".") for name in re.findall(r"Insufficient ([^\s,]+)", said)}
    return named | ({CLAIMED_GPUS} if NO_DEVICE in said else set())


def lacks_capacity(pod: Pod) -> bool:
    return bool(pod.unschedulable and lacking_resources(pod))


def held_by_volume(pod: Pod) -> bool:
    """Whether some node would take the pod, but for its volume."""
    said = scheduler_says(pod)
    return any(words in said for words in VOLUME_CONFLICTS) or (
        CLAIM in pod.id.labels and "match pod affinity" in said
    )


def _about_devices(said: str, needs: Needs) -> ReadyCondition | None:
    if NO_DEVICE not in said:
        return None
    vram = readable_size(parse_size(needs.vram or "0"))
    cause = f"No node has {needs.gpus} free devices of the class {needs.device_class} with {vram} each."
    return ReadyCondition(
        Reason.UNSCHEDULABLE, f"{cause} {Reason.UNSCHEDULABLE.meaning} The scheduler says: {said}"
    )


def _waits_for_pool(who: str, pools: list[str], said: str) -> ReadyCondition:
    cause = f"{who} waits for the autoscaler to add a node to the pool {' or '.join(pools)}."
    return ReadyCondition(Reason.UNSCHEDULABLE, f"{cause} The scheduler says: {said}")


def _pools_of_download(pod: Pod, cluster: ClusterState) -> list[str]:
    """The pools that a download has been sent to, so that its volume is bound in a zone with GPUs."""
    if not (
        pod.imports
        and (rules := pod.placement)
        and any(one.match_expressions for one in rules.required_nodes)
    ):
        return []
    return [node.pool for node in cluster.pool_nodes if node.pool and node.matches(rules.required_nodes)]


def _about_gpus(said: str, needs: Needs, cluster: ClusterState, settings: Settings) -> ReadyCondition | None:
    if needs.resource_claim:
        cause = (
            f"The pod waits for the ResourceClaim {needs.resource_claim}, or for room on the node of its GPU."
        )
        return ReadyCondition(Reason.UNSCHEDULABLE, f"{cause} The scheduler says: {said}")
    if needs.device_class:
        return _about_devices(said, needs)
    resource = needs.gpu_resource or settings.gpu_resource
    nodes = [node for node in cluster.possible_nodes if node.devices.get(resource, 0) >= needs.gpus]
    if not nodes:
        most = max((node.devices.get(resource, 0) for node in cluster.possible_nodes), default=0)
        cause = f"The pod needs {needs.gpus} {resource}, and the most that a node has is {most}."
        return ReadyCondition.with_fix(Reason.NO_GPU_NODE, cause)
    if needs.vram and not any(node.has_gpus_for(needs, resource) for node in nodes):
        wanted, largest = map(
            readable_size, (parse_size(needs.vram), max(node.vram_of(resource) or 0 for node in nodes))
        )
        cause = f"The model needs {wanted} of VRAM, and the largest GPU has {largest}."
        return ReadyCondition.with_fix(Reason.GPU_TOO_SMALL, cause)
    if pools := [node.pool for node in nodes if node.pool and node.admits(PodSettings(), needs, resource)]:
        return _waits_for_pool("The pod", pools, said)
    return None


def _about_memory(
    said: str, needs: Needs, cluster: ClusterState, settings: Settings
) -> ReadyCondition | None:
    wanted, resource = parse_size(needs.memory), needs.gpu_resource or settings.gpu_resource
    nodes = cluster.possible_nodes if needs.gpus else cluster.nodes
    largest = max((node.memory for node in nodes if node.has_gpus_for(needs, resource)), default=0)
    # If GPUs are lacking too, the memory complaint may be about a node that has no GPU.
    if "Insufficient memory" not in said or (f"Insufficient {resource}" in said and largest >= wanted):
        return None
    cause = (
        f"The pod needs {readable_size(wanted)}, and the largest node has {readable_size(largest)} in all."
    )
    return ReadyCondition.with_fix(Reason.NOT_ENOUGH_MEMORY, cause)


def _about_disks(pod: Pod, needs: Needs, cluster: ClusterState, settings: Settings) -> ReadyCondition | None:
    if DISK not in lacking_resources(pod) or pod.placement is None:
        return None
    nodes = [one for one in cluster.nodes if one.admits(pod.placement, needs, settings.gpu_resource)]
    sizes = (
        f"{one.name} has {readable_size(one.disk)}" for one in sorted(nodes, key=lambda one: one.disk)[:3]
    )
    cause = f"The pod needs {readable_size(parse_size(pod.disk))} of a node's disk for the model's files."
    return ReadyCondition(
        Reason.UNSCHEDULABLE,
        f"{cause} In all, {', '.join(sizes)}. Use nodes with larger disks. "
        f"The scheduler says: {scheduler_says(pod)}",
    )


def suits(node: Node, pod: Pod, settings: Settings) -> bool:
    """Whether the node would take this unschedulable pod, if it were empty."""
    own = next((name for name in pod.limits if "/" in name), settings.gpu_resource)
    needs = Needs(
        gpus=int(pod.limits.get(own, 0)), memory=pod.limits.get("memory", "0"), cpu="0", gpu_resource=own
    )
    return pod.placement is not None and node.admits(pod.placement, needs, settings.gpu_resource)


def _cordoned_nodes(pod: Pod, cluster: ClusterState, settings: Settings) -> list[str]:
    """The cordoned nodes that would otherwise suit the pod."""
    if "were unschedulable" not in scheduler_says(pod):
        return []
    claim = pod.id.labels.get(CLAIM)
    # The pod must run on the same node as the other pods that mount its PVC.
    joined = {
        one.node for one in cluster.pods if claim and one.id.labels.get(CLAIM) == claim and not one.ended
    }
    return sorted(
        node.name
        for node in cluster.nodes
        if node.cordoned
        and (node.name in joined or not any(joined))
        and suits(node.uncordoned(), pod, settings)
    )


def _about_cordon(nodes: list[str], said: str) -> ReadyCondition:
    more = (
        f" and {len(nodes) - 1} more that would suit the pod are"
        if nodes[1:]
        else " would suit the pod, and is"
    )
    fix = f"Run kubectl uncordon {nodes[0]}, or add a node."
    return ReadyCondition(
        Reason.NODE_CORDONED, f"The node {nodes[0]}{more} cordoned. {fix} The scheduler says: {said}"
    )


def explain(pod: Pod, needs: Needs | None, cluster: ClusterState, settings: Settings) -> ReadyCondition:
    said = scheduler_says(pod)
    if cordoned := _cordoned_nodes(pod, cluster, settings):
        return _about_cordon(cordoned, said)
    reason = Reason.UNSCHEDULABLE
    if held_by_volume(pod):
        reason = Reason.VOLUME_ELSEWHERE
    elif any(words in said.lower() for words in ("persistentvolume", "persistent volume", "free storage")):
        reason = Reason.CLAIM_NOT_BOUND
    elif needs and (
        found := _about_disks(pod, needs, cluster, settings)
        or (_about_gpus(said, needs, cluster, settings) if needs.gpus else None)
        or _about_memory(said, needs, cluster, settings)
    ):
        return found
    elif pools := _pools_of_download(pod, cluster):
        return _waits_for_pool("The download, for a model that is to run on a GPU,", pools, said)
    return ReadyCondition(reason, f"{reason.meaning} The scheduler says: {said}")
