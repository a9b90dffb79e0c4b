"""Typed views of the objects that resources own, and of nodes."""

from dataclasses import dataclass
from datetime import datetime
from typing import Self

from pydantic import ValidationError

from modelyard.launch import Report
from modelyard.resources.schema import Json
from modelyard.resources.settings import Config
from modelyard_operator.observed import labels
from modelyard_operator.observed.kinds import Kind

PULL_FAILURES = {"ErrImagePull", "ImagePullBackOff", "InvalidImageName", "ErrImageNeverPull"}


def _condition(raw: Json, type_: str, status: str = "True") -> Json | None:
    conditions = raw.get("status", {}).get("conditions") or []
    return next((one for one in conditions if (one["type"], one["status"]) == (type_, status)), None)


@dataclass(frozen=True)
class Identity:
    kind: Kind
    name: str
    uid: str
    labels: dict[str, str]
    owners: frozenset[str]
    terminating: bool

    @classmethod
    def parse(cls, kind: Kind, raw: Json) -> Self:
        metadata = raw["metadata"]
        return cls(
            kind=kind,
            name=metadata["name"],
            uid=metadata["uid"],
            labels=metadata.get("labels", {}),
            owners=frozenset(owner["uid"] for owner in metadata.get("ownerReferences", [])),
            terminating="deletionTimestamp" in metadata,
        )


@dataclass(frozen=True)
class Job:
    id: Identity
    succeeded: bool
    out_of_retries: bool
    finished_at: datetime | None

    @classmethod
    def parse(cls, raw: Json) -> Self:
        complete, failed = _condition(raw, "Complete"), _condition(raw, "Failed")
        end = complete or failed
        return cls(
            id=Identity.parse(Kind.JOB, raw),
            succeeded=complete is not None,
            out_of_retries=failed is not None and failed.get("reason") != "PodFailurePolicy",
            finished_at=datetime.fromisoformat(end["lastTransitionTime"]) if end else None,
        )


@dataclass(frozen=True)
class Claim:
    id: Identity
    bound: bool
    filled: bool
    size: str
    storage_class: str | None

    @classmethod
    def parse(cls, raw: Json) -> Self:
        metadata = raw["metadata"]
        return cls(
            id=Identity.parse(Kind.CLAIM, raw),
            bound=raw.get("status", {}).get("phase") == "Bound",
            filled=metadata.get("annotations", {}).get(labels.FILLED) == metadata["uid"],
            size=raw["spec"]["resources"]["requests"]["storage"],
            storage_class=raw["spec"].get("storageClassName"),
        )


@dataclass(frozen=True)
class Workload:
    id: Identity
    wanted: int
    pods: int
    ready: int
    claims: frozenset[str]
    config: Config | None
    refusal: str | None

    @classmethod
    def parse(cls, raw: Json) -> Self:
        status, volumes = raw.get("status", {}), raw["spec"]["template"]["spec"].get("volumes", [])
        try:
            config = Config.model_validate_json(raw["metadata"]["annotations"][labels.CONFIG], extra="ignore")
        except (KeyError, ValidationError):
            config = None
        return cls(
            id=Identity.parse(Kind.WORKLOAD, raw),
            wanted=raw["spec"]["replicas"],
            pods=status.get("replicas", 0),
            ready=status.get("readyReplicas", 0),
            claims=frozenset(
                volume["persistentVolumeClaim"]["claimName"]
                for volume in volumes
                if "persistentVolumeClaim" in volume
            ),
            config=config,
            refusal=(_condition(raw, "ReplicaFailure") or {}).get("message"),
        )


@dataclass(frozen=True)
class Service:
    id: Identity

    @classmethod
    def parse(cls, raw: Json) -> Self:
        return cls(Identity.parse(Kind.SERVICE, raw))


@dataclass(frozen=True)
class Exit:
    code: int
    out_of_memory: bool
    report: Report

    @classmethod
    def parse(cls, state: Json) -> Self:
        try:
            report = Report.model_validate_json(state.get("message", "{}"), extra="ignore")
        except ValidationError:
            report = Report()
        return cls(state["exitCode"], state.get("reason") == "OOMKilled", report)


@dataclass(frozen=True)
class Pod:
    id: Identity
    created: str
    ready: bool
    unschedulable: str | None
    pull_failure: str | None
    last_exit: Exit | None

    @classmethod
    def parse(cls, raw: Json) -> Self:
        containers = raw.get("status", {}).get("containerStatuses", [])
        # A mesh may have added containers of its own.
        ours: Json = next((one for one in containers if one["name"] == labels.MANAGER), {})
        waiting = ours.get("state", {}).get("waiting", {})
        ended = ours.get("state", {}).get("terminated") or ours.get("lastState", {}).get("terminated")
        return cls(
            id=Identity.parse(Kind.POD, raw),
            created=raw["metadata"]["creationTimestamp"],
            ready=_condition(raw, "Ready") is not None,
            unschedulable=(_condition(raw, "PodScheduled", "False") or {}).get("message"),
            pull_failure=waiting.get("message", "") if waiting.get("reason") in PULL_FAILURES else None,
            last_exit=Exit.parse(ended) if ended else None,
        )


@dataclass(frozen=True)
class Node:
    hostname: str
    offers: frozenset[str]

    @classmethod
    def parse(cls, raw: Json) -> Self:
        allocatable = raw.get("status", {}).get("allocatable", {})
        return cls(
            hostname=raw["metadata"].get("labels", {}).get("kubernetes.io/hostname", raw["metadata"]["name"]),
            offers=frozenset(resource for resource, amount in allocatable.items() if amount != "0"),
        )
