"""Copies an adapter's files into the pod, from the Job that serves its volume."""

import asyncio
import shutil
from http import HTTPStatus
from pathlib import Path

import aiohttp
from yarl import URL

from modelyard.errors import ModelError
from modelyard.quantities import MIB
from modelyard.resources.reasons import Reason
from modelyard_common.launch import Failure
from modelyard_serving.store.files import stays_inside

TIMEOUT = aiohttp.ClientTimeout(sock_connect=3, sock_read=30)


async def _copy(session: aiohttp.ClientSession, url: URL, partial: Path) -> None:
    async with session.get(url) as listing:
        if listing.status == HTTPStatus.UNPROCESSABLE_ENTITY:
            failure = Failure.model_validate_json(await listing.read())
            raise ModelError(failure.reason, failure.message)
        listing.raise_for_status()
        names = await listing.json()
    for number, name in enumerate(names):
        if not stays_inside(name):
            raise ModelError(Reason.UNSUPPORTED_MODEL, f"The adapter's file {name} leads out of its folder.")
        (path := partial / name).parent.mkdir(parents=True, exist_ok=True)
        async with session.get(url / str(number), raise_for_status=True) as response:
            with path.open("wb") as file:
                async for chunk in response.content.iter_chunked(MIB):
                    await asyncio.to_thread(file.write, chunk)


async def copy_files(url: str, folder: Path) -> None:
    """Makes `folder` only once it is whole. Raises aiohttp's errors if the Job does not answer."""
    (partial := folder.with_suffix(".partial")).mkdir(parents=True, exist_ok=True)
    try:
        async with aiohttp.ClientSession(timeout=TIMEOUT, read_bufsize=MIB) as session:
            await _copy(session, URL(url), partial)
        partial.rename(folder)
    finally:
        shutil.rmtree(partial, ignore_errors=True)
