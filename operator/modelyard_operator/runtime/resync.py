"""Full lists: one after each of kopf's own, and one at every resync.

kopf does not say when a list is complete, nor which objects went while it was not watching.
"""

import asyncio
import contextlib
import logging
import time
from collections.abc import Callable, Collection

from modelyard_common.backoff import backoff
from modelyard_operator import metrics
from modelyard_operator.api import Api
from modelyard_operator.cache.store import Change, ObjectStore
from modelyard_operator.observed.kinds import OF_GATEWAY, Kind
from modelyard_operator.settings import Settings

logger = logging.getLogger(__name__)


class Resync:
    def __init__(
        self, api: Api, store: ObjectStore, settings: Settings, on_missed: Callable[[Change], None]
    ) -> None:
        self._api, self._store, self._settings, self._on_missed = api, store, settings, on_missed
        watches = [(kind, scope) for kind in Kind for scope in settings.scopes(kind)]
        self._due = {watch: asyncio.Event() for watch in watches}
        self._unlisted = {watch: asyncio.Event() for watch in watches}
        # Only one list runs at a time, since each holds a page in memory.
        self._turn = asyncio.Lock()
        # When the wait for the first lists began, or when one of those lists last finished.
        self._progressed_at: float | None = None

    def expect_lists(self) -> None:
        self._progressed_at = time.monotonic()

    def list_now(self, kind: Kind, scope: str | None) -> None:
        self._due[kind, scope].set()

    def leave_out(self, kinds: Collection[Kind]) -> None:
        """Stops waiting for these kinds, which this cluster does not serve."""
        for watch in [watch for watch in self._unlisted if watch[0] in kinds]:
            self._unlisted.pop(watch).set()

    def _missing(self, namespace: str | None) -> dict[Kind, asyncio.Event]:
        return {
            kind: listed
            for (kind, scope), listed in self._unlisted.items()
            if scope in (None, namespace) or kind in OF_GATEWAY
        }

    def is_synced(self, namespace: str) -> bool:
        """Whether every kind that the namespace's plans read has been listed once."""
        return not self._missing(namespace)

    async def synced(self, namespace: str) -> None:
        for listed in self._missing(namespace).values():
            await listed.wait()

    def overdue(self) -> list[Kind]:
        """The kinds whose lists have kept every namespace from being planned for too long."""
        since, patience = self._progressed_at, self._settings.cache_sync_seconds
        if since is None or time.monotonic() - since < patience:
            return []
        by_namespace = [list(self._missing(one)) for one in self._settings.namespaces or [None]]
        return min(by_namespace, key=len)

    async def _list(self, kind: Kind, scope: str | None) -> None:
        present, version = set(), 0
        async with self._turn:
            async for page, version in self._api.pages(kind, scope):  # noqa: B007
                for raw in page:
                    present.add((raw["metadata"].get("namespace", ""), raw["metadata"]["name"]))
                    if change := self._store.observe(kind, raw):
                        self._on_missed(change)
                # Frees the page now, since the client still refers to it while it reads the next one.
                page.clear()
        for change in self._store.forget_others(kind, scope, present, version):
            self._on_missed(change)
        if listed := self._unlisted.pop((kind, scope), None):
            listed.set()
            self.expect_lists()

    async def _repeat(self, kind: Kind, scope: str | None) -> None:
        due, failures = self._due[kind, scope], 0
        await due.wait()
        while True:
            due.clear()
            try:
                await self._list(kind, scope)
                pause, failures = self._settings.resync_seconds, 0
            except Exception as error:
                metrics.ERRORS.labels("watch").inc()
                logger.warning("Listing %s failed: %r", kind.plural, error, extra={"namespace": scope})
                pause, failures = backoff(failures), failures + 1
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(pause):
                    await due.wait()

    async def run(self) -> None:
        async with asyncio.TaskGroup() as tasks:
            for kind, scope in self._due:
                tasks.create_task(self._repeat(kind, scope))
