"""Follows the pods that take orders, resizes them, and tells them to sleep and to wake."""

import asyncio
import logging
import time
from collections import Counter
from collections.abc import Callable, Coroutine
from contextlib import suppress
from dataclasses import replace
from functools import partial
from http import HTTPStatus
from typing import Any, Literal

import aiohttp

from modelyard.errors import ClusterError
from modelyard.wire.base import SENDER_HEADER
from modelyard_common.certificate import keep_certified
from modelyard_common.labels import WORKLOAD
from modelyard_common.pod_client import get_text, pod_url
from modelyard_common.signing import Signer
from modelyard_common.standby import POLL_SECONDS, STANDBY_PATH, Order, StandbyReport, order_audience
from modelyard_operator.api import Api
from modelyard_operator.cache import Cache
from modelyard_operator.observed.identity import parsed
from modelyard_operator.observed.kinds import Kind
from modelyard_operator.observed.pods import Pod
from modelyard_operator.observed.quotas import QuotaRefusal
from modelyard_operator.observed.standby import PodStandby, quantities
from modelyard_operator.polling.repeating import repeat
from modelyard_operator.settings import Settings

logger = logging.getLogger(__name__)

ANSWER_SECONDS, RETRY_SECONDS, UNANSWERED_SECONDS = 2, 0.25, 5
# The least time between two polls of a pod, whose answers are not trusted.
POLL_PAUSE_SECONDS = 0.01
# How long the kubelet gets to let a pod grow, where the operator cannot see the node's other pods, and
# how long a refusal is remembered.
ALLOCATION_SECONDS, CEILING_SECONDS = 3, 60
# The API server lacks `pods/resize`, or refuses to change this pod.
CANNOT_RESIZE = (
    HTTPStatus.NOT_FOUND,
    HTTPStatus.METHOD_NOT_ALLOWED,
    HTTPStatus.FORBIDDEN,
    HTTPStatus.UNPROCESSABLE_ENTITY,
)


