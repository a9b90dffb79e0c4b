"""A long-running process: its logs, its signals, and its port for probes and metrics."""

import asyncio
import gc
import logging
import signal
import sys
from collections.abc import Awaitable, Callable

from aiohttp import web
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from pythonjsonlogger.json import JsonFormatter

logger = logging.getLogger(__name__)


async def listen(runner: web.BaseRunner, address: str) -> web.TCPSite:
    """Starts listening at `address`, which is HOST:PORT, or :PORT for every interface."""
    host, _, port = address.rpartition(":")
    await (site := web.TCPSite(runner, host or None, int(port), backlog=1024)).start()
    return site


async def serve_probes(address: str, *more: web.RouteDef) -> web.AppRunner:
    async def healthz(_: web.Request) -> web.Response:
        return web.json_response({"status": "ok"})

    async def scrape(_: web.Request) -> web.Response:
        return web.Response(body=generate_latest(), headers={"Content-Type": CONTENT_TYPE_LATEST})

    app = web.Application()
    app.add_routes([web.get("/healthz", healthz), web.get("/metrics", scrape), *more])
    await (runner := web.AppRunner(app, access_log=None, shutdown_timeout=0.1)).setup()
    await listen(runner, address)
    return runner


def run(work: Callable[[asyncio.Event], Awaitable[None]]) -> None:
    """Runs `work` with JSON logging, and passes it an event that SIGTERM and SIGINT set."""

    async def main() -> None:
        stop = asyncio.Event()
        for number in (signal.SIGTERM, signal.SIGINT):
            asyncio.get_running_loop().add_signal_handler(number, stop.set)
        await work(stop)

    handler, names = (
        logging.StreamHandler(),
        {"levelname": "level", "name": "logger", "exc_info": "exception"},
    )
    handler.setFormatter(
        JsonFormatter("%(levelname)s %(name)s %(message)s", rename_fields=names, timestamp="time")
    )
    logging.basicConfig(level=logging.INFO, handlers=[handler])
    logging.captureWarnings(True)
    # One page of a list far exceeds the default threshold of 700, and would trigger many collections.
    gc.set_threshold(50_000)
    try:
        asyncio.run(main())
    except Exception:
        logger.exception("The process ends")
        sys.exit(1)
