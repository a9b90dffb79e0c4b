"""Learns from a pod's metrics which callers its Secret has, since the operator cannot read that."""

import asyncio
import re
from collections.abc import Callable

import aiohttp

from modelyard import ModelDeployment
from modelyard_kube.pod_client import get_text, pod_url
from modelyard_operator.cache import Cache
from modelyard_operator.observed.kinds import Kind

ANSWER_SECONDS = 2
POLL_SECONDS = 5
CALLER = re.compile(r'^modelyard_prompt_tokens_total\{caller="([^"]+)"\}', re.MULTILINE)


async def _ask(cache: Cache, session: aiohttp.ClientSession, deployment: ModelDeployment) -> frozenset[str]:
    namespace, workload = (
        deployment.metadata.namespace or "",
        deployment.status and deployment.status.workload,
    )
    for kind, name in cache.groups.members(namespace, f"workload/{workload}"):
        if kind is Kind.POD and (pod := cache.store.get(kind, namespace, name)).ready and pod.serves_at:
            metrics = await get_text(session, pod_url(*pod.serves_at) / "metrics", ANSWER_SECONDS)
            return frozenset(CALLER.findall(metrics or ""))
    return frozenset()


async def follow_callers(
    cache: Cache, session: aiohttp.ClientSession, enqueue: Callable[[str, list[str]], None]
) -> None:
    known = cache.measurements.callers
    while True:
        asked = dict(cache.measurements.with_caller_limits)
        answers = await asyncio.gather(*(_ask(cache, session, one) for one in asked.values()))
        for (uid, deployment), names in zip(asked.items(), answers, strict=True):
            if names and names != known.get(uid):
                known[uid] = names
                enqueue(deployment.metadata.namespace or "", [uid])
        for uid in known.keys() - cache.measurements.with_caller_limits.keys():
            del known[uid]
        await asyncio.sleep(POLL_SECONDS)
