"""Runs a background job repeatedly, and keeps going if a run raises."""

import asyncio
import logging
from collections.abc import Awaitable, Callable

from modelyard_operator import metrics

logger = logging.getLogger(__name__)

LEAST_SECONDS_AFTER_ERROR = 1


async def repeat(job: Callable[[], Awaitable[None]], seconds: float) -> None:
    """Runs `job` forever, with a pause of `seconds` after each run."""
    while True:
        try:
            await job()
        except Exception:
            metrics.ERRORS.labels("poll").inc()
            logger.exception("A background job failed, and runs again")
            await asyncio.sleep(LEAST_SECONDS_AFTER_ERROR)
        await asyncio.sleep(seconds)
