"""The pod's state from one order to the next, and the requests that wait for a wake."""

import asyncio
import logging
import math
import secrets
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Literal, TypeVar

from modelyard.errors import ModelError
from modelyard.resources.reasons import Reason
from modelyard_common.heap import trim_heap
from modelyard_common.standby import POLL_SECONDS, STANDBY_MEMORY, STANDBY_VRAM, Order, StandbyReport
from modelyard_serving.admission.callers import RequestUsage
from modelyard_serving.errors import NotReadyError, OnStandbyError
from modelyard_serving.memory import held_bytes
from modelyard_serving.task_app import TaskApp

logger = logging.getLogger(__name__)

# A busy model's turn is this many times as long as its sleep and wake, which then take a fifth of the time.
TURN_PER_SWAP = 4
# A model counts as idle once it has had no request for as long as a swap takes, within these bounds.
IDLE_SECONDS = 0.2, 4
# A request that went on to another replica counts for this long, so that this one still gets its turn.
PASSED_ON_SECONDS = 5
# After this wait for a wake, the gateway looks whether another replica has woken.
SOON_SECONDS = 2
# In parts of a probe's largest number. Another batch or thread count rounds differently.
TOLERANCE = 0.03

Result = TypeVar("Result")


def agree(expected: Sequence[float], found: Sequence[float]) -> bool:
    margin = TOLERANCE * max((abs(one) for one in expected if math.isfinite(one)), default=0)
    # A weight that the model never reads may be NaN.
    return len(expected) == len(found) and all(
        one == other or abs(one - other) <= margin or (math.isnan(one) and math.isnan(other))
        for one, other in zip(expected, found, strict=True)
    )


async def _on_new_thread(work: Callable[[], Result]) -> Result:
    """The thread ends with the work, since torch's thread pool for a live thread slows the model's pool."""
    thread = ThreadPoolExecutor(1, "standby")
    try:
        return await asyncio.get_running_loop().run_in_executor(thread, work)
    finally:
        thread.shutdown(wait=False)


