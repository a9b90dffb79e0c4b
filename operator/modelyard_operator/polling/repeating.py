"""Runs a background job again and again, whatever one run of it raises."""

import asyncio
import logging
from collections.abc import Awaitable, Callable

from modelyard_operator import metrics

logger = logging.getLogger(__name__)

LEAST_SECONDS_AFTER_ERROR = 1


async def repeat(job: Callable[[], Awaitable[None]], seconds: float) -> None:
    """Pauses for that long after each run."""
    while True:
        try:
            await job()
        except Exception:
            metrics.ERRORS.labels("poll").inc()
            logger.exception("A background job failed, and runs again")
            await asyncio.sleep(LEAST_SECONDS_AFTER_ERROR)
        await asyncio.sleep(seconds)
