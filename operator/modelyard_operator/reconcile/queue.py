"""The work queue. Its unit is a group, since resources share children. A group never runs twice at once."""

import asyncio
import logging
from collections import defaultdict
from collections.abc import Awaitable, Callable, Iterable, Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime
from itertools import chain

from modelyard_common.backoff import backoff
from modelyard_operator import metrics
from modelyard_operator.cache import Cache
from modelyard_operator.observed.kinds import RESOURCES
from modelyard_operator.reconcile.reconciler import Result

logger = logging.getLogger(__name__)

# Changes come in bursts, and one plan covers a whole burst.
GATHER_SECONDS = 0.02
GROUPS_AT_ONCE = 8
# kopf's retry begins with a write, which may fail too. The queue then retries by itself after this long.
HANDLER_RETRY_SECONDS = 30

Waiter = asyncio.Future[BaseException | None]


@dataclass
class Backlog:
    """One namespace's group keys, oldest first, and the handlers that wait for them."""

    urgent: dict[str, None] = field(default_factory=dict)
    background: dict[str, None] = field(default_factory=dict)
    waiters: dict[str, list[Waiter]] = field(default_factory=lambda: defaultdict(list))

    def first(self, but: set[str]) -> str | None:
        return next((key for key in chain(self.urgent, self.background) if key not in but), None)

    def take(self, keys: Iterable[str]) -> list[Waiter]:
        waiters = []
        for key in keys:
            self.urgent.pop(key, None)
            self.background.pop(key, None)
            waiters += self.waiters.pop(key, [])
        return waiters


@dataclass
class Group:
    keys: set[str]
    # The name of the group's first resource. None if it has no resource, and so nothing to reconcile.
    name: str | None
    waiters: list[Waiter]


class WorkQueue:
    def __init__(
        self,
        cache: Cache,
        synced: Callable[[str], Awaitable[None]],
        reconcile: Callable[[str, set[str]], Awaitable[Result]],
    ) -> None:
        """`synced` waits until a namespace is fully cached, since a plan from part of it would redo work."""
        self._cache, self._synced, self._reconcile = cache, synced, reconcile
        self._backlogs: dict[str, Backlog] = {}
        self._new_backlogs = asyncio.Queue[str]()
        # By namespace and group name: the timer of the next check, and the number of consecutive failures.
        self._timers: dict[tuple[str, str], tuple[asyncio.TimerHandle, int]] = {}

    def add(self, namespace: str, keys: Iterable[str], *, background: bool = False) -> None:
        """Queues these group keys. With `background`, they wait behind the namespace's other work."""
        if not (added := dict.fromkeys(keys)):
            return
        if namespace not in self._backlogs:
            self._backlogs[namespace] = Backlog()
            self._new_backlogs.put_nowait(namespace)
        backlog = self._backlogs[namespace]
        (backlog.background if background else backlog.urgent).update(added)

    def add_all(self, namespace: str | None = None) -> None:
        for kind in RESOURCES:
            for resource in self._cache.store.views(kind, namespace):
                self.add(resource.metadata.namespace, [resource.metadata.uid], background=True)

    async def add_and_wait(self, namespace: str, key: str) -> BaseException | None:
        """Queues the key and waits for its reconcile. Returns the error, if any, for the caller to retry."""
        self.add(namespace, [key])
        waiter: Waiter = asyncio.get_running_loop().create_future()
        self._backlogs[namespace].waiters[key].append(waiter)
        return await waiter

    async def run(self) -> None:
        async with asyncio.TaskGroup() as workers:
            while True:
                workers.create_task(self._work(await self._new_backlogs.get()))

    def _group(self, namespace: str, start: Iterable[str]) -> tuple[set[str], str | None]:
        keys, members = self._cache.groups.group(namespace, start)
        return keys, min(
            (f"{kind.plural}/{name}" for kind, name in members if kind in RESOURCES), default=None
        )

    def _take_groups(self, namespace: str, running: list[Group]) -> Iterator[Group]:
        """Takes the groups that may start now. A group that shares a key with a running one has to wait."""
        backlog, free_slots = self._backlogs[namespace], GROUPS_AT_ONCE - len(running)
        busy = {key for group in running for key in group.keys}
        while free_slots > 0 and (first := backlog.first(but=busy)):
            keys, name = self._group(namespace, [first])
            if keys.isdisjoint(busy):
                yield Group(keys, name, backlog.take(keys))
                free_slots -= name is not None
            busy |= keys

    async def _work(self, namespace: str) -> None:
        await self._synced(namespace)
        backlog, running = self._backlogs[namespace], dict[asyncio.Task[None], Group]()
        async with asyncio.TaskGroup() as tasks:
            while backlog.urgent or backlog.background or running:
                await asyncio.sleep(GATHER_SECONDS)
                running = {task: group for task, group in running.items() if not task.done()}
                for group in self._take_groups(namespace, list(running.values())):
                    running[tasks.create_task(self._process(namespace, group))] = group
            # Deleted with no await since the last check, so that nothing can have been added in between.
            del self._backlogs[namespace]

    async def _process(self, namespace: str, group: Group) -> None:
        result = Result()
        if group.name:
            try:
                with metrics.RECONCILE_SECONDS.time():
                    result = await self._reconcile(namespace, group.keys)
            except Exception as error:
                metrics.ERRORS.labels("plan").inc()
                logger.exception("Reconciling failed", extra={"namespace": namespace, "object": group.name})
                result = Result(error, retry=True)
            self._requeue(namespace, group.name, group, result)
        for waiter in group.waiters:
            if not waiter.cancelled():
                waiter.set_result(result.error)

    def _requeue(self, namespace: str, name: str, group: Group, result: Result) -> None:
        timer, failures = self._timers.pop((namespace, name), (None, 0))
        if timer:
            timer.cancel()
        left_to_handler = result.error and group.waiters
        if result.changed and not left_to_handler:
            self.add(namespace, group.keys)
        if result.retry:
            delay, failures = HANDLER_RETRY_SECONDS if left_to_handler else backoff(failures), failures + 1
        elif result.expires:
            delay, failures = (result.expires - datetime.now(UTC)).total_seconds(), 0
        else:
            return
        timer = asyncio.get_running_loop().call_later(delay, self._recheck, namespace, name, group.keys)
        self._timers[namespace, name] = timer, failures

    def _recheck(self, namespace: str, name: str, keys: set[str]) -> None:
        if self._group(namespace, keys)[1] != name:
            del self._timers[namespace, name]
        self.add(namespace, keys)
