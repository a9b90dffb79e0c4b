"""Submits each caller's requests to the engine, so that callers take turns and share no prefix cache."""

import hashlib
from collections import defaultdict
from dataclasses import dataclass, field, replace

from modelyard_serving.engines.interface import Cancel, Engine, EngineOutput, EngineRequest, Listener
from modelyard_serving.errors import QueueFullError
from modelyard_serving.server.callers import Caller

MAX_WAITING = 256


@dataclass
class _Turns:
    open: int = 0
    # The rounds of its requests that have no output yet, in order, and the latest of those that have.
    waiting: list[int] = field(default_factory=list)
    started: int = -1


class FairQueue:
    """Start-time fair queuing: each caller has one request in each round, and the round is the priority.

    A priority never changes once it is given, so vLLM's own scheduler can keep the order too.
    """

    def __init__(self, engine: Engine, *, shares_prefix_cache: bool) -> None:
        self._engine, self._shares_prefix_cache = engine, shares_prefix_cache
        self._round, self._turns = 0, defaultdict[str, _Turns](_Turns)

    def check_room(self, caller: Caller, arriving: int) -> None:
        """Running requests count too, since in a burst all wait for a moment."""
        count, capacity = sum(self._engine.request_counts()), self._engine.max_num_seqs + MAX_WAITING
        if not caller.has_room(self._turns[caller.name].open, arriving, count, capacity):
            raise QueueFullError(
                f"{count} requests are running or waiting. Try again shortly, or add replicas."
            )

    def submit(self, caller: Caller, request: EngineRequest, listener: Listener) -> Cancel:
        """The result must be called in the end, also for a request that has finished."""
        if not caller.name:
            return self._engine.submit(request, listener)
        turns = self._turns[caller.name]
        own = max(self._round, 1 + max([turns.started, *turns.waiting[-1:]]))
        salt = None if self._shares_prefix_cache else hashlib.sha256(caller.name.encode()).hexdigest()
        is_waiting = is_open = True

        def stop_waiting() -> None:
            nonlocal is_waiting
            is_waiting = False
            turns.waiting.remove(own)

        def listen(output: EngineOutput | Exception) -> None:
            if is_waiting:
                stop_waiting()
                self._round, turns.started = max(self._round, own), max(turns.started, own)
            listener(output)

        def cancel() -> None:
            nonlocal is_open
            abort()
            turns.open, is_open = turns.open - is_open, False
            if is_waiting:
                stop_waiting()

        abort = self._engine.submit(replace(request, priority=own, cache_salt=salt), listen)
        turns.open += 1
        turns.waiting.append(own)
        return cancel
