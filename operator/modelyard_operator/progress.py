"""Asks running importers how far they are. Where a NetworkPolicy forbids that, status shows no progress."""

import asyncio

from modelyard.launch import Progress
from modelyard_kube.asking import ask, pod_session, pod_url
from modelyard_operator.measurements import Measurements
from modelyard_operator.observed.identity import parsed

POLL_SECONDS = 2


async def follow_downloads(measurements: Measurements) -> None:
    async def look(uid: str, host: str, port: int) -> None:
        if progress := parsed(Progress, await ask(session, pod_url(host, port), POLL_SECONDS) or ""):
            measurements.observe_progress(uid, progress)

    async with pod_session() as session:
        while True:
            pods = [pod for _, pod in measurements.downloads.values()]
            looks = (look(pod.id.uid, *pod.progress_at) for pod in pods if pod.progress_at)
            await asyncio.gather(asyncio.sleep(POLL_SECONDS), *looks)
