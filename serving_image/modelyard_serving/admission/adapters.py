"""A pod's LoRA adapters: which one answers to each name, and which ones are in memory."""

import asyncio
import itertools
import math
import time
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Generic, Protocol, TypeVar

from modelyard.errors import ModelError
from modelyard.resources.reasons import Reason
from modelyard_common.launch import ServedAdapter
from modelyard_serving.admission.callers import request_usage
from modelyard_serving.admission.identity import identity
from modelyard_serving.errors import NotReadyError
from modelyard_serving.store.fingerprint import adapter_fingerprint

# How long a request waits for an adapter that is on its way to this pod.
WAIT_SECONDS = 30
# While no loaded adapter is idle, one more of them stops taking requests after each such time.
DRAIN_SECONDS = 2

Details = TypeVar("Details")


class AdapterEngine(Protocol):
    def check_adapter(self, adapter: ServedAdapter) -> int: ...

    async def load_adapter(self, key: str, adapter: ServedAdapter) -> None: ...

    async def unload_adapter(self, key: str) -> None: ...


@dataclass(eq=False)
class Adapter(Generic[Details]):
    files: ServedAdapter
    # Its name in the engine and in the prefix cache, which no earlier or later adapter has.
    key: str
    fingerprint: str
    parameters: int
    # What the task has read from its files.
    details: Details
    # False also while it is drained, so that its new requests wait for their turn.
    is_loaded: bool = False
    requests: int = 0
    used_at: float = 0
    is_idle: asyncio.Event = field(default_factory=asyncio.Event)

    @property
    def name(self) -> str:
        return self.files.name

    def take(self) -> None:
        self.requests += 1
        self.is_idle.clear()

    def release(self) -> None:
        self.requests, self.used_at = self.requests - 1, time.monotonic()
        if not self.requests:
            self.is_idle.set()

    async def idle(self) -> None:
        while self.requests:
            await self.is_idle.wait()


_on_trial: ContextVar[Adapter[Any] | None] = ContextVar("adapter", default=None)


@contextmanager
def on_trial(adapter: Adapter[Any] | None) -> Iterator[None]:
    """The requests made in this block reach the adapter by its name, whatever other requests reach."""
    token = _on_trial.set(adapter)
    try:
        yield
    finally:
        _on_trial.reset(token)


class Adapters(Generic[Details]):
    """Only `read` may be called off the event loop."""

    def __init__(
        self, engine: AdapterEngine, read_details: Callable[[ServedAdapter], Details], parameters: int | None
    ) -> None:
        self._engine, self._read_details, self._most_parameters = engine, read_details, parameters or math.inf
        self.served: Mapping[str, Adapter[Details]] = {}
        self._coming: Collection[str] = ()
        self._changed, self._numbers = asyncio.Event(), itertools.count()
        self._loaded: set[Adapter[Details]] = set()
        # Adapters are loaded in the order of their requests, so that none starves.
        self._turn = asyncio.Lock()

    def read(self, files: ServedAdapter) -> Adapter[Details]:
        """Raises ModelError unless the adapter fits. It is loaded with its first request."""
        if (parameters := self._engine.check_adapter(files)) > self._most_parameters:
            raise ModelError(
                Reason.UNSUPPORTED_CONFIG,
                f"The adapter {files.name} has {parameters:,} parameters, and the pod has memory for "
                f"{self._most_parameters:,}. Raise config.maxLoraRank.",
            )
        key, fingerprint = f"{files.name}#{next(self._numbers)}", adapter_fingerprint(Path(files.folder))
        return Adapter(files, key, fingerprint, parameters, self._read_details(files))

    def serve(self, served: Mapping[str, Adapter[Details]], coming: Collection[str] = ()) -> None:
        """Sets what new requests get. Those for a name in `coming` wait until it is served."""
        self.served, self._coming = served, coming
        self._changed.set()
        self._changed = asyncio.Event()

    def knows(self, name: str | None) -> bool:
        trial = _on_trial.get()
        return name in self.served or name in self._coming or bool(trial and trial.name == name)

    async def _named(self, name: str) -> Adapter[Details]:
        if (trial := _on_trial.get()) and trial.name == name:
            return trial
        with suppress(TimeoutError):
            async with asyncio.timeout(WAIT_SECONDS):
                while name not in self.served and name in self._coming:
                    await self._changed.wait()
        if name not in self.served:
            raise NotReadyError(f"This pod does not have the adapter {name[:80]}.")
        return self.served[name]

    async def use(self, name: str) -> Adapter[Details]:
        """The adapter, which stays in memory until the current request ends."""
        adapter, usage = await self._named(name), request_usage()
        usage.adapter = name
        identity().name_adapter(name, adapter.fingerprint)
        await self.take(adapter)
        usage.at_end(adapter.release)
        return adapter

    async def take(self, adapter: Adapter[Details]) -> None:
        """Keeps the adapter in memory until its `release`."""
        if adapter.is_loaded:
            return adapter.take()

        def release(done: asyncio.Future[None]) -> None:
            if not (done.cancelled() or done.exception()):
                adapter.release()

        # A request that is cancelled must not leave the engine half way through a change.
        loading = asyncio.ensure_future(self._load(adapter))
        try:
            return await asyncio.shield(loading)
        except asyncio.CancelledError:
            loading.add_done_callback(release)
            raise

    async def _load(self, adapter: Adapter[Details]) -> None:
        async with self._turn:
            if not adapter.is_loaded:
                await self._make_room(adapter.parameters)
                await self._engine.load_adapter(adapter.key, adapter.files)
                adapter.is_loaded = True
                self._loaded.add(adapter)
            adapter.take()

    async def _make_room(self, parameters: int) -> None:
        drain_at = time.monotonic() + DRAIN_SECONDS
        try:
            while parameters + sum(one.parameters for one in self._loaded) > self._most_parameters:
                by_use = sorted(self._loaded, key=lambda one: one.used_at)
                if idle := next((one for one in by_use if not one.requests), None):
                    await self._unload(idle)
                    continue
                if time.monotonic() >= drain_at:
                    drain_at = time.monotonic() + DRAIN_SECONDS
                    next((one for one in by_use if one.is_loaded), by_use[0]).is_loaded = False
                waits = [asyncio.create_task(one.idle()) for one in by_use]
                await asyncio.wait(waits, timeout=DRAIN_SECONDS, return_when=asyncio.FIRST_COMPLETED)
                for wait in waits:
                    wait.cancel()
        finally:
            for one in self._loaded:
                one.is_loaded = True

    async def _unload(self, adapter: Adapter[Details]) -> None:
        adapter.is_loaded = False
        self._loaded.remove(adapter)
        await self._engine.unload_adapter(adapter.key)

    async def unload_idle(self) -> None:
        # A load that holds the turn may wait for a long request, and the pause must not.
        if not self._turn.locked():
            async with self._turn:
                while idle := next((one for one in self._loaded if not one.requests), None):
                    await self._unload(idle)

    async def retire(self, adapter: Adapter[Details]) -> None:
        """Unloads an adapter that is no longer served, once its requests have ended."""
        while True:
            await adapter.idle()
            async with self._turn:
                if not adapter.requests:
                    return await self._unload(adapter) if adapter.is_loaded else None
