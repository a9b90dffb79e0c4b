"""Holds requests while their model has no ready pod, and tells the operator of them."""

import asyncio
import contextlib
import time
from collections import Counter, defaultdict

import aiohttp

from modelyard._internal.tracing import TRACER
from modelyard._internal.waking import Held
from modelyard.quantities import MIB
from modelyard_gateway import metrics
from modelyard_gateway.catalog import Catalog, Model, Replica
from modelyard_gateway.errors import GatewayError
from modelyard_gateway.settings import Settings
from modelyard_kube.pod_client import get_text

HELD_BYTES = 64 * MIB
RECHECK_SECONDS = 1.0
REPORT_SECONDS = 5.0
PROBE_SECONDS = 0.1
# A request can get here before the watch has told of the `kubectl scale` that came before it.
WATCH_DELAY_SECONDS = 0.25


def _unavailable(model: Model, what: str) -> GatewayError:
    if model.paused:
        fix = f"To resume it: kubectl scale -n {model.namespace} modeldeployment/{model.name} --replicas=1"
        return GatewayError(503, f"The model {model.name} is paused, and no request wakes it. {fix}")
    # A status says more than a caller with no key should learn.
    cause = f"{model.reason}." if model.requires_key else f"{model.reason}: {model.message}"
    return GatewayError(503, f"The model {model.name} {what}. {cause}")


class RequestHolder:
    def __init__(self, catalog: Catalog, session: aiohttp.ClientSession, settings: Settings) -> None:
        self._catalog, self._session, self._settings = catalog, session, settings
        self._probes: dict[str, asyncio.Task[None]] = {}
        self._held, self._bytes, self._version = Counter[str](), 0, 0
        self._cold_since: dict[str, float] = {}
        self._namespace_changed: dict[str, asyncio.Event] = defaultdict(asyncio.Event)
        self._changed = asyncio.Event()
        catalog.listeners.append(self._notify)

    def _notify(self, namespace: str) -> None:
        if changed := self._namespace_changed.pop(namespace, None):
            changed.set()

    async def _probe(self, model: Model) -> None:
        """Probes the starting pods itself, since the kubelet would find them ready up to 2 s later."""
        while current := self._catalog.model(model.namespace, model.name):
            for replica in self._catalog.replicas(current, ready=False):
                if await get_text(self._session, replica.origin / "readyz", 1) is not None:
                    replica.ready = True
                    self._notify(model.namespace)
            await asyncio.sleep(PROBE_SECONDS)

    def _count(self, model: Model, requests: int, size: int) -> None:
        self._held[model.uid] += requests
        self._bytes += requests * size
        if not self._held[model.uid]:
            del self._held[model.uid]
            self._cold_since.pop(model.uid, None)
            self._probes.pop(model.uid).cancel()
        elif model.uid not in self._probes:
            self._probes[model.uid] = asyncio.create_task(self._probe(model))
        metrics.HELD.inc(requests)
        self.announce()

    def announce(self) -> None:
        """Ends the operator's long poll."""
        self._version += 1
        self._changed.set()
        self._changed = asyncio.Event()

    async def report(self, known_version: int) -> Held:
        """Answers the operator's long poll as soon as the held requests change."""
        if known_version == self._version:
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(REPORT_SECONDS):
                    await self._changed.wait()
        return Held(version=self._version, requests=self._held)

    def _current(self, model: Model) -> Model:
        current = self._catalog.model(model.namespace, model.name)
        if current is None or current.uid != model.uid:
            raise GatewayError(404, f"The model {model.name} has been removed.", "model", "model_not_found")
        return current

    def _usable(self, model: Model, *, has_fallback: bool = False) -> list[Replica]:
        now, everyone = time.monotonic(), self._catalog.replicas(model := self._current(model))
        if (model.fails_fast or (has_fallback and model.is_pending)) and not everyone:
            raise _unavailable(model, "cannot answer")
        return [one for one in everyone if one.skip_until <= now]

    def ready_replicas(self, model: Model) -> list[Replica]:
        """For a request that must neither wait nor wake the model."""
        if not (usable := self._usable(model)):
            raise _unavailable(model, "has no ready pod")
        return usable

    async def replicas(
        self, model: Model, size: int, deadline: float, *, has_fallback: bool = False
    ) -> list[Replica]:
        if model.paused and not has_fallback:
            await asyncio.sleep(WATCH_DELAY_SECONDS)
        if usable := self._usable(model):
            return usable
        if self._held.total() >= self._settings.max_held or self._bytes + size > HELD_BYTES:
            raise GatewayError(
                429, f"Too many requests wait for {model.name} or other models. Try again shortly."
            )
        self._count(model, 1, size)
        if not self._catalog.replicas(self._current(model)):
            self._cold_since.setdefault(model.uid, time.monotonic())
        try:
            with TRACER.span("held"):
                while not (usable := self._usable(model, has_fallback=has_fallback)):
                    if (left := deadline - time.monotonic()) <= 0:
                        raise _unavailable(
                            self._current(model), f"had no ready pod for {self._settings.hold_seconds:g} s"
                        )
                    with contextlib.suppress(TimeoutError):
                        async with asyncio.timeout(min(left, RECHECK_SECONDS)):
                            await self._namespace_changed[model.namespace].wait()
            if since := self._cold_since.pop(model.uid, None):
                metrics.COLD_START_SECONDS.labels(model.namespace, model.name).observe(
                    time.monotonic() - since
                )
            return usable
        finally:
            self._count(model, -1, size)
