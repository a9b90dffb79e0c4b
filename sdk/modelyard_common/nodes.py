"""A typed view of a node, and whether a pod could run on it if it were empty."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Self

from modelyard.quantities import MIB, parse_millicores, parse_size
from modelyard.resources.pod import NodeRequirement, NodeTerm, PodSettings, Toleration
from modelyard.resources.schema import Json
from modelyard.resources.settings import Needs

HOSTNAME = "kubernetes.io/hostname"
DEFAULT_GPU_RESOURCE = "nvidia.com/gpu"
CORDON_TAINT = "node.kubernetes.io/unschedulable"
VRAM_LABEL = "nvidia.com/gpu.memory"
COMPUTE_LABEL = "nvidia.com/gpu.compute.major"
WITHOUT_BFLOAT16 = ("5", "6", "7")
# Resource name suffixes from NVIDIA's GPU Operator: the label for pods per GPU, and a shared GPU.
REPLICAS_SUFFIX, SHARED_SUFFIX = ".replicas", ".shared"


def mig_vram(resource: str | None) -> int | None:
    """A lower bound on the memory of a MIG profile such as nvidia.com/mig-1g.10gb, taken from its name."""
    found = re.match(r"nvidia\.com/mig-(?:\d+c\.)?\d+g\.(\d+)gb", resource or "")
    return int(found[1]) * 10**9 // MIB * MIB if found else None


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
        )

    def uncordoned(self) -> Self:
        return replace(
            self, cordoned=False, taints=[one for one in self.taints if one["key"] != CORDON_TAINT]
        )

    @property
    def hostname(self) -> str:
        return self.labels.get(HOSTNAME, self.name)

    @property
    def vram(self) -> int | None:
        mebibytes = self.labels.get(VRAM_LABEL, "")
        return int(mebibytes) * MIB if mebibytes.isdecimal() else None

    @property
    def has_bfloat16(self) -> bool:
        return self.labels.get(COMPUTE_LABEL) not in WITHOUT_BFLOAT16

    def vram_of(self, resource: str) -> int | None:
        return mig_vram(resource) or self.vram

    def shares(self, resource: str) -> bool:
        """Whether the resource is a share of a GPU, by time-slicing or MPS."""
        replicas = self.labels.get(resource + REPLICAS_SUFFIX, "")
        return resource.endswith(SHARED_SUFFIX) or (replicas.isdecimal() and int(replicas) > 1)

    def has_gpus_for(self, needs: Needs, resource: str) -> bool:
        """Whether the node's GPUs suit the pod. Always true for a DeviceClass, which the scheduler checks."""
        if needs.device_class:
            return True
        vram = self.vram_of(resource := needs.gpu_resource or resource)
        large_enough = not (needs.vram and vram) or vram >= parse_size(needs.vram)
        return (
            self.devices.get(resource, 0) >= needs.gpus
            and large_enough
            and (self.has_bfloat16 or not needs.bfloat16)
        )

    def _matches(self, term: NodeTerm) -> bool:
        return all(holds(one, self.labels) for one in term.match_expressions or ()) and all(
            holds(one, {"metadata.name": self.name}) for one in term.match_fields or ()
        )

    def matches(self, terms: Iterable[NodeTerm]) -> bool:
        return any(map(self._matches, terms))

    def admits(self, pod: PodSettings, needs: Needs, resource: str) -> bool:
        tolerations = [*(pod.tolerations or ()), *(gpu_tolerations(resource, needs) if needs.gpus else [])]
        return (
            self.has_gpus_for(needs, resource)
            and self.memory >= parse_size(needs.memory)
            and (pod.node_selector or {}).items() <= self.labels.items()
            and self.matches(pod.required_nodes)
            and all(any(_tolerates(one, taint) for one in tolerations) for taint in self.taints)
        )


def gpu_toleration(resource: str) -> Toleration:
    return Toleration(key=resource, operator="Exists", effect="NoSchedule")


def gpu_tolerations(resource: str, needs: Needs | None) -> list[Toleration]:
    """Tolerates the taints of both the chart's GPU resource and the pod's, as a MIG node may have either."""
    own = needs.gpu_resource if needs else None
    return [gpu_toleration(name) for name in dict.fromkeys([resource, own or resource])]
