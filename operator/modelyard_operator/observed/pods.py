"""Typed views of pods, and of the warning Events that report what no status shows."""

import json
from collections import Counter
from dataclasses import dataclass
from typing import Self

from pydantic import Field

from modelyard.resources.pod import Affinity, NodeAffinity, NodeTerm, PodSettings, RequiredNodes
from modelyard.resources.schema import Json
from modelyard_common import labels
from modelyard_common.launch import Report
from modelyard_common.objects import find_condition, named_ports
from modelyard_operator.observed.children import copied_claims, served_fields, wants_key
from modelyard_operator.observed.identity import Identity, annotation, parsed
from modelyard_operator.observed.kinds import Kind
from modelyard_operator.observed.resources import CLAIMED_GPUS, pod_requests
from modelyard_operator.observed.standby import StandbySpec

PULL_FAILURES = {"ErrImagePull", "ImagePullBackOff", "InvalidImageName", "ErrImageNeverPull"}
START_FAILURES = {"CreateContainerConfigError", "CreateContainerError", "RunContainerError"}
TELLING_EVENTS = {"FailedCreate", "ProvisioningFailed", "FailedAttachVolume", "FailedMount"}
# The name of a pod's resource claim is this prefix followed by its number of GPUs.
GPU_CLAIM_PREFIX = "gpus-"
COPIER_PREFIX = f"{labels.MANAGER}-copy-"


@dataclass(frozen=True)
class Exit:
    code: int
    out_of_memory: bool
    report: Report

    @classmethod
    def parse(cls, state: Json) -> Self:
        report = parsed(Report, state.get("message", "")) or Report()
        return cls(state["exitCode"], state.get("reason") == "OOMKilled", report)


def _current(raw: Json) -> tuple[Json, Json]:
    """The spec and status of Modelyard's first unfinished container. Injected sidecars are ignored."""
    status = raw.get("status", {})
    by_name = {
        one["name"]: one
        for part in ("initContainerStatuses", "containerStatuses")
        for one in status.get(part, [])
    }
    containers = [*raw["spec"].get("initContainers", []), *raw["spec"]["containers"]]
    ours = [
        (one, by_name.get(one["name"], {})) for one in containers if one["name"].startswith(labels.MANAGER)
    ]
    unfinished = (one for one in ours if one[1].get("state", {}).get("terminated", {}).get("exitCode") != 0)
    return next(unfinished, ours[-1] if ours else ({}, {}))


def _claimed_gpus(spec: Json) -> int:
    counts = (one["name"].removeprefix(GPU_CLAIM_PREFIX) for one in spec.get("resourceClaims", []))
    return sum(int(count) for count in counts if count.isdecimal())


class _RequiredNodes(RequiredNodes):
    """A pod has each of its spec's terms once for each way to find its GPU, and so more than a spec may."""

    node_selector_terms: list[NodeTerm]


class _NodeAffinity(NodeAffinity):
    required: _RequiredNodes | None = Field(default=None, alias=NodeAffinity.model_fields["required"].alias)


class _Affinity(Affinity):
    node_affinity: _NodeAffinity | None = None


class _Placement(PodSettings):
    affinity: _Affinity | None = None


def placement_of(spec: Json) -> PodSettings | None:
    rules = {name: spec.get(name) for name in ("nodeSelector", "tolerations", "affinity")}
    return parsed(_Placement, json.dumps(rules))


