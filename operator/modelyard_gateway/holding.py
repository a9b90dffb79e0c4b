"""Holds requests while their model has no ready pod, and tells the operator of them."""

import asyncio
import contextlib
import time
from collections import Counter, defaultdict

import aiohttp

from modelyard.quantities import MIB
from modelyard.waking import Held
from modelyard_gateway import metrics
from modelyard_gateway.catalog import Catalog, Model, Replica
from modelyard_gateway.errors import RefusalError
from modelyard_gateway.settings import Settings
from modelyard_kube.asking import ask

HELD_BYTES = 64 * MIB
RECHECK_SECONDS = 1.0
REPORT_SECONDS = 5.0
PROBE_SECONDS = 0.1
# A request can get here before the watch has told of the `kubectl scale` that came before it.
WATCH_DELAY_SECONDS = 0.25


def _unavailable(model: Model, what: str) -> RefusalError:
    if model.paused:
        fix = f"To resume it: kubectl scale -n {model.namespace} modeldeployment/{model.name} --replicas=1"
        return RefusalError(503, f"The model {model.name} is paused, and no request wakes it. {fix}")
    # A status says more than a caller with no key should learn.
    cause = model.cause.partition(":")[0] + "." if model.wants_key else model.cause
    return RefusalError(503, f"The model {model.name} {what}. {cause}")


class Holding:
    def __init__(self, catalog: Catalog, session: aiohttp.ClientSession, settings: Settings) -> None:
        self._catalog, self._session, self._settings = catalog, session, settings
        self._probes: dict[str, asyncio.Task[None]] = {}
        self._held, self._bytes, self._version = Counter[str](), 0, 0
        self._cold_since: dict[str, float] = {}
        self._news: dict[str, asyncio.Event] = defaultdict(asyncio.Event)
        self._changed = asyncio.Event()
        catalog.listeners.append(self._announce)

    def _announce(self, namespace: str) -> None:
        if news := self._news.pop(namespace, None):
            news.set()

    async def _probe(self, model: Model) -> None:
        """The kubelet would find a pod ready up to two seconds later."""
        while current := self._catalog.model(model.namespace, model.name):
            for replica in self._catalog.replicas(current, ready=False):
                if await ask(self._session, replica.origin / "readyz", 1) is not None:
                    replica.ready = True
                    self._announce(model.namespace)
            await asyncio.sleep(PROBE_SECONDS)

    def _count(self, model: Model, requests: int, size: int) -> None:
        self._held[model.uid] += requests
        self._bytes, self._version = self._bytes + requests * size, self._version + 1
        if not self._held[model.uid]:
            del self._held[model.uid]
            self._cold_since.pop(model.uid, None)
            self._probes.pop(model.uid).cancel()
        elif model.uid not in self._probes:
            self._probes[model.uid] = asyncio.create_task(self._probe(model))
        metrics.HELD.inc(requests)
        self._changed.set()
        self._changed = asyncio.Event()

    async def report(self, known_version: int) -> Held:
        """Waits a while for a change, so that the operator hears of a request at once."""
        if known_version == self._version:
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(self._changed.wait(), REPORT_SECONDS)
        return Held(version=self._version, requests=self._held)

    def _current(self, model: Model) -> Model:
        current = self._catalog.model(model.namespace, model.name)
        if current is None or current.uid != model.uid:
            raise RefusalError(404, f"The model {model.name} has been removed.", "model", "model_not_found")
        return current

    def _usable(self, model: Model) -> list[Replica]:
        now, everyone = time.monotonic(), self._catalog.replicas(model := self._current(model))
        if model.hopeless and not everyone:
            raise _unavailable(model, "cannot answer")
        return [one for one in everyone if one.resting_until <= now]

    async def replicas(self, model: Model, size: int, deadline: float) -> list[Replica]:
        if model.paused:
            await asyncio.sleep(WATCH_DELAY_SECONDS)
        if usable := self._usable(model):
            return usable
        if self._held.total() >= self._settings.max_held or self._bytes + size > HELD_BYTES:
            raise RefusalError(
                429, f"Too many requests wait for {model.name} or other models. Try again shortly."
            )
        self._count(model, 1, size)
        if not self._catalog.replicas(self._current(model)):
            self._cold_since.setdefault(model.uid, time.monotonic())
        try:
            while not (usable := self._usable(model)):
                if (left := deadline - time.monotonic()) <= 0:
                    raise _unavailable(
                        self._current(model), f"had no ready pod for {self._settings.hold_seconds:g} s"
                    )
                with contextlib.suppress(TimeoutError):
                    await asyncio.wait_for(self._news[model.namespace].wait(), min(left, RECHECK_SECONDS))
            if since := self._cold_since.pop(model.uid, None):
                metrics.COLD_START_SECONDS.labels(model.namespace, model.name).observe(
                    time.monotonic() - since
                )
            return usable
        finally:
            self._count(model, -1, size)
