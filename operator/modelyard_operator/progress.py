"""Asks running importers how far they are. Where a NetworkPolicy forbids that, status shows no progress."""

import asyncio
import contextlib

import aiohttp
from yarl import URL

from modelyard.launch import Progress
from modelyard_operator.cache import Cache
from modelyard_operator.observed.identity import parsed

POLL_SECONDS = 2
LARGEST_ANSWER = 8192


async def _ask(session: aiohttp.ClientSession, cache: Cache, uid: str, host: str, port: int) -> None:
    with contextlib.suppress(aiohttp.ClientError, TimeoutError, ValueError):
        async with session.get(
            URL.build(scheme="http", host=host, port=port), allow_redirects=False
        ) as response:
            answer = await response.content.read(LARGEST_ANSWER)
        if progress := parsed(Progress, answer.decode()):
            cache.observe_progress(uid, progress)


async def follow_downloads(cache: Cache) -> None:
    timeout = aiohttp.ClientTimeout(total=POLL_SECONDS)
    async with aiohttp.ClientSession(timeout=timeout, auto_decompress=False) as session:
        while True:
            addresses = {uid: pod.progress_at for uid, (_, pod) in cache.downloads.items() if pod.progress_at}
            questions = (_ask(session, cache, uid, *address) for uid, address in addresses.items())
            await asyncio.gather(asyncio.sleep(POLL_SECONDS), *questions)
