"""A typed view of a node, and whether a pod could run on it if it were empty."""

import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Self

from modelyard.quantities import MIB, parse_millicores, parse_size
from modelyard.resources.pod import NodeRequirement, NodeTerm, PodSettings, Toleration
from modelyard.resources.schema import Json
from modelyard.resources.settings import Needs
from modelyard_common.cloud_gpus import GKE_PARTITION, GKE_SHARING, cloud_gpu

HOSTNAME = "kubernetes.io/hostname"
DEFAULT_GPU_RESOURCE = "nvidia.com/gpu"
CORDON_TAINT = "node.kubernetes.io/unschedulable"
VRAM_LABEL = "nvidia.com/gpu.memory"
COMPUTE_LABEL = "nvidia.com/gpu.compute.major"
# The ends of the labels that say where a node is or how it is paid for, and nothing about its GPUs.
OPEN_LABELS = ("/zone", "/region", "/os", "/arch", "/capacity-type", "/capacityType", "/gke-spot")
PRODUCT_LABEL = "nvidia.com/gpu.product"
# The taint that the AKS guides put on GPU nodes.
AKS_TOLERATION = Toleration(key="sku", operator="Equal", value="gpu", effect="NoSchedule")
WITHOUT_BFLOAT16 = ("5", "6", "7")
# Resource name suffixes from NVIDIA's GPU Operator: the label for pods per GPU, and a shared GPU.
REPLICAS_SUFFIX, SHARED_SUFFIX = ".replicas", ".shared"


def mig_vram(resource: str | None) -> int | None:
    """A lower bound on the memory of a MIG profile such as nvidia.com/mig-1g.10gb, taken from its name."""
    found = re.match(r"nvidia\.com/mig-(?:\d+c\.)?\d+g\.(\d+)gb", resource or "")
    return int(found[1]) * 10**9 // MIB * MIB if found else None


def partition_vram(profile: str | None) -> int | None:
    return mig_vram(f"nvidia.com/mig-{profile}")


def holds(requirement: NodeRequirement, facts: Mapping[str, str]) -> bool:
    value, values = facts.get(requirement.key), requirement.values or []
    if requirement.operator in ("Exists", "DoesNotExist"):
        return (value is not None) == (requirement.operator == "Exists")
    if requirement.operator in ("In", "NotIn"):
        return (value in values) == (requirement.operator == "In")
    try:
        difference = int(value or "") - int(values[0])
    except (ValueError, IndexError):
        return False
    return difference > 0 if requirement.operator == "Gt" else difference < 0


def _tolerates(toleration: Toleration, taint: Json) -> bool:
    return (
        toleration.effect in (None, "", taint["effect"])
        and toleration.key in (None, "", taint["key"])
        and (toleration.operator == "Exists" or (toleration.value or "") == taint.get("value", ""))
    )