@dataclass(frozen=True)
class Pod:
    id: Identity
    created: str
    node: str | None
    address: str | None
    # The main container's, with those of a started init container on top.
    limits: dict[str, str]
    requests: Counter[str]
    disk: str
    # The GPUs that the pod gets through Dynamic Resource Allocation.
    claimed_gpus: int
    imports: bool
    # The PVCs whose files it copies to its node, and whether it is still to finish that.
    copies: frozenset[str]
    is_copying: bool
    running: bool
    # Whether a server has passed its startup probe since it last started.
    answers_probes: bool
    ready: bool
    ended: bool
    unschedulable: str | None
    # The pod's scheduling rules. They are kept only while it is unschedulable.
    placement: PodSettings | None
    eviction: str | None
    pull_failure: str | None
    start_failure: str | None
    last_exit: Exit | None
    # Whether the container that ended last had been ready, so that its restart is likely to work.
    was_ready: bool
    # The address and port of a running importer, and of a running server.
    progress_at: tuple[str, int] | None
    serves_at: tuple[str, int] | None
    # The address and port at which a running server with API keys reports on them.
    keys_at: tuple[str, int] | None
    # The same for a running server's metrics port, and for a running file server.
    reports_at: tuple[str, int] | None
    files_at: tuple[str, int] | None
    # The hash of the settings that the kubelet was last made to give it.
    settings: str
    # The most that it may use of each GPU, if it shares them.
    vram: int | None = None
    standby: StandbySpec | None = None

    @classmethod
    def parse(cls, raw: Json) -> Self:
        status, (container, own) = raw.get("status", {}), _current(raw)
        state = own.get("state", {})
        waiting, ended = (
            state.get("waiting", {}),
            state.get("terminated") or own.get("lastState", {}).get("terminated"),
        )
        ports = named_ports(container)
        running, server = "running" in state, raw["spec"]["containers"][0].get("resources", {})
        own_limits = container.get("resources", {}).get("limits", {}) if raw["spec"].get("nodeName") else {}
        unschedulable = (find_condition(raw, "PodScheduled", "False") or {}).get("message")
        unready_since = (find_condition(raw, "Ready", "False") or {}).get("lastTransitionTime") or ""
        # A container that could not be started reports 1970.
        started = ended and ended.get("reason") != "StartError" and ended.get("startedAt")
        addresses = {
            name: (status["podIP"], port) for name, port in ports.items() if running and status.get("podIP")
        }
        return cls(
            id=Identity.parse(Kind.POD, raw),
            created=raw["metadata"]["creationTimestamp"],
            node=raw["spec"].get("nodeName"),
            address=status.get("podIP"),
            claimed_gpus=_claimed_gpus(raw["spec"]),
            limits=server.get("limits", {}) | own_limits,
            requests=pod_requests(raw["spec"]) + Counter({CLAIMED_GPUS: _claimed_gpus(raw["spec"])}),
            disk=server.get("requests", {}).get("ephemeral-storage", "0"),
            imports=labels.PROGRESS_PORT in ports
            or not {labels.WORKLOAD, labels.WORKER_OF} & raw["metadata"].get("labels", {}).keys(),
            copies=copied_claims(raw),
            is_copying=container.get("name", "").startswith(COPIER_PREFIX),
            running=running,
            answers_probes=running and "startupProbe" in container and own.get("started", False),
            ready=find_condition(raw, "Ready") is not None,
            ended=status.get("phase") in ("Succeeded", "Failed"),
            unschedulable=unschedulable,
            placement=placement_of(raw["spec"]) if unschedulable else None,
            eviction=status.get("message") if status.get("phase") == "Failed" else None,
            pull_failure=waiting.get("message", "") if waiting.get("reason") in PULL_FAILURES else None,
            start_failure=waiting.get("message") if waiting.get("reason") in START_FAILURES else None,
            last_exit=Exit.parse(ended) if ended else None,
            was_ready=bool(started and unready_since > started),
            progress_at=addresses.get(labels.PROGRESS_PORT),
            serves_at=addresses.get("http"),
            keys_at=addresses.get(labels.METRICS_PORT_NAME) if wants_key(raw["spec"]) else None,
            reports_at=addresses.get(labels.METRICS_PORT_NAME),
            files_at=addresses.get(labels.FILES_PORT_NAME),
            settings=annotation(raw, labels.SETTINGS),
            vram=served_fields(raw["spec"]).vram_bytes,
            standby=StandbySpec.parse(raw),
        )

    @property
    def holds_gpu(self) -> bool:
        """GPUs are the only extended resource that Modelyard's pods request."""
        return bool(self.claimed_gpus or self.vram) or any("/" in name for name in self.limits)


@dataclass(frozen=True)
class WarningEvent:
    # The uid of the object that the Event is about.
    about: str
    message: str
    time: str

    @classmethod
    def parse(cls, raw: Json) -> Self | None:
        # The kubelet reports "failed to sync" for a healthy pod that it has only just learned of.
        if raw.get("reason") not in TELLING_EVENTS or "failed to sync" in raw.get("message", ""):
            return None
        time = raw.get("lastTimestamp") or raw["metadata"]["creationTimestamp"]
        return cls(raw["involvedObject"].get("uid", ""), raw.get("message", ""), time)
