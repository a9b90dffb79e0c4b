"""Dynamic batching for the models that use no engine. Batches run on a thread of their own."""

import asyncio
import logging
import math
import threading
import time
import traceback
from collections import deque
from collections.abc import AsyncIterator, Callable, Hashable, Sequence
from concurrent.futures import CancelledError
from contextlib import asynccontextmanager
from dataclasses import dataclass, field, replace
from typing import Any, Generic, TypeVar

from modelyard_serving.admission.admit import Cost, admitted
from modelyard_serving.admission.callers import request_usage
from modelyard_serving.admission.capacity import Capacity
from modelyard_serving.admission.turns import Turns
from modelyard_serving.errors import RequestError, TooLargeError

logger = logging.getLogger(__name__)

STUCK_SECONDS = 3600
BATCH_WAIT_SECONDS = 0.02
OUT_OF_MEMORY_WORDS = ("out of memory", "can't allocate memory", "bad_alloc", "could not create a primitive")

Item = TypeVar("Item")
Result = TypeVar("Result")
# Raises once nobody waits for the batch any more. Call it wherever the work can stop.
CancelCheck = Callable[[], None]


@dataclass(frozen=True)
class BatchItem(Generic[Item]):
    """One input of a request. Items of the same kind and of a similar size can share a batch."""

    item: Item
    size: int = 1
    kind: Hashable = None


@dataclass(eq=False)
class _Request:
    # The items that have not started, largest first, each with its index in the results.
    batch_items: deque[tuple[int, BatchItem[Any]]]
    done: asyncio.Future[None]
    caller: str
    priority: int
    results: dict[int, Any] = field(default_factory=dict)
    count: int = 0
    is_over: bool = False
    started_at: float | None = None


_Batch = list[tuple[_Request, int, BatchItem[Any]]]


class _OutgrownError(Exception):
    """A batch that interrupted another has grown to twice that batch's size, and must be requeued."""

    def __init__(self, growth: int) -> None:
        self.growth = growth


def _translate_errors(error: Exception) -> Exception:
    # The traceback's frames hold the tensors that filled the memory.
    traceback.clear_frames(error.__traceback__)
    if isinstance(error, RequestError):
        return error
    if isinstance(error, MemoryError) or any(words in str(error) for words in OUT_OF_MEMORY_WORDS):
        logger.warning("A request ran out of memory: %s", error)
        message = "This request ran out of memory. Ask for less, or raise the deployment's requirements."
        return TooLargeError(message, code="out_of_memory")
    return error


