"""Holds the cache and the work queue, and runs the leader's background tasks."""

import asyncio
import logging
from functools import partial
from itertools import chain, count, islice

from prometheus_client import REGISTRY

from modelyard.errors import ClusterError
from modelyard_common.backoff import backoff
from modelyard_common.kubeconfig import load_context
from modelyard_common.pod_client import pod_session
from modelyard_operator import metrics
from modelyard_operator.api import Api
from modelyard_operator.cache import Cache
from modelyard_operator.cache.groups import ROUTES, affected_keys
from modelyard_operator.cache.routes import held_names
from modelyard_operator.cache.store import Change
from modelyard_operator.observed.kinds import OF_GATEWAY, OPTIONAL, RESOURCES, Kind
from modelyard_operator.polling.progress import ask_importers
from modelyard_operator.polling.ready_pods import ReadyPods
from modelyard_operator.polling.repeating import repeat
from modelyard_operator.polling.served import SERVED_SECONDS, ServedReports
from modelyard_operator.polling.tallies import TALLIES_SECONDS, add_up_tallies
from modelyard_operator.polling.usage import USAGE_SECONDS, add_up_usage
from modelyard_operator.reconcile.queue import WorkQueue
from modelyard_operator.reconcile.reconciler import Reconciliation, Result
from modelyard_operator.runtime.leader_election import Candidate
from modelyard_operator.runtime.resync import Resync
from modelyard_operator.scaling.autoscaler import Autoscaler
from modelyard_operator.settings import Settings

logger = logging.getLogger(__name__)

PROGRESS_SECONDS, READY_PODS_SECONDS, SIGNING_KEYS_SECONDS = 2, 10, 15


class Controller:
    def __init__(self, settings: Settings, identity: str, stop_flag: asyncio.Event) -> None:
        self.settings, self.context, self.cache = settings, load_context(), Cache()
        self.identity, self._api, self._stop_flag = identity, Api(self.context), stop_flag
        self._candidate = Candidate(self._api, settings.lease, identity) if settings.lease else None
        self.resync = Resync(self._api, self.cache.store, settings, self._on_missed)
        self.queue = WorkQueue(self.cache, self.resync.synced, self._reconcile)
        # A store listener and not a kopf handler, since the operator's own status writes reach the store
        # before their watch events do.
        self.cache.store.listeners += [self._queue_routes, self._queue_for_callers]
        # Set once this replica holds the Lease and the CRDs exist.
        self.leading = asyncio.Event()

    def _queue_routes(self, change: Change) -> None:
        for namespace in self.cache.routes.affected_by(change):
            self.queue.add(namespace, [ROUTES])
        # A deployment's status has a note while a route holds its name.
        for name in held_names(change.before) ^ held_names(change.after) if change.kind is Kind.ROUTE else ():
            if deployment := self.cache.store.get(Kind.DEPLOYMENT, change.namespace, name):
                self.queue.add(change.namespace, [deployment.metadata.uid])

    def _queue_for_callers(self, change: Change) -> None:
        """A caller's status tells of other callers and of models, and a model's of whether it has callers."""
        if change.kind not in (Kind.CALLER, Kind.DEPLOYMENT, Kind.ROUTE):
            return
        if change.before and change.after and change.before.spec == change.after.spec:
            return
        store, namespace = self.cache.store, change.namespace
        if change.kind is not Kind.CALLER:
            self.queue.add(
                namespace, (one.metadata.uid for one in store.views(Kind.CALLER, namespace)), background=True
            )
            return
        self.queue.add(namespace, self.cache.callers.sharing_with(change), background=True)
        if len(list(islice(store.views(Kind.CALLER, namespace), 2))) < 2:
            self.queue.add_all(namespace)

    async def _read_signing_keys(self) -> None:
        try:
            keys = await self._api.signing_keys()
        except ClusterError as error:
            logger.warning("Reading the cluster's signing keys failed: %s", error)
            return
        if keys != self.cache.measurements.signing_keys:
            self.cache.measurements.signing_keys = keys
            self.queue.add_all()

    def _on_missed(self, change: Change) -> None:
        """Queues a change that a full list found before any handler did."""
        if keys := affected_keys(change):
            self.queue.add(change.namespace, keys)
        elif change.kind is not Kind.USAGE:
            self.queue.add_all(None if change.kind in OF_GATEWAY else change.namespace or None)

    async def _reconcile(self, namespace: str, keys: set[str]) -> Result:
        await self._ready_pods.ask_new(namespace, keys)
        return await Reconciliation(namespace, keys, self._api, self.cache, self.settings).run()

    async def _wait_for_crds(self) -> None:
        """Waits until the CRDs are served, since kopf may not watch CRDs and so looks for them only once."""
        for failures in count():
            try:
                if all([await self._api.serves(kind) for kind in RESOURCES]):
                    self.resync.leave_out([kind for kind in OPTIONAL if not await self._api.serves(kind)])
                    return
                logger.warning("Waiting for the CRDs: one is missing.")
            except ClusterError as error:
                logger.warning("Waiting for the CRDs: %s", error)
            metrics.ERRORS.labels("watch").inc()
            await asyncio.sleep(backoff(failures))

    async def _lead(self) -> None:
        if self._candidate:
            await self._candidate.win()
        metrics.LEADER.set(1)
        self.resync.expect_lists()
        store, enqueue = self.cache.store, self.queue.add
        REGISTRY.register(metrics.ResourcesByPhase(lambda: chain.from_iterable(map(store.views, RESOURCES))))
        async with pod_session() as session, asyncio.TaskGroup() as tasks:
            self._ready_pods = ReadyPods(self.cache, session, enqueue)
            if self._candidate:
                tasks.create_task(self._candidate.hold())
            await self._wait_for_crds()
            await self._read_signing_keys()
            tasks.create_task(repeat(self._read_signing_keys, SIGNING_KEYS_SECONDS))
            usage = partial(
                add_up_usage, self.cache, self._api, self.settings, self.resync.is_synced, enqueue
            )
            tasks.create_task(repeat(usage, USAGE_SECONDS))
            tasks.create_task(self.resync.run())
            tasks.create_task(self.queue.run())
            downloads = partial(ask_importers, self.cache.measurements, session, enqueue)
            tasks.create_task(repeat(downloads, PROGRESS_SECONDS))
            tasks.create_task(repeat(self._ready_pods.ask_again, READY_PODS_SECONDS))
            tasks.create_task(repeat(ServedReports(self.cache, session, enqueue).ask, SERVED_SECONDS))
            tallies = partial(add_up_tallies, self.cache, session, self.settings, enqueue)
            tasks.create_task(repeat(tallies, TALLIES_SECONDS))
            tasks.create_task(Autoscaler(self.cache, session, self.settings, self._api, enqueue).run())
            self.leading.set()

    def start(self) -> None:
        """Starts the leader's tasks. If they end, as when the Lease is lost, kopf is told to stop."""
        self._task = asyncio.create_task(self._lead())
        self._task.add_done_callback(lambda _: self._stop_flag.set())

    async def stop(self) -> None:
        """Cancels the leader's tasks, and releases the Lease."""
        self._task.cancel()
        await asyncio.wait([self._task])
        if self._candidate:
            await self._candidate.resign()

    def raise_failure(self) -> None:
        """Raises the error that ended the leader's tasks, unless `stop` ended them."""
        if not self._task.cancelled():
            self._task.result()
