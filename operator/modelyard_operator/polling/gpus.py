"""Asks each ready pod that holds a GPU whether it can use it. Under `auto` it serves either way."""

import asyncio
import contextlib
from collections.abc import Callable, Iterable

import aiohttp
from prometheus_client.parser import text_string_to_metric_families

from modelyard._internal.launch import GPU_UNUSABLE_METRIC, LONGEST_MESSAGE
from modelyard_kube.pod_client import get_text, pod_url
from modelyard_operator.cache import Cache
from modelyard_operator.observed.kinds import Kind
from modelyard_operator.observed.pods import Pod

# A plan waits for the first answer, and a NetworkPolicy may drop the request.
ANSWER_SECONDS = 1
RETRY_SECONDS = 30


def _cause(metrics: str) -> str:
    own = "\n".join(line for line in metrics.split("\n") if line.startswith(GPU_UNUSABLE_METRIC))
    # A pod may answer anything.
    with contextlib.suppress(ValueError, LookupError):
        for family in text_string_to_metric_families(own):
            return " ".join(family.samples[0].labels["cause"].split())[:LONGEST_MESSAGE]
    return ""


class GpuCheck:
    def __init__(self, cache: Cache, session: aiohttp.ClientSession) -> None:
        self._cache, self._session = cache, session
        self._problems = cache.measurements.gpu_problems

    async def _ask(self, pod: Pod) -> None:
        assert pod.serves_at
        self._problems[pod.id.uid] = None
        metrics = await get_text(self._session, pod_url(*pod.serves_at, "/metrics"), ANSWER_SECONDS)
        # The entry goes with the pod.
        if metrics is not None and pod.id.uid in self._problems:
            self._problems[pod.id.uid] = _cause(metrics)

    async def ask_new_pods(self, namespace: str, keys: Iterable[str]) -> None:
        """Before each plan of that group, so that status never names a GPU that is not in use."""
        while pods := [
            pod
            for kind, name in self._cache.groups.group(namespace, keys)[1]
            if kind is Kind.POD
            and (pod := self._cache.store.get(kind, namespace, name)).ready
            and pod.serves_at
            and pod.holds_gpu
            and pod.id.uid not in self._problems
        ]:
            await asyncio.gather(*map(self._ask, pods))

    async def ask_silent_pods(self, enqueue: Callable[[str, list[str]], None]) -> None:
        async def again(namespace: str, pod: Pod) -> None:
            await self._ask(pod)
            if self._problems.get(pod.id.uid):
                enqueue(namespace, [pod.id.uid])

        while True:
            await asyncio.sleep(RETRY_SECONDS)
            silent = {uid for uid, problem in self._problems.items() if problem is None}
            pods = self._cache.store.items(Kind.POD) if silent else ()
            await asyncio.gather(*(again(namespace, pod) for namespace, pod in pods if pod.id.uid in silent))
