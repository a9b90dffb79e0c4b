"""Gives each ModelDeployment that can sleep its own port on the gateway. Its status stores the port."""

from modelyard import ModelDeployment
from modelyard_common.waking import WAKE_PORTS, wake_port
from modelyard_operator.cache.store import Change
from modelyard_operator.observed.kinds import Kind


class WakePorts:
    def __init__(self) -> None:
        self._by_uid: dict[str, int] = {}
        self._taken: set[int] = set()

    def _give(self, uid: str, port: int) -> None:
        self._by_uid[uid] = port
        self._taken.add(port)

    def update(self, change: Change) -> None:
        if change.kind is not Kind.DEPLOYMENT:
            return
        before: ModelDeployment | None = change.before
        now: ModelDeployment | None = change.after
        if before and not (now and now.metadata.uid == before.metadata.uid):
            self._taken.discard(self._by_uid.pop(before.metadata.uid or "", 0))
        stored = now and now.status and now.status.gateway and now.status.gateway.wake_port
        if now and stored and stored not in self._taken and now.metadata.uid not in self._by_uid:
            self._give(now.metadata.uid or "", stored)

    def of(self, uid: str) -> int:
        """Assigns the deployment's port. Call it after the first list, or it may give away a stored port."""
        if uid not in self._by_uid:
            start = WAKE_PORTS.index(preferred := wake_port(uid))
            ports = (WAKE_PORTS[(start + step) % len(WAKE_PORTS)] for step in range(len(WAKE_PORTS)))
            self._give(uid, next((port for port in ports if port not in self._taken), preferred))
        return self._by_uid[uid]
