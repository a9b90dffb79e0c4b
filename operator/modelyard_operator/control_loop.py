"""Decides when a namespace is reconciled: on any change, again after a failure, and at every resync."""

import asyncio
import contextlib
import logging

from modelyard_operator.api import Api
from modelyard_operator.cache import Cache
from modelyard_operator.observed.kinds import Kind
from modelyard_operator.reconciler import Reconciliation
from modelyard_operator.settings import Settings

logger = logging.getLogger(__name__)

# Changes come in bursts, and one plan covers a whole burst.
GATHER_SECONDS = 0.05
FIRST_RETRY_SECONDS = 0.5
LONGEST_RETRY_SECONDS = 15.0


class ControlLoop:
    def __init__(self, api: Api, settings: Settings) -> None:
        self._api, self._settings = api, settings
        self._changed: dict[str, asyncio.Event] = {}
        self._workers: asyncio.TaskGroup | None = None
        self.cache = Cache(self._wake)

    async def list_everything(self) -> None:
        for kind in Kind:
            self.cache.replace(kind, *await self._api.list_all(kind))

    async def run(self) -> None:
        """Call `list_everything` first: a plan made from half a cache would redo finished work."""
        async with asyncio.TaskGroup() as self._workers:
            while True:
                for namespace in self.cache.namespaces():
                    self._wake(namespace)
                await asyncio.sleep(self._settings.resync_seconds)
                try:
                    await self.list_everything()
                except Exception as error:
                    logger.warning("The resync failed: %r", error)

    def _wake(self, namespace: str) -> None:
        if self._workers is None:
            return
        if namespace not in self._changed:
            self._changed[namespace] = asyncio.Event()
            self._workers.create_task(self._settle(namespace))
        self._changed[namespace].set()

    async def _settle(self, namespace: str) -> None:
        changed, delay = self._changed[namespace], FIRST_RETRY_SECONDS
        while changed.is_set():
            await asyncio.sleep(GATHER_SECONDS)
            changed.clear()
            if not await self._reconcile(namespace):
                with contextlib.suppress(TimeoutError):
                    await asyncio.wait_for(changed.wait(), delay)
                delay = min(2 * delay, LONGEST_RETRY_SECONDS)
                changed.set()
        del self._changed[namespace]

    async def _reconcile(self, namespace: str) -> bool:
        try:
            return await Reconciliation(namespace, self._api, self.cache, self._settings).run()
        except Exception:
            logger.exception("Reconciling %s failed", namespace)
            return False
