"""Runs the engine on its own thread, with queues to and from asyncio."""

import asyncio
import logging
import queue
import threading
import time
from collections.abc import AsyncIterator, Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import asynccontextmanager, nullcontext
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

import torch

from modelyard.resources.schema import Json
from modelyard_common.launch import ServedAdapter
from modelyard_serving.engines.builtin.core import EngineCore
from modelyard_serving.engines.builtin.load import LoadedModel
from modelyard_serving.engines.builtin.postprocess import StepOutputs
from modelyard_serving.engines.builtin.threads import ThreadCount
from modelyard_serving.engines.interface import EngineOutput, EngineRequest, Listener, RequestHandle
from modelyard_serving.engines.sequence import Sequence
from modelyard_serving.errors import NotReadyError

logger = logging.getLogger(__name__)

STUCK_SECONDS = 600

Result = TypeVar("Result")

# A new sequence, or a change to make between two steps. None only wakes the engine's thread.
Inbox = queue.SimpleQueue[Sequence | Callable[[], None] | None]


def _has_ended(result: EngineOutput | Exception) -> bool:
    return isinstance(result, Exception) or result.finish is not None


@dataclass(frozen=True)
class _Handle:
    sequence: Sequence
    listeners: dict[Sequence, Listener]
    inbox: Inbox

    def cancel(self) -> None:
        if self.listeners.pop(self.sequence, None):
            self.sequence.cancelled = True
            self.inbox.put(None)

    def pause(self) -> None:
        self.sequence.is_unread = True

    def resume(self) -> None:
        self.sequence.is_unread = False
        self.inbox.put(None)

    def has_started(self) -> bool:
        return self.sequence.started_at is not None

    def cached_tokens(self) -> int:
        return self.sequence.cached_tokens


