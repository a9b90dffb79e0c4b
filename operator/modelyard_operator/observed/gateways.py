"""The gateway's pods, and the namespaces that keep their models off it."""

from dataclasses import dataclass
from typing import Self

from modelyard.resources.schema import Json
from modelyard_operator.observed.identity import find_condition

SWITCH = "modelyard.dev/gateway"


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
        ports = {
            one.get("name"): one["containerPort"]
            for part in raw["spec"]["containers"]
            for one in part.get("ports", [])
        }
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


def is_on_gateway(namespace: Json) -> bool:
    return bool(namespace["metadata"].get("labels", {}).get(SWITCH) != "disabled")
