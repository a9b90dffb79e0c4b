"""A pod that takes orders from the operator: its requests when awake and on standby, and its last report."""

import json
from collections import Counter
from dataclasses import dataclass
from typing import Self

from modelyard.quantities import MIB
from modelyard.resources.schema import Json
from modelyard_common.launch import STANDBY_VARIABLE, StandbySettings
from modelyard_common.objects import find_condition
from modelyard_common.standby import Order, StandbyReport
from modelyard_operator.observed.identity import parsed
from modelyard_operator.observed.resources import amounts, pod_requests

STANDBY_CPU = 10
# A standby pod's memory request is rounded up to this, with as much again for the requests that it holds.
MEMORY_STEP = 16 * MIB


@dataclass(frozen=True)
class StandbySpec:
    sleeps: bool
    # The server's requests for CPU and memory when it is awake. Empty if they never shrink.
    awake: Counter[str]
    # The same as the spec has them now, and whether the kubelet has made room for the awake ones.
    requested: Counter[str]
    is_allocated: bool
    # A quota counts the earlier requests until the kubelet has lowered them.
    is_shrinking: bool
    # Why the kubelet will never resize it.
    infeasible: str | None
    # The pod's containers as JSON, with only their requests.
    containers: str

    @classmethod
    def parse(cls, raw: Json) -> Self | None:
        spec, server = raw["spec"], raw["spec"]["containers"][0]
        written = {one["name"]: one.get("value", "") for one in server.get("env", [])}
        if not (settings := parsed(StandbySettings, written.get(STANDBY_VARIABLE, ""))):
            return None
        resources = server.get("resources", {})
        awake = amounts(
            {"cpu": settings.cpu, "memory": resources["limits"]["memory"]} if settings.cpu else {}
        )
        statuses = {one["name"]: one for one in raw.get("status", {}).get("containerStatuses", [])}
        own = statuses.get(server["name"], {})
        allocated = amounts(own.get("allocatedResources") or own.get("resources", {}).get("requests", {}))
        actual = amounts(own.get("resources", {}).get("requests", {}))
        requested = Counter({name: amounts(resources.get("requests", {}))[name] for name in awake})
        pending = find_condition(raw, "PodResizePending") or {}
        parts = {
            part: [
                {key: one[key] for key in one.keys() & {"resources", "restartPolicy"}}
                for one in spec.get(part, [])
            ]
            for part in ("initContainers", "containers")
        }
        return cls(
            sleeps=settings.sleeps,
            awake=awake,
            requested=requested,
            is_allocated=not awake - allocated,
            is_shrinking=any(actual[name] > requested[name] for name in awake),
            infeasible=pending.get("message", "") if pending.get("reason") == "Infeasible" else None,
            containers=json.dumps(parts | {"overhead": spec.get("overhead", {})}, sort_keys=True),
        )

    def on_standby(self, report: StandbyReport) -> Counter[str]:
        """The server's requests on standby."""
        memory = (report.memory // MEMORY_STEP + 2) * MEMORY_STEP
        return self.awake & Counter(cpu=STANDBY_CPU, memory=memory)

    def pod_requests(self, server: Counter[str]) -> Counter[str]:
        """What the whole pod requests if its server has these."""
        spec = json.loads(self.containers)
        spec["containers"][0]["resources"]["requests"] |= quantities(server)
        return pod_requests(spec)


def quantities(requests: Counter[str]) -> Json:
    return {name: f"{amount}m" if name == "cpu" else str(amount) for name, amount in requests.items()}


@dataclass(frozen=True)
class PodStandby:
    """A pod's last report, and the order that it has yet to answer."""

    report: StandbyReport
    # When the report came, by the monotonic clock.
    at: float
    order: Order | None = None
    # Whether that order has gone unanswered for long.
    is_unanswered: bool = False

    @property
    def is_awake(self) -> bool:
        """Whether it holds its weights, or may do so at any moment."""
        return self.report.state == "Awake" or self.order is not None

    @property
    def is_falling_asleep(self) -> bool:
        return self.report.is_falling_asleep or (self.order is not None and self.order.action != "Wake")

    @property
    def wants_room(self) -> bool:
        return self.report.waited_seconds is not None and not self.is_awake

    def waited_seconds(self, now: float) -> float:
        return (self.report.waited_seconds or 0) + now - self.at

    def idle_seconds(self, now: float) -> float:
        """0 unless it is idle."""
        return 0 if self.report.idle_seconds is None else self.report.idle_seconds + now - self.at

    def has_had_its_turn(self, now: float) -> bool:
        return self.report.turn_seconds is not None and now - self.at >= self.report.turn_seconds