class BuiltinEngine:
    """Implements Engine. `load` runs on the engine's thread, since torch makes a thread pool per thread."""

    def __init__(self, load: Callable[[], LoadedModel]) -> None:
        self._inbox, self._adapter_reader = Inbox(), ThreadPoolExecutor(1, "adapters")
        # Only the engine's thread touches this set.
        self._active: set[Sequence] = set()
        # Only the event loop touches these two.
        self._listeners: dict[Sequence, Listener] = {}
        self._loop: asyncio.AbstractEventLoop
        self._step_began: float | None = None
        self._death: str | None = None
        self._is_paused, self._weights_in_use = False, asyncio.Lock()
        loading: Future[LoadedModel] = Future()
        threading.Thread(target=self._run, args=(load, loading), name="engine", daemon=True).start()
        self._model = loading.result()
        self.max_total_tokens = self._model.max_total_tokens
        self.max_num_seqs = self._model.core.max_num_seqs
        self.vocabulary_size = self._model.vocabulary_size
        self.eos_tokens = self._model.eos_tokens
        self.vision_encoder = self._model.vision_encoder

    def check(self, request: EngineRequest) -> None:
        """This engine supports every request."""

    def can_resume(self, request: EngineRequest) -> bool:
        return True

    def submit(self, request: EngineRequest, listener: Listener) -> RequestHandle:
        if self._death:
            raise NotReadyError(self._death)
        self._loop = asyncio.get_running_loop()
        sequence = Sequence(request)
        self._listeners[sequence] = listener
        self._inbox.put(sequence)
        return _Handle(sequence, self._listeners, self._inbox)

    def check_adapter(self, adapter: ServedAdapter) -> int:
        return self._adapter_reader.submit(self._model.adapters.parameters_of, adapter).result()

    def _between_steps(self, work: Callable[[], Result]) -> Future[Result]:
        if self._death:
            raise NotReadyError(self._death)
        done = Future[Result]()
        done.set_running_or_notify_cancel()

        def run() -> None:
            try:
                done.set_result(work())
            except Exception as error:
                done.set_exception(error)

        self._inbox.put(run)
        return done

    async def load_adapter(self, key: str, adapter: ServedAdapter) -> None:
        async with self._weights_in_use:
            weights = await asyncio.wrap_future(
                self._adapter_reader.submit(self._model.adapters.read, adapter)
            )
        await asyncio.wrap_future(self._between_steps(partial(self._model.adapters.put, key, weights)))

    async def unload_adapter(self, key: str) -> None:
        await asyncio.wrap_future(self._between_steps(partial(self._model.adapters.remove, key)))

    @asynccontextmanager
    async def paused(self) -> AsyncIterator[None]:
        async with (
            self._weights_in_use,
            self.vision_encoder.paused() if self.vision_encoder else nullcontext(),
        ):
            self._is_paused = True
            yield
            self._is_paused = False
            self._inbox.put(None)

    def sleep(self) -> None:
        assert self._model.standby
        self._between_steps(self._model.standby.sleep).result()

    def wake_up(self) -> None:
        assert self._model.standby
        self._between_steps(self._model.standby.wake_up).result()

    def probe(self) -> list[float]:
        assert self._model.standby
        return self._between_steps(partial(self._model.standby.probe, self._active)).result()

    def request_counts(self) -> tuple[int, int]:
        running = self._model.core.running
        return running, max(0, len(self._listeners) - running)

    def kv_cache_usage(self) -> float:
        cache = self._model.core.describe().get("cache")
        return cache["used_tokens"] / cache["tokens"] if cache else self._model.core.running

    def describe(self) -> Json:
        return {**self._model.description, **self._model.core.describe()}

    def problem(self) -> str | None:
        began = self._step_began
        stuck = began is not None and time.monotonic() - began > STUCK_SECONDS
        return self._death or (f"The engine has been in one step for {STUCK_SECONDS} s." if stuck else None)

    def _deliver(self, results: StepOutputs) -> None:
        for sequence, result in results:
            if listener := self._listeners.get(sequence):
                if _has_ended(result):
                    del self._listeners[sequence]
                listener(result)

    def _fail_all(self, error: Exception) -> None:
        self._deliver([(sequence, error) for sequence in self._listeners])

    def _run(self, load: Callable[[], LoadedModel], loading: Future[LoadedModel]) -> None:
        try:
            model = load()
        except Exception as error:
            loading.set_exception(error)
            return
        loading.set_result(model)
        try:
            with torch.inference_mode():
                self._step_forever(model.core)
        except Exception as error:
            logger.exception("The engine died")
            self._death = f"The engine died of {type(error).__name__}."
            self._loop.call_soon_threadsafe(self._fail_all, NotReadyError(self._death))

    def _step_forever(self, core: EngineCore) -> None:
        threads = ThreadCount()
        while True:
            self._read_inbox(core, waits=True)
            if self._has_work() and not self._is_paused:
                threads.adjust()
                self._step(core)

    def _has_work(self) -> bool:
        return any(one.cancelled or not (one.is_unread or self._is_paused) for one in self._active)

    def _read_inbox(self, core: EngineCore, *, waits: bool) -> None:
        while not self._inbox.empty() or (waits and not self._has_work()):
            if isinstance(arrival := self._inbox.get(), Sequence):
                self._active.add(arrival)
                core.add(arrival)
            elif arrival:
                arrival()
        self._remove(core, [sequence for sequence in self._active if sequence.cancelled])

    def _remove(self, core: EngineCore, ended: list[Sequence]) -> None:
        for sequence in ended:
            self._active.remove(sequence)
            core.remove(sequence)

    def _step(self, core: EngineCore) -> None:
        self._step_began = time.monotonic()
        if flex := [sequence for sequence in self._active if sequence.is_flex]:
            others_have_work = any(not (one.is_flex or one.is_unread) for one in self._active)
            for sequence in flex:
                sequence.yields = others_have_work
        results = core.step()
        self._step_began = None
        for _, result in results:
            # After a fault of the device itself, every later call fails too. Another pod can go on.
            if isinstance(result, torch.AcceleratorError):
                raise result
        self._remove(core, [sequence for sequence, result in results if _has_ended(result)])
        if results:
            self._loop.call_soon_threadsafe(self._deliver, results)