class Turns:
    def __init__(self, app: TaskApp) -> None:
        self._app, self.process = app, secrets.token_hex(16)
        self._state: Literal["Starting", "Awake", "Standby"] = "Starting"
        self._version = self._turn = self._requests = 0
        self._gpus: dict[str, int] = {}
        self._memory, self._vram = STANDBY_MEMORY, STANDBY_VRAM
        # The first load's probe. None if the model is not loaded, or cannot sleep.
        self._expected: Sequence[float] | None = None
        self._can_sleep: bool | None = None
        self._changed, self._may_wake = asyncio.Event(), asyncio.Event()
        self.is_serving = False
        self._waiting_since: float | None = None
        self._idle_since: float | None = None
        self._becoming_idle: asyncio.TimerHandle | None = None
        self._passed_on: asyncio.TimerHandle | None = None
        self._woke_at = self._swap_seconds = 0.0
        # Set once a sleep or a wake has gone wrong. Only a restart helps.
        self.failure: ModelError | None = None
        self.on_failure: Callable[[ModelError], None] = lambda _: None

    @property
    def waited_seconds(self) -> float | None:
        """None unless it waits for room."""
        return None if self._waiting_since is None else time.monotonic() - self._waiting_since

    def _announce(self) -> None:
        self._version += 1
        self._changed.set()
        self._changed = asyncio.Event()

    async def room(self, gpus: dict[str, int], *, must_wait: bool) -> None:
        """Returns once the model may be loaded."""
        self._gpus, self._waiting_since = gpus, time.monotonic()
        if not must_wait:
            self._take_room()
        self._announce()
        await self._may_wake.wait()

    async def loaded(self) -> None:
        self._can_sleep = self._app.spec.sleeps and self._app.can_sleep
        if self._can_sleep:
            self._expected = await _on_new_thread(self._app.probe)
        self._serve()

    def _take_room(self) -> None:
        self._state, self._waiting_since = "Awake", None
        self._may_wake.set()

    def _serve(self) -> None:
        self.is_serving, self._woke_at = True, time.monotonic()
        self._note_requests(0)
        self._announce()

    def _become_idle(self, since: float) -> None:
        self._idle_since = since
        self._announce()

    def _note_requests(self, change: int) -> None:
        self._requests += change
        if self._becoming_idle:
            self._becoming_idle.cancel()
        now, before = time.monotonic(), (self._idle_since, self._waiting_since)
        if self._requests:
            self._idle_since = None
        elif self._idle_since is None and self._can_sleep:
            seconds = min(max(IDLE_SECONDS[0], self._swap_seconds), IDLE_SECONDS[1])
            self._becoming_idle = asyncio.get_running_loop().call_later(seconds, self._become_idle, now)
        if self._state == "Standby":
            self._waiting_since = (self._waiting_since or now) if self._requests else None
        if before != (self._idle_since, self._waiting_since):
            self._announce()

    async def awake(self, usage: RequestUsage) -> None:
        """Waits until the model serves. The request keeps it in use until its end."""
        self._note_requests(1)
        usage.at_end(lambda: self._note_requests(-1))
        while not (self.is_serving or self.failure):
            await self._changed.wait()
        if self.failure:
            raise NotReadyError(f"{self.failure} Try again shortly.")

    def _forget_passed_on(self) -> None:
        self._passed_on = None
        self._note_requests(-1)

    async def refuse_on_standby(self, *, may_wait: bool) -> None:
        """For a request that another replica can take. It still counts as a reason to wake."""
        if self.is_serving:
            return
        if self._passed_on:
            self._passed_on.cancel()
        else:
            self._note_requests(1)
        self._passed_on = asyncio.get_running_loop().call_later(PASSED_ON_SECONDS, self._forget_passed_on)
        with suppress(TimeoutError):
            async with asyncio.timeout(SOON_SECONDS):
                while may_wait and not (self.is_serving or self.failure):
                    await self._changed.wait()
        if not (self.is_serving or self.failure):
            raise OnStandbyError("This pod is on standby.")

    def _free(self) -> None:
        self._app.sleep()
        trim_heap()
        self._memory = held_bytes()
        if self._gpus:
            # Imported here, since it needs torch.
            from modelyard_serving.device import held_vram

            self._vram = max(STANDBY_VRAM, held_vram())

    def _restore(self) -> None:
        self._app.wake_up()
        if not agree(self._expected or (), self._app.probe()):
            raise ValueError("its probe gave another result than after the first load")

    async def _stand_by(self) -> None:
        try:
            async with self._app.paused():
                began = time.monotonic()
                await _on_new_thread(self._free)
                self._state, sleep_seconds = "Standby", time.monotonic() - began
                self._note_requests(0)
                self._announce()
                await self._may_wake.wait()
                began = time.monotonic()
                await _on_new_thread(self._restore)
        except Exception as error:
            self.failure = ModelError(
                Reason.CRASHED, f"The model restarts, since its standby failed: {error}."
            )
            logger.exception("%s", self.failure)
            self._announce()
            return self.on_failure(self.failure)
        wake_seconds = time.monotonic() - began
        self._swap_seconds = sleep_seconds + wake_seconds
        logger.info("Woke in %.2f s, after it took %.2f s to go on standby.", wake_seconds, sleep_seconds)
        return self._serve()

    def obey(self, order: Order) -> None:
        may_sleep = self.is_serving and self._can_sleep and (order.action == "Pause" or not self._requests)
        if order.turn != self._turn:
            return
        self._turn += 1
        if order.action == "Wake":
            if self._state == "Standby" or self._waiting_since:
                self._take_room()
        elif may_sleep:
            self.is_serving = False
            self._may_wake.clear()
            self._standing_by = asyncio.create_task(self._stand_by())
        self._announce()

    def stop(self) -> bool:
        """Ends the operator's poll, and returns whether the open requests can still be answered."""
        self._announce()
        return self._may_wake.is_set()

    async def report(self, known: str = "") -> StandbyReport:
        """Waits for a change, if the reader knows this process's current version."""
        if known == f"{self.process}-{self._version}":
            with suppress(TimeoutError):
                async with asyncio.timeout(POLL_SECONDS):
                    await self._changed.wait()
        now = time.monotonic()
        turn_ends = self._woke_at + TURN_PER_SWAP * self._swap_seconds
        return StandbyReport(
            process=self.process,
            version=self._version,
            turn=self._turn,
            state=self._state,
            is_falling_asleep=self._state == "Awake" and not self._may_wake.is_set(),
            gpus=self._gpus,
            memory=self._memory,
            vram=self._vram,
            can_sleep=self._can_sleep,
            open_requests=self._requests,
            waited_seconds=self.waited_seconds,
            idle_seconds=None if self._idle_since is None else now - self._idle_since,
            turn_seconds=max(0, turn_ends - now) if self.is_serving else None,
        )
