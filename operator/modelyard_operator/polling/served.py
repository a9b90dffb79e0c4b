"""Polls the pods that have adapters to copy or checks to run, until they have finished."""

import asyncio
from collections.abc import Callable, Iterator

import aiohttp

from modelyard_common.pod_client import get_text, pod_url
from modelyard_common.served import SERVED_PATH, ServedReport
from modelyard_operator.cache import Cache
from modelyard_operator.observed.identity import parsed
from modelyard_operator.observed.kinds import Kind
from modelyard_operator.observed.pods import Pod

SERVED_SECONDS, ANSWER_SECONDS = 0.2, 2


class ServedReports:
    def __init__(
        self, cache: Cache, session: aiohttp.ClientSession, enqueue: Callable[[str, list[str]], None]
    ) -> None:
        self._cache, self._session, self._enqueue = cache, session, enqueue
        self._reports = cache.measurements.served_reports
        # A task for each pod's uid, so that a pod that does not answer delays no other.
        self._asking: dict[str, asyncio.Task[None]] = {}

    def _unfinished(self) -> Iterator[tuple[str, Pod]]:
        for (namespace, workload), served in self._cache.measurements.served.items():
            members = self._cache.groups.members(namespace, f"workload/{workload}")
            for pod in (
                self._cache.store.get(kind, namespace, name) for kind, name in members if kind is Kind.POD
            ):
                report = self._reports.get(pod.id.uid)
                has_work = not report.is_complete(served) if report else served.adapters or served.runs
                # A pod that is not ready may yet find that an adapter does not fit.
                if pod.reports_at and not pod.id.terminating and (has_work or (report and not pod.ready)):
                    yield namespace, pod

    async def _ask(self, namespace: str, pod: Pod) -> None:
        assert pod.reports_at
        text = await get_text(self._session, pod_url(*pod.reports_at, SERVED_PATH), ANSWER_SECONDS)
        report, uid = parsed(ServedReport, text or ""), pod.id.uid
        is_same_pod = self._cache.store.get(Kind.POD, namespace, pod.id.name) == pod
        if report and is_same_pod and report != self._reports.get(uid):
            self._reports[uid] = report
            self._enqueue(namespace, [uid])

    async def ask(self) -> None:
        self._asking = {uid: task for uid, task in self._asking.items() if not task.done()}
        for namespace, pod in self._unfinished():
            if pod.id.uid not in self._asking:
                self._asking[pod.id.uid] = asyncio.create_task(self._ask(namespace, pod))
