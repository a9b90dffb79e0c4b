"""Polls running importers for their progress. If a NetworkPolicy blocks that, status shows no progress."""

import asyncio
from collections.abc import Callable

import aiohttp

from modelyard_common.launch import Progress
from modelyard_common.pod_client import get_text, pod_url
from modelyard_operator.cache.measurements import Measurements
from modelyard_operator.observed.identity import parsed

ANSWER_SECONDS = 2


async def ask_importers(
    measurements: Measurements, session: aiohttp.ClientSession, enqueue: Callable[[str, list[str]], None]
) -> None:
    async def look(namespace: str, uid: str, host: str, port: int) -> None:
        progress = parsed(Progress, await get_text(session, pod_url(host, port), ANSWER_SECONDS) or "")
        if progress and uid in measurements.downloads and measurements.progress.get(uid) != progress:
            measurements.progress[uid] = progress
            enqueue(namespace, [uid])

    pods = measurements.downloads.values()
    await asyncio.gather(
        *(look(namespace, pod.id.uid, *pod.progress_at) for namespace, pod in pods if pod.progress_at)
    )
