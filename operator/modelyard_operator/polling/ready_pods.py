"""Polls ready pods for whether they can use their GPU, and for which API keys their Secret holds."""

import asyncio
from collections.abc import Callable, Iterable

import aiohttp

from modelyard_common.launch import KEYS_PATH, KeyReport
from modelyard_common.pod_client import get_text, pod_url
from modelyard_operator.cache import Cache
from modelyard_operator.observed.identity import parsed
from modelyard_operator.observed.kinds import Kind
from modelyard_operator.observed.pods import Pod
from modelyard_operator.polling.pod_metrics import read_metrics

# Short, since a reconcile waits for a pod's first answer, and a NetworkPolicy may drop the request.
ANSWER_SECONDS = 1
PODS_AT_ONCE = 50


class ReadyPods:
    def __init__(
        self, cache: Cache, session: aiohttp.ClientSession, enqueue: Callable[[str, list[str]], None]
    ) -> None:
        self._cache, self._session, self._enqueue = cache, session, enqueue
        self._polled = cache.measurements.polled
        self._gpu_problems, self._key_reports = (
            cache.measurements.gpu_problems,
            cache.measurements.key_reports,
        )

    async def _ask_about_gpu(self, pod: Pod) -> None:
        if pod.holds_gpu and self._gpu_problems.setdefault(pod.id.uid) is None:
            metrics = await read_metrics(self._session, pod, ANSWER_SECONDS)
            # If the pod went away during the request, nothing would ever remove this entry.
            if metrics and pod.id.uid in self._polled:
                self._gpu_problems[pod.id.uid] = metrics.gpu_problem
                self._cache.measurements.contexts[pod.id.uid] = metrics.max_total_tokens

    async def _ask_about_keys(self, pod: Pod) -> None:
        if pod.keys_at:
            self._key_reports.setdefault(pod.id.uid)
            text = await get_text(self._session, pod_url(*pod.keys_at, KEYS_PATH), ANSWER_SECONDS)
            if (report := parsed(KeyReport, text or "")) and pod.id.uid in self._polled:
                self._key_reports[pod.id.uid] = report

    def _answers(self, uid: str) -> tuple[object, object]:
        return self._gpu_problems.get(uid), self._key_reports.get(uid)

    async def _ask(self, pod: Pod) -> None:
        for ask in (self._ask_about_gpu, self._ask_about_keys):
            if pod.id.uid in self._polled:
                await ask(pod)

    async def ask_new(self, namespace: str, keys: Iterable[str]) -> None:
        """Polls a group's newly ready pods before its plan, so that status never reports an unusable GPU."""
        store = self._cache.store
        while pods := [
            pod
            for kind, name in self._cache.groups.group(namespace, keys)[1]
            if kind is Kind.POD
            and (uid := (pod := store.get(kind, namespace, name)).id.uid) in self._polled
            and not (uid in self._gpu_problems or uid in self._key_reports)
        ]:
            await asyncio.gather(*map(self._ask, pods))

    async def ask_again(self) -> None:
        """Polls all ready pods again, since a Secret can change and a pod may not have answered before."""
        turns = asyncio.Semaphore(PODS_AT_ONCE)

        async def again(namespace: str, pod: Pod) -> None:
            before = self._answers(pod.id.uid)
            async with turns:
                await self._ask(pod)
            if self._answers(pod.id.uid) != before:
                self._enqueue(namespace, [pod.id.uid])

        await asyncio.gather(*(again(*one) for one in list(self._polled.values())))
