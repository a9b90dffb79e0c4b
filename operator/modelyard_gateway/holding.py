"""Finds the ready pods for a request. If there are none, signals demand and holds the request."""

import asyncio
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress

import aiohttp

from modelyard.quantities import MIB
from modelyard.resources.model_deployment import GatewayAction
from modelyard.resources.reasons import Reason
from modelyard_common.pod_client import get_text
from modelyard_common.tracing import TRACER
from modelyard_gateway import metrics
from modelyard_gateway.catalog import Catalog
from modelyard_gateway.clients import Client
from modelyard_gateway.demand import Demand
from modelyard_gateway.errors import GatewayError
from modelyard_gateway.keys import KnownKeys
from modelyard_gateway.replicas import Replica
from modelyard_gateway.resources import Model
from modelyard_gateway.settings import Settings
from modelyard_gateway.shares import Owner, Shares
from modelyard_gateway.splitting import Destination

HELD_BYTES = 64 * MIB
RECHECK_SECONDS = 1.0
PROBE_SECONDS = 0.1
# A request can arrive before the watch reports the `kubectl scale` that resumed its model.
WATCH_DELAY_SECONDS = 0.25
HOPELESS: tuple[GatewayAction, ...] = ("Refuse", "Paused")


class RequestHolder:
    def __init__(
        self,
        catalog: Catalog,
        session: aiohttp.ClientSession,
        keys: KnownKeys,
        demand: Demand,
        settings: Settings,
    ) -> None:
        self._catalog, self._session, self._keys, self._demand = catalog, session, keys, demand
        self._hold_seconds = settings.hold_seconds
        self._requests, self._bytes = Shares(settings.max_held), Shares(HELD_BYTES)
        # The held requests, the probe task and the start of the cold start, by the model's uid.
        self._held, self._probes = Counter[str](), dict[str, asyncio.Task[None]]()
        self._cold_since: dict[str, float] = {}
        self._namespace_changed: dict[str, asyncio.Event] = defaultdict(asyncio.Event)
        catalog.listeners.append(self._notify)

    def _notify(self, namespace: str) -> None:
        if changed := self._namespace_changed.pop(namespace, None):
            changed.set()

    async def _probe(self, model: Model) -> None:
        """Probes the starting pods directly, since the kubelet would find them ready up to 2 s later."""
        while current := self._catalog.model(model.namespace, model.name):
            for replica in self._catalog.replicas(current, ready=False):
                if await get_text(self._session, replica.origin / "readyz", 1) is not None:
                    replica.ready = True
                    self._notify(model.namespace)
            await asyncio.sleep(PROBE_SECONDS)

    def _count(self, model: Model, owner: Owner, requests: int, size: int) -> None:
        self._held[model.uid] += requests
        self._requests.add(owner, requests)
        self._bytes.add(owner, requests * size)
        metrics.HELD.inc(requests)
        if not self._held[model.uid]:
            del self._held[model.uid]
            self._cold_since.pop(model.uid, None)
            self._probes.pop(model.uid).cancel()
        elif model.uid not in self._probes:
            self._probes[model.uid] = asyncio.create_task(self._probe(model))

    @contextmanager
    def _place(self, model: Model, client: Client, size: int) -> Iterator[None]:
        owner = model.namespace, model.name, self._keys.caller(model, client)
        if not (self._requests.has_capacity(owner, 1) and self._bytes.has_capacity(owner, size)):
            raise GatewayError(429, f"Too many requests wait for {model.name}. Try again shortly.")
        self._count(model, owner, 1, size)
        try:
            yield
        finally:
            self._count(model, owner, -1, size)

    def _current(self, to: Destination) -> Model:
        model = self._catalog.model(to.model.namespace, to.model.name)
        if model is None or model.uid != to.model.uid or to.adapter not in ("", *model.adapters):
            name = f"{to.model.name}:{to.adapter}".rstrip(":")
            raise GatewayError(404, f"The model {name} has been removed.", "model", "model_not_found")
        # The request may have been admitted only because a pod would check its key.
        if (to.model.checks_keys and not model.checks_keys) or (
            model.requires_caller and not to.model.requires_caller
        ):
            raise GatewayError(503, f"Who may call {model.name} has just changed. Try again.")
        return model

    def _lacks_adapter(self, to: Destination) -> bool:
        return to.adapter not in ("", *self._current(to).served_adapters)

    def _action(self, to: Destination) -> GatewayAction:
        model = self._current(to)
        if self._lacks_adapter(to) and model.without_pod != "Paused":
            return "Refuse" if to.adapter in model.failed_adapters else model.without_adapter
        # Ready pods that refuse connections are broken rather than starting, so prefer a fallback.
        return (
            "Fallback" if model.without_pod == "Hold" and self._catalog.replicas(model) else model.without_pod
        )

    def unavailable(self, to: Destination, client: Client, what: str) -> GatewayError:
        model = self._current(to)
        if model.without_pod == "Paused":
            fix = (
                f"To resume it: kubectl scale -n {model.namespace} modeldeployment/{model.name} --replicas=1"
            )
            return GatewayError(503, f"The model {model.name} is paused, and no request wakes it. {fix}")
        lack = f" Its pods do not have the adapter {to.adapter}." if self._lacks_adapter(to) else ""
        if to.adapter in model.failed_adapters:
            return GatewayError(
                503, f"The adapter {model.name}:{to.adapter} has failed.{lack} status.adapters has the cause."
            )
        # The condition's message may reveal too much to an external or unauthenticated client.
        cause = (
            f"{model.reason}."
            if model.secret or model.requires_caller or client.is_external
            else f"{model.reason}: {model.message}"
        )
        return GatewayError(503, f"The model {model.name} {what}.{lack} {cause}")

    def ready_replicas(self, to: Destination) -> list[Replica]:
        now = time.monotonic()
        # A paused model's workload may have pods, for another deployment that shares it.
        has_none = self._lacks_adapter(to) or (model := self._current(to)).without_pod == "Paused"
        replicas = [] if has_none else self._catalog.replicas(model)
        return [one for one in replicas if one.skip_until <= now]

    def is_on_standby(self, to: Destination) -> bool:
        model = self._catalog.model(to.model.namespace, to.model.name)
        return model is not None and model.reason == Reason.STANDBY

    def is_paused(self, to: Destination) -> bool:
        return self._current(to).without_pod == "Paused"

    def may_answer(self, to: Destination) -> bool:
        """Whether the destination can answer now, or may after the request is held."""
        with suppress(GatewayError):
            return bool(self.ready_replicas(to)) or self._action(to) not in HOPELESS
        return False

    def _check_worth_waiting(
        self, to: Destination, client: Client, deadline: float, has_fallback: bool
    ) -> None:
        action = self._action(to)
        if action in HOPELESS or (action == "Fallback" and has_fallback):
            raise self.unavailable(to, client, "cannot answer")
        if time.monotonic() >= deadline:
            raise self.unavailable(to, client, f"had no ready pod for {self._hold_seconds:g} s")

    async def replicas(
        self, to: Destination, client: Client, size: int, deadline: float, *, has_fallback: bool
    ) -> list[Replica]:
        if to.model.without_pod == "Paused" and not has_fallback:
            await asyncio.sleep(WATCH_DELAY_SECONDS)
        if usable := self.ready_replicas(to):
            return usable
        model = self._current(to)
        need = model.uid, await self._keys.is_good(model, client)
        # A request that waits only for an adapter must not make the model scale up.
        needs_pod = not (self._lacks_adapter(to) and self._catalog.replicas(model))
        if needs_pod and self._action(to) not in HOPELESS:
            self._demand.signal(need)
        if usable := self.ready_replicas(to):
            return usable
        self._check_worth_waiting(to, client, deadline, has_fallback)
        with (
            self._place(model, client, size),
            self._demand.waiting(need) if needs_pod else nullcontext(),
            TRACER.span("held"),
        ):
            if not self._catalog.replicas(model):
                self._cold_since.setdefault(model.uid, time.monotonic())
            while not (usable := self.ready_replicas(to)):
                self._check_worth_waiting(to, client, deadline, has_fallback)
                with suppress(TimeoutError):
                    async with asyncio.timeout(min(deadline - time.monotonic(), RECHECK_SECONDS)):
                        await self._namespace_changed[model.namespace].wait()
            if since := self._cold_since.pop(model.uid, None):
                metrics.COLD_START_SECONDS.labels(model.namespace, model.name).observe(
                    time.monotonic() - since
                )
            return usable