class StandbyPods:
    def __init__(
        self,
        cache: Cache,
        api: Api,
        session: aiohttp.ClientSession,
        settings: Settings,
        enqueue: Callable[[str, list[str]], None],
    ) -> None:
        self._store, self._measurements, self._api = cache.store, cache.measurements, api
        self._session, self._account, self._enqueue = session, settings.account, enqueue
        self._pods, self._standby = cache.measurements.obeying, cache.measurements.standby
        self._signer, self._ceilings = Signer(), dict[str, tuple[float, int]]()
        self._tasks: asyncio.TaskGroup
        self._certifying: asyncio.Task[None] | None = None
        # By a pod's uid: the poll, and the one order or resize that is under way.
        self._listeners: dict[str, asyncio.Task[None]] = {}
        self._changes: dict[str, asyncio.Task[None]] = {}

    def _update(self, uid: str, **fields: Any) -> None:
        if uid in self._standby:
            self._standby[uid] = replace(self._standby[uid], **fields)
            self._measurements.standby_changed.set()

    def _take(self, uid: str, text: str | None) -> bool:
        if not ((report := parsed(StandbyReport, text or "")) and uid in self._pods):
            return False
        before = self._standby.setdefault(uid, PodStandby(StandbyReport(process=""), 0)).report
        if before.process != report.process or before.version <= report.version:
            self._update(uid, report=report, at=time.monotonic())
            namespace, pod = self._pods[uid]
            if before.waited_seconds is not None and report.waited_seconds is None and pod.ready:
                self._measurements.quota_refusals.pop((namespace, pod.id.labels.get(WORKLOAD, "")), None)
            if (before.state == "Standby", before.can_sleep) != (report.state == "Standby", report.can_sleep):
                self._enqueue(namespace, [uid])
        return True

    async def _poll(self, uid: str) -> None:
        if not (uid in self._pods and (address := self._pods[uid][1].reports_at)):
            return
        known = f"{own.report.process}-{own.report.version}" if (own := self._standby.get(uid)) else ""
        url = pod_url(*address, STANDBY_PATH) % {"known": known}
        if not self._take(uid, await get_text(self._session, url, POLL_SECONDS + ANSWER_SECONDS)):
            await asyncio.sleep(RETRY_SECONDS)

    async def _send(self, uid: str, process: str, order: Order) -> None:
        """Repeats the order until it is answered, since the pod may have obeyed one that seemed lost."""
        late_at = time.monotonic() + UNANSWERED_SECONDS
        while uid in self._standby and self._standby[uid].report.process == process:
            namespace, pod = self._pods[uid]
            if time.monotonic() > late_at and not self._standby[uid].is_unanswered:
                self._update(uid, is_unanswered=True)
                self._enqueue(namespace, [uid])
            assert pod.reports_at
            proof = self._signer.proof(order_audience(namespace, pod.reports_at[0], process))
            url, body = pod_url(*pod.reports_at, STANDBY_PATH), order.model_dump_json()
            if self._take(
                uid, await get_text(self._session, url, ANSWER_SECONDS, body, {SENDER_HEADER: proof})
            ):
                return
            await asyncio.sleep(RETRY_SECONDS)

    def _refuse(self, namespace: str, pod: Pod, cause: str) -> None:
        key = namespace, pod.id.labels.get(WORKLOAD, "")
        if key not in self._measurements.resize_refusals:
            self._measurements.resize_refusals[key] = cause
            self._enqueue(namespace, [pod.id.uid])

    async def _resize(self, namespace: str, pod: Pod, requests: Counter[str]) -> bool:
        key, measurements = (namespace, pod.id.labels.get(WORKLOAD, "")), self._measurements
        try:
            resized = await self._api.resize(namespace, pod.id.name, pod.id.uid, quantities(requests))
        except ClusterError as error:
            logger.info("Resizing the pod %s/%s failed: %s", namespace, pod.id.name, error)
            await asyncio.sleep(RETRY_SECONDS)
            if quota := QuotaRefusal.parse(str(error)):
                if measurements.quota_refusals.get(key) != quota:
                    measurements.quota_refusals[key] = quota
                    measurements.newly_unscheduled.set()
            elif error.status in CANNOT_RESIZE and pod.id.uid in self._pods and not pod.id.terminating:
                self._refuse(namespace, pod, str(error))
            return False
        self._store.observe(Kind.POD, resized)
        if pod.node and pod.standby and requests != pod.standby.awake:
            measurements.vacated_at[pod.node] = measurements.namespace_vacated_at[namespace] = (
                time.monotonic()
            )
        return True

    async def _is_allocated(self, uid: str) -> bool:
        with suppress(TimeoutError):
            async with asyncio.timeout(ALLOCATION_SECONDS):
                while uid in self._pods and (own := self._pods[uid][1].standby):
                    if own.is_allocated:
                        return True
                    await asyncio.sleep(POLL_PAUSE_SECONDS)
        return False

    async def _wake(self, namespace: str, pod: Pod, process: str, order: Order, knows_node: bool) -> None:
        assert pod.standby
        if pod.standby.requested != pod.standby.awake and not await self._resize(
            namespace, pod, pod.standby.awake
        ):
            return
        if knows_node or await self._is_allocated(pod.id.uid):
            await self._send(pod.id.uid, process, order)
        elif pod.node and pod.id.uid in self._pods:
            ours = (one for one in self._store.views(Kind.POD) if one.node == pod.node and not one.ended)
            self._ceilings[pod.node] = time.monotonic(), sum(one.requests["memory"] for one in ours) - 1

    def memory_ceilings(self) -> dict[str, int]:
        """What a kubelet has just refused is more than its node has left for Modelyard's pods."""
        now = time.monotonic()
        self._ceilings = {node: one for node, one in self._ceilings.items() if now < one[0] + CEILING_SECONDS}
        return {node: memory for node, (_, memory) in self._ceilings.items()}

    def _start(self, uid: str, change: Coroutine[Any, Any, object], order: Order | None = None) -> None:
        async def run() -> None:
            try:
                await change
            finally:
                del self._changes[uid]
                if uid in self._standby and self._standby[uid].is_unanswered:
                    self._enqueue(self._pods[uid][0], [uid])
                self._update(uid, order=None, is_unanswered=False)

        self._update(uid, order=order)
        self._changes[uid] = self._tasks.create_task(run())

    def _free_to_order(self, pod: Pod) -> StandbyReport | None:
        own = self._standby.get(pod.id.uid)
        return own.report if own and pod.id.uid not in self._changes else None

    def wake(self, pod: Pod, *, knows_node: bool) -> None:
        """With `knows_node`, the operator's own count is enough, and the kubelet's may follow."""
        if report := self._free_to_order(pod):
            order, (namespace, current) = Order(action="Wake", turn=report.turn), self._pods[pod.id.uid]
            self._start(pod.id.uid, self._wake(namespace, current, report.process, order, knows_node), order)

    def sleep(self, pod: Pod, action: Literal["Sleep", "Pause"]) -> None:
        if (report := self._free_to_order(pod)) and report.turn_seconds is not None:
            order = Order(action=action, turn=report.turn)
            self._start(pod.id.uid, self._send(pod.id.uid, report.process, order), order)

    def _resize_to_fit(self, namespace: str, pod: Pod) -> None:
        if not (
            (report := self._free_to_order(pod)) and (spec := pod.standby) and report.state != "Starting"
        ):
            return
        if spec.infeasible is not None:
            self._refuse(namespace, pod, spec.infeasible)
        wanted = spec.awake if report.state == "Awake" else spec.on_standby(report)
        is_refused = (namespace, pod.id.labels.get(WORKLOAD)) in self._measurements.resize_refusals
        if wanted != spec.requested and not (is_refused or pod.id.terminating):
            self._start(pod.id.uid, self._resize(namespace, pod, wanted))

    def follow(self, tasks: asyncio.TaskGroup) -> None:
        """Polls each pod that takes orders, and gives each the requests that its state calls for."""
        self._tasks = tasks
        if self._pods and not self._certifying:
            mint = partial(self._api.mint_token, self._account)
            self._certifying = tasks.create_task(keep_certified(self._signer, mint))
        for uid in self._listeners.keys() - self._pods.keys():
            self._listeners.pop(uid).cancel()
        for uid, (namespace, pod) in list(self._pods.items()):
            if uid not in self._listeners:
                self._listeners[uid] = tasks.create_task(repeat(partial(self._poll, uid), POLL_PAUSE_SECONDS))
            self._resize_to_fit(namespace, pod)
