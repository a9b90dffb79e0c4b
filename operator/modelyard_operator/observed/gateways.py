"""The gateway's pods."""

from dataclasses import dataclass
from typing import Self

from modelyard.resources.schema import Json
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