class BatchQueue(Generic[Item, Result]):
    """Batches items round-robin over callers. `batch_size` caps the item count times the largest size."""

    def __init__(
        self,
        compute: Callable[[list[Item], CancelCheck], Sequence[Result]],
        most_waiting: int,
        batch_size: int = 0,
    ) -> None:
        self._compute, self.most_waiting, self._batch_size = compute, most_waiting, batch_size
        self._waiting: deque[_Request] = deque()
        self._changed = threading.Condition()
        self._running = self._last_running = 0
        self._places, self._turns = Capacity(most_waiting + 1), Turns[_Request]()
        # The running batch, followed by the smaller batch that has interrupted it, if any.
        self._computing: list[_Batch] = []
        self._interrupted_size = 0
        self._progressed: float | None = None
        self._death: str | None = None
        self._is_paused = self._is_in_step = False
        threading.Thread(target=self._work_forever, name="model", daemon=True).start()

    def load(self) -> tuple[int, int]:
        return self._running, max(0, self._places.used - self._running)

    def problem(self) -> str | None:
        since = self._progressed
        is_stuck = since is not None and time.monotonic() - since > STUCK_SECONDS
        return self._death or (f"The model has made no progress for {STUCK_SECONDS} s." if is_stuck else None)

    def check_capacity(self) -> None:
        """Raises if the queue is full, so that a request that `run` would refuse is not prepared first."""
        self._places.check(request_usage().holder, 1)

    async def run(self, batch_items: Sequence[BatchItem[Item]], tokens: int = 0) -> list[Result]:
        """Computes the items and counts their `tokens`. If cancelled, only started items count."""
        if not batch_items:
            return []
        usage, done = request_usage(), asyncio.get_running_loop().create_future()
        ordered = deque(sorted(enumerate(batch_items), key=lambda pair: -pair[1].size))
        request = _Request(ordered, done, usage.caller.name, usage.priority, count=len(batch_items))
        with admitted(usage, Cost(self._places, tokens=tokens)):
            usage.note_queued()
            with self._changed:
                self._waiting.append(request)
                self._changed.notify_all()
            try:
                await done
            finally:
                self._withdraw(request)
                unstarted = sum(batch_items[place].size for place, _ in request.batch_items)
                whole = max(1, sum(one.size for one in batch_items))
                usage.note_started(request.started_at)
                usage.count(prompt=tokens - tokens * unstarted // whole)
        return [request.results[place] for place in range(len(batch_items))]

    def _set_paused(self, is_paused: bool) -> None:
        with self._changed:
            self._is_paused = is_paused
            self._changed.notify_all()
            self._changed.wait_for(lambda: not (self._is_paused and self._is_in_step))

    @asynccontextmanager
    async def paused(self) -> AsyncIterator[None]:
        """Stops the model's thread before its next batch, or at the running batch's next checkpoint."""
        await asyncio.to_thread(self._set_paused, True)
        yield
        self._set_paused(False)

    def _end_step(self) -> None:
        with self._changed:
            self._is_in_step, self._progressed = False, None
            self._changed.notify_all()

    def _begin_step(self) -> None:
        with self._changed:
            self._end_step()
            self._changed.wait_for(lambda: not self._is_paused)
            self._is_in_step, self._progressed = True, time.monotonic()

    def _withdraw(self, request: _Request) -> None:
        with self._changed:
            request.is_over = True
            if request.batch_items:
                self._waiting.remove(request)

    def _wait_for_requests(self) -> None:
        """Waits briefly for as many requests as the last batch had, so that the first does not run alone."""
        while not self._waiting:
            self._changed.wait_for(lambda: self._waiting)
            self._changed.wait_for(lambda: len(self._waiting) >= self._last_running, BATCH_WAIT_SECONDS)

    def _give_turn(self, eligible: list[_Request]) -> None:
        """Moves the next request of the caller that has waited longest to the front of the queue."""
        request = self._turns.heads(eligible)[0]
        self._waiting.remove(request)
        self._waiting.appendleft(request)
        self._turns.take(request)

    def _next_batch(self, smaller_than: float = math.inf) -> _Batch:
        """Builds a batch from the request whose turn it is, and adds items that need little padding."""
        with self._changed:
            if not (eligible := [one for one in self._waiting if one.batch_items[0][1].size < smaller_than]):
                return []
            self._give_turn(eligible)
            first = self._waiting[0].batch_items[0][1]
            batch: _Batch = []
            largest = first.size
            # A lower priority would make this batch slower for the request whose turn it is.
            for request in (one for one in self._waiting if one.priority >= self._waiting[0].priority):
                while request.batch_items:
                    batch_item = request.batch_items[0][1]
                    is_similar = (
                        batch_item.kind == first.kind
                        and abs(batch_item.size - first.size) <= 12 + first.size / 4
                    )
                    if batch and not (
                        is_similar and max(largest, batch_item.size) * (len(batch) + 1) <= self._batch_size
                    ):
                        break
                    batch.append((request, *request.batch_items.popleft()))
                    largest = max(largest, batch_item.size)
                    request.started_at = request.started_at or time.monotonic()
            self._waiting.rotate(-1)
            self._waiting = deque(request for request in self._waiting if request.batch_items)
            return batch

    def yielding_to_smaller(self) -> Callable[[int], None]:
        """Lets small items interrupt a long batch, so that they do not wait for it to finish.

        A reentrant `compute` calls the returned function between its steps, with how much its items have
        grown. The function runs waiting items of under half the batch's size, for up to half of the time.
        Those cannot be interrupted in turn, so at most two batches take memory. If they grow to twice the
        size of the interrupted batch, they are requeued and start again later.
        """
        began, given = time.monotonic(), 0.0
        size = max(item.size for _, _, item in self._computing[-1])

        def stop_if_outgrown(growth: int) -> None:
            if size + growth > 2 * self._interrupted_size:
                raise _OutgrownError(growth)

        def run_smaller(growth: int) -> None:
            nonlocal given
            self._interrupted_size = size + growth
            while 2 * given < (now := time.monotonic()) - began:
                if not (batch := self._next_batch((size + growth) / 2)):
                    return
                self._run_batch(batch)
                given += time.monotonic() - now

        return run_smaller if len(self._computing) == 1 else stop_if_outgrown

    def _requeue(self, batch: _Batch, growth: int) -> None:
        with self._changed:
            for request, place, item in batch:
                if not request.is_over and place not in request.results:
                    if not request.batch_items:
                        self._waiting.appendleft(request)
                    request.batch_items.appendleft((place, replace(item, size=item.size + growth)))

    def deliver_early(self, number: int, result: Result) -> None:
        """Lets `compute` deliver the result of item `number` before the rest of its batch is done."""
        self._deliver_soon([self._computing[-1][number]], [result])

    def _deliver_soon(self, batch: _Batch, outcome: Sequence[Result] | Exception) -> None:
        batch[0][0].done.get_loop().call_soon_threadsafe(self._deliver, batch, outcome)

    def _deliver(self, batch: _Batch, outcome: Sequence[Result] | Exception) -> None:
        for number, (request, place, _) in enumerate(batch):
            if request.done.done():
                continue
            if isinstance(outcome, Exception):
                request.done.set_exception(outcome)
                continue
            request.results[place] = outcome[number]
            if len(request.results) == request.count:
                request.done.set_result(None)

    def _run_batch(self, batch: _Batch) -> None:
        def check_cancelled() -> None:
            self._begin_step()
            if all(request.is_over for request, _, _ in batch):
                raise CancelledError

        outcome: Sequence[Result] | Exception
        self._computing.append(batch)
        try:
            check_cancelled()
            outcome = self._compute([batch_item.item for _, _, batch_item in batch], check_cancelled)
            if len(outcome) != len(batch):
                raise RequestError(f"The app gave {len(outcome)} results for {len(batch)} inputs.")
        except CancelledError:
            return
        except _OutgrownError as error:
            self._requeue(batch, error.growth)
            return
        except Exception as error:
            outcome = _translate_errors(error)
            # After a fault of the device itself, every later call fails too. Only a restart helps.
            if type(error).__name__ == "AcceleratorError" and outcome is error:
                self._death = "The GPU has failed."
        finally:
            self._computing.pop()
        if isinstance(outcome, Exception) and len(batch) > 1:
            # Bisects the batch, so that only the item at fault fails.
            self._run_batch(batch[: len(batch) // 2])
            self._run_batch(batch[len(batch) // 2 :])
        else:
            self._deliver_soon(batch, outcome)

    def _work_forever(self) -> None:
        while True:
            with self._changed:
                self._wait_for_requests()
                batch = self._next_batch()
            self._running = self._last_running = len({request for request, _, _ in batch})
            self._run_batch(batch)
            self._running = 0
            self._end_step()
