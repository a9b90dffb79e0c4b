"""Decides when a model is reconciled: on any change, after a failure, and when its plan expires."""

import asyncio
import logging
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import partial

from modelyard_kube.watching import Watch
from modelyard_operator import metrics
from modelyard_operator.api import Api
from modelyard_operator.cache import Cache
from modelyard_operator.observed.kinds import Kind
from modelyard_operator.reconciler import Reconciliation
from modelyard_operator.settings import Settings

logger = logging.getLogger(__name__)

# Changes come in bursts, and one plan covers a whole burst.
GATHER_SECONDS = 0.02
FIRST_RETRY_SECONDS = 0.5
LONGEST_RETRY_SECONDS = 8.0
GROUPS_AT_ONCE = 8
RESOURCES = (Kind.IMPORT, Kind.DEPLOYMENT)


@dataclass
class Backlog:
    """One namespace's changed ties, oldest first."""

    urgent: dict[str, None] = field(default_factory=dict)
    patient: dict[str, None] = field(default_factory=dict)

    def first(self) -> str | None:
        return next(iter(self.urgent or self.patient), None)

    def strike(self, ties: Iterable[str]) -> None:
        for tie in ties:
            self.urgent.pop(tie, None)
            self.patient.pop(tie, None)


def _scopes(kind: Kind, settings: Settings) -> Sequence[str | None]:
    if kind is Kind.GATEWAY:
        return [settings.gateway.namespace] if settings.gateway else []
    return [None] if kind in (Kind.NODE, Kind.NAMESPACE) else settings.scopes


class ControlLoop:
    def __init__(self, api: Api, settings: Settings) -> None:
        self._api, self._settings = api, settings
        self._backlogs: dict[str, Backlog] = {}
        # By namespace and a group's first resource: its next check, and its last pause after a failure.
        self._timers: dict[tuple[str, str], tuple[asyncio.TimerHandle, float]] = {}
        self._unlisted = {(kind, scope) for kind in Kind for scope in _scopes(kind, settings)}
        self.cache = Cache(self._wake, settings.gateway)

    async def run(self) -> None:
        async with asyncio.TaskGroup() as self._workers:
            for kind, scope in self._unlisted:
                watch = Watch(self._api, self.cache, kind, scope)
                listed, failed = partial(self._listed, kind, scope), metrics.ERRORS.labels("watch").inc
                self._workers.create_task(watch.run(self._settings.resync_seconds, listed, failed))

    def _listed(self, kind: Kind, scope: str | None) -> None:
        if (kind, scope) in self._unlisted:
            self._unlisted.remove((kind, scope))
            self.cache.wake_all()

    def _may_plan(self, namespace: str) -> bool:
        """A plan made from half a cache would redo finished work."""
        return not any(scope in (None, namespace) or kind is Kind.GATEWAY for kind, scope in self._unlisted)

    def _wake(self, namespace: str, ties: Iterable[str], can_wait: bool = False) -> None:
        if not (self._may_plan(namespace) and (changed := dict.fromkeys(ties))):
            return
        if namespace not in self._backlogs:
            self._backlogs[namespace] = Backlog()
            self._workers.create_task(self._settle(namespace))
        backlog = self._backlogs[namespace]
        (backlog.patient if can_wait else backlog.urgent).update(changed)

    def _take_groups(self, namespace: str) -> dict[str, set[str]]:
        backlog = self._backlogs[namespace]
        groups: dict[str, set[str]] = {}
        while len(groups) < GROUPS_AT_ONCE and (tie := backlog.first()):
            ties, keys = self.cache.reach(namespace, [tie])
            backlog.strike(ties)
            if resources := [f"{kind.plural}/{name}" for kind, name in keys if kind in RESOURCES]:
                groups[min(resources)] = ties
        return groups

    async def _settle(self, namespace: str) -> None:
        await asyncio.sleep(GATHER_SECONDS)
        while groups := self._take_groups(namespace):
            await asyncio.gather(*(self._reconcile(namespace, *group) for group in groups.items()))
        del self._backlogs[namespace]

    async def _reconcile(self, namespace: str, title: str, ties: set[str]) -> None:
        timer, pause = self._timers.pop((namespace, title), (None, 0.0))
        if timer:
            timer.cancel()
        reconciliation = Reconciliation(namespace, ties, self._api, self.cache, self._settings)
        try:
            with metrics.RECONCILE_SECONDS.time():
                went_through, expires = await reconciliation.run()
        except Exception:
            metrics.ERRORS.labels("plan").inc()
            logger.exception("Reconciling failed", extra={"namespace": namespace, "object": title})
            went_through, expires = False, None
        pause = 0 if went_through else min(max(2 * pause, FIRST_RETRY_SECONDS), LONGEST_RETRY_SECONDS)
        if pause or expires:
            delay = pause or ((expires or datetime.now(UTC)) - datetime.now(UTC)).total_seconds()
            timer = asyncio.get_running_loop().call_later(delay, self._recheck, namespace, title, ties)
            self._timers[namespace, title] = timer, pause

    def _recheck(self, namespace: str, title: str, ties: set[str]) -> None:
        if any(f"{kind.plural}/{name}" == title for kind, name in self.cache.reach(namespace, ties)[1]):
            self._wake(namespace, ties)
        else:
            del self._timers[namespace, title]