@dataclass(frozen=True)
class Node:
    name: str
    labels: dict[str, str]
    # The taints that keep pods away. A cordoned node and an unreachable node each have one.
    taints: list[Json]
    memory: int
    # The allocatable amount of each extended resource.
    devices: dict[str, int]
    cordoned: bool = False
    # The allocatable CPU, in millicores.
    cpu: int = 0
    # The allocatable ephemeral storage. Images take from the same disk.
    disk: int = 0
    # Set if this is no node yet, but one that an autoscaler can add to that pool.
    pool: str | None = None
    # What the chart's gpuPools add to the tolerations of a GPU pod.
    pool_tolerations: tuple[Toleration, ...] = ()

    @classmethod
    def parse(cls, raw: Json) -> Self:
        allocatable = raw.get("status", {}).get("allocatable", {})
        return cls(
            name=raw["metadata"]["name"],
            labels=raw["metadata"].get("labels", {}),
            taints=[one for one in raw["spec"].get("taints", []) if one["effect"] != "PreferNoSchedule"],
            memory=parse_size(allocatable.get("memory", "0")),
            devices={name: parse_size(amount) for name, amount in allocatable.items() if "/" in name},
            cordoned=raw["spec"].get("unschedulable", False),
            cpu=parse_millicores(allocatable.get("cpu", "0")),
            disk=parse_size(allocatable.get("ephemeral-storage", "0")),
        )

    def uncordoned(self) -> Self:
        return replace(
            self, cordoned=False, taints=[one for one in self.taints if one["key"] != CORDON_TAINT]
        )

    def with_vram(self, size: int) -> Self:
        return replace(self, labels=self.labels | {VRAM_LABEL: str(size // MIB)}) if size else self

    @property
    def hostname(self) -> str:
        return self.labels.get(HOSTNAME, self.name)

    @property
    def vram(self) -> int | None:
        if (mebibytes := self.labels.get(VRAM_LABEL, "")).isdecimal():
            return int(mebibytes) * MIB
        gpu = cloud_gpu(self.labels)
        return partition_vram(self.labels.get(GKE_PARTITION)) or (gpu.mebibytes * MIB if gpu else None)

    @property
    def has_bfloat16(self) -> bool:
        gpu = cloud_gpu(self.labels)
        return self.labels.get(COMPUTE_LABEL) not in WITHOUT_BFLOAT16 and (gpu is None or gpu.has_bfloat16)

    def vram_of(self, resource: str) -> int | None:
        return mig_vram(resource) or self.vram

    def shares(self, resource: str) -> bool:
        """Whether the resource is a share of a GPU, by time-slicing or MPS."""
        replicas = self.labels.get(resource + REPLICAS_SUFFIX, "")
        return (
            resource.endswith(SHARED_SUFFIX)
            or GKE_SHARING in self.labels
            or (replicas.isdecimal() and int(replicas) > 1)
        )

    def has_whole_gpus(self, resource: str) -> bool:
        """Only those can be combined: two shares may be on one GPU, and a process takes one MIG device."""
        is_partitioned = GKE_PARTITION in self.labels or "-MIG-" in self.labels.get(PRODUCT_LABEL, "")
        return not (is_partitioned or self.shares(resource))

    def has_gpus_for(self, needs: Needs, resource: str) -> bool:
        """Whether the node's GPUs suit the pod. Always true for a claim, which the scheduler checks."""
        if needs.has_claim:
            return True
        vram = self.vram_of(resource := needs.gpu_resource or resource)
        large_enough = not (needs.vram and vram) or vram >= parse_size(needs.vram)
        return (
            self.devices.get(resource, 0) >= needs.gpus
            and large_enough
            and (self.has_bfloat16 or not needs.bfloat16)
        )

    def _is_open(self, key: str) -> bool:
        """Whether the autoscaler can give a pool's new node the value that a pod asks for."""
        return bool(self.pool) and key not in self.labels and key.endswith(OPEN_LABELS)

    def _may_hold(self, requirement: NodeRequirement) -> bool:
        return holds(requirement, self.labels) or self._is_open(requirement.key)

    def _matches(self, term: NodeTerm) -> bool:
        return all(map(self._may_hold, term.match_expressions or ())) and all(
            holds(one, {"metadata.name": self.name}) for one in term.match_fields or ()
        )

    def matches(self, terms: Iterable[NodeTerm]) -> bool:
        return any(map(self._matches, terms))

    def untolerated(self, tolerations: Collection[Toleration]) -> list[Json]:
        return [taint for taint in self.taints if not any(_tolerates(one, taint) for one in tolerations)]

    def admits(self, pod: PodSettings, needs: Needs, resource: str) -> bool:
        for_gpus = [*gpu_tolerations(resource, needs), *self.pool_tolerations] if needs.gpus else []
        tolerations = [*(pod.tolerations or ()), *for_gpus]
        selector = (pod.node_selector or {}).items()
        return (
            self.has_gpus_for(needs, resource)
            and self.memory >= parse_size(needs.memory)
            and all(self.labels.get(key) == value or self._is_open(key) for key, value in selector)
            and self.matches(pod.required_nodes)
            and not self.untolerated(tolerations)
        )


def gpu_toleration(resource: str) -> Toleration:
    return Toleration(key=resource, operator="Exists", effect="NoSchedule")


def gpu_tolerations(resource: str, needs: Needs | None) -> list[Toleration]:
    """Tolerates the taints of both the chart's GPU resource and the pod's, as a MIG node may have either."""
    own = needs.gpu_resource if needs else None
    return [*map(gpu_toleration, dict.fromkeys([resource, own or resource])), AKS_TOLERATION]
