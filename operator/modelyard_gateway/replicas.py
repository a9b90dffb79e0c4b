"""A model's pod, as the gateway sees it."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from functools import cached_property

from yarl import URL

from modelyard.resources.schema import Json
from modelyard_common.labels import COPYING_SUFFIX, WORKLOAD
from modelyard_common.objects import find_condition, named_ports
from modelyard_common.pod_client import pod_url
from modelyard_gateway.meters import Meter

# How long to keep reading from a lost pod, since its last bytes may still be in transit.
LAST_BYTES_SECONDS = 1


def origin_of(pod: Json) -> URL | None:
    """The pod's base URL. None unless it is a running pod of one of Modelyard's workloads."""
    metadata, spec, status = pod["metadata"], pod["spec"], pod.get("status", {})
    owners = [one["name"] for one in metadata.get("ownerReferences", []) if one["kind"] == "ReplicaSet"]
    deployments = {owner.rpartition("-")[0].removesuffix(COPYING_SUFFIX) for owner in owners}
    is_ours = metadata["labels"].get(WORKLOAD) in deployments
    port = named_ports(*spec["containers"]).get("http")
    # A hostNetwork pod is ignored, since labelling one would route requests to the node itself.
    if (
        status.get("phase") != "Running"
        or not (is_ours and port and status.get("podIP"))
        or spec.get("hostNetwork")
    ):
        return None
    return pod_url(status["podIP"], port)


@dataclass(eq=False)
class Replica:
    origin: URL
    workload: str
    # True once the pod has passed the kubelet's readiness probe or the gateway's own.
    ready: bool = False
    # A terminating pod finishes its requests, and gets no new ones.
    terminating: bool = False
    in_flight: int = 0
    # A pod that refuses a connection is skipped until this time, by the monotonic clock.
    skip_until: float = 0
    _is_reported_ready: bool = False
    _is_gone: bool = False
    # The timeout of each read that waits for the pod, and whether that response has begun.
    _waits: dict[asyncio.Timeout, bool] = field(default_factory=dict)

    @cached_property
    def meter(self) -> Meter:
        return Meter(self.origin)

    def observe(self, pod: Json) -> None:
        was_ready, self.terminating = self._is_reported_ready, "deletionTimestamp" in pod["metadata"]
        self.ready = self._is_reported_ready = bool(find_condition(pod, "Ready"))
        # Losing Ready but not ContainersReady is, for minutes, the only sign that a pod's node has vanished.
        # A busy pod that fails its probe loses both conditions, and keeps its requests.
        if was_ready and not self.ready and find_condition(pod, "ContainersReady"):
            self._end_waits(also_begun=False)

    def mark_gone(self) -> None:
        self._is_gone = True
        self._end_waits(also_begun=True)

    def _end_waits(self, *, also_begun: bool) -> None:
        for wait, has_begun in self._waits.items():
            if wait.when() is None and (also_begun or not has_begun):
                wait.reschedule(asyncio.get_running_loop().time() + LAST_BYTES_SECONDS)

    @asynccontextmanager
    async def unless_lost(self, *, has_begun: bool) -> AsyncIterator[None]:
        """Raises TimeoutError if the pod is lost while the block waits for it."""
        async with asyncio.timeout(LAST_BYTES_SECONDS if self._is_gone else None) as wait:
            self._waits[wait] = has_begun
            try:
                yield
            finally:
                del self._waits[wait]
