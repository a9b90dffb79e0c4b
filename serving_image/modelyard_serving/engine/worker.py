"""The engine's thread, and its mail to and from the event loop."""

import asyncio
import logging
import queue
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass
from typing import Protocol

import torch

from modelyard.resources.schema import Json
from modelyard_serving.engine.sequence import Sequence
from modelyard_serving.errors import NotReadyError
from modelyard_serving.text.generation import Cancel, Generation, Listener, Sight, Step

logger = logging.getLogger(__name__)

STUCK_SECONDS = 600

Results = list[tuple[Sequence, Step | Exception]]


class Stepper(Protocol):
    """A way to run a model. The worker removes a sequence once it has finished, failed or been cancelled."""

    @property
    def most_running(self) -> int: ...

    @property
    def running(self) -> int: ...

    def add(self, sequence: Sequence) -> None: ...

    def remove(self, sequence: Sequence) -> None: ...

    def step(self) -> Results: ...

    def describe(self) -> Json: ...


@dataclass(frozen=True)
class LoadedModel:
    stepper: Stepper
    max_total_tokens: int
    vocabulary_size: int
    end_tokens: frozenset[int]
    description: Json
    sight: Sight | None


def _has_ended(result: Step | Exception) -> bool:
    return isinstance(result, Exception) or result.finish is not None


class Worker:
    """An Engine. `load` runs on its thread too, since each thread that calls torch gets its own pool."""

    def __init__(self, load: Callable[[], LoadedModel]) -> None:
        self._inbox: queue.SimpleQueue[Sequence] = queue.SimpleQueue()
        # These two belong to the event loop.
        self._listeners: dict[Sequence, Listener] = {}
        self._loop: asyncio.AbstractEventLoop
        self._step_began: float | None = None
        self._death: str | None = None
        loading: Future[LoadedModel] = Future()
        threading.Thread(target=self._run, args=(load, loading), name="engine", daemon=True).start()
        self._model = loading.result()
        self.max_total_tokens = self._model.max_total_tokens
        self.most_running = self._model.stepper.most_running
        self.vocabulary_size = self._model.vocabulary_size
        self.end_tokens = self._model.end_tokens
        self.sight = self._model.sight

    def check(self, generation: Generation) -> None:
        """This engine lacks nothing."""

    def submit(self, generation: Generation, listener: Listener) -> Cancel:
        if self._death:
            raise NotReadyError(self._death)
        self._loop = asyncio.get_running_loop()
        sequence = Sequence(generation)
        self._listeners[sequence] = listener
        self._inbox.put(sequence)

        def cancel() -> None:
            sequence.cancelled = True
            self._listeners.pop(sequence, None)

        return cancel

    def load(self) -> tuple[int, int]:
        running = self._model.stepper.running
        return running, max(0, len(self._listeners) - running)

    def describe(self) -> Json:
        return {**self._model.description, **self._model.stepper.describe()}

    def problem(self) -> str | None:
        began = self._step_began
        stuck = began is not None and time.monotonic() - began > STUCK_SECONDS
        return self._death or (f"The engine has been in one step for {STUCK_SECONDS} s." if stuck else None)

    def _deliver(self, results: Results) -> None:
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
                self._step_for_ever(model.stepper)
        except Exception as error:
            logger.exception("The engine died")
            self._death = f"The engine died of {type(error).__name__}."
            self._loop.call_soon_threadsafe(self._fail_all, NotReadyError(self._death))

    def _step_for_ever(self, stepper: Stepper) -> None:
        active: set[Sequence] = set()
        while True:
            while not (active and self._inbox.empty()):
                active.add(arrival := self._inbox.get())
                stepper.add(arrival)
            ended = [sequence for sequence in active if sequence.cancelled]
            results: Results = []
            if not ended:
                self._step_began = time.monotonic()
                results = stepper.step()
                self._step_began = None
                ended = [sequence for sequence, result in results if _has_ended(result)]
            for sequence in ended:
                active.remove(sequence)
                stepper.remove(sequence)
            if results:
                self._loop.call_soon_threadsafe(self._deliver, results)
            for _, result in results:
                # After a fault of the device itself, every later call fails too. Only a restart helps.
                if isinstance(result, torch.AcceleratorError):
                    raise result
