"""The gateway's pods, and their records of usage."""

from dataclasses import dataclass
from typing import Self

from modelyard.resources.schema import Json
from modelyard_common.callers.bills import Record
from modelyard_common.labels import USAGE_OF
from modelyard_common.objects import find_condition, named_ports


@dataclass(frozen=True)
class Gateway:
    uid: str
    release: str
    address: str
    health_port: int | None
    ready: bool

    @classmethod
    def parse(cls, raw: Json) -> Self | None:
        metadata, address = raw["metadata"], raw.get("status", {}).get("podIP")
        ports = named_ports(*raw["spec"]["containers"])
        if not address or raw["status"].get("phase") != "Running":
            return None
        ready = find_condition(raw, "Ready") is not None and "deletionTimestamp" not in metadata
        return cls(
            metadata["uid"],
            metadata["labels"].get("app.kubernetes.io/instance", ""),
            address,
            ports.get("health"),
            ready,
        )


@dataclass(frozen=True)
class UsageRecord:
    uid: str
    version: str
    release: str
    record: Record

    @classmethod
    def parse(cls, raw: Json) -> Self | None:
        if (record := Record.parse(raw)) is None:
            return None
        metadata = raw["metadata"]
        return cls(metadata["uid"], metadata["resourceVersion"], metadata["labels"][USAGE_OF], record)
