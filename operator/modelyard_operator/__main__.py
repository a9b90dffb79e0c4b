import argparse
import asyncio
import logging
import os
import signal
import socket
import sys
from itertools import chain

from aiohttp import web
from prometheus_client import CONTENT_TYPE_LATEST, REGISTRY, generate_latest
from pythonjsonlogger.json import JsonFormatter

from modelyard_operator import metrics
from modelyard_operator.api import Api, connect
from modelyard_operator.control_loop import RESOURCES, ControlLoop
from modelyard_operator.leadership import Candidate
from modelyard_operator.progress import follow_downloads
from modelyard_operator.settings import SETTINGS_VARIABLE, Settings

logger = logging.getLogger("modelyard_operator")

IDENTITY_VARIABLE = "MODELYARD_IDENTITY"


async def _serve_probes(address: str) -> None:
    async def healthz(_: web.Request) -> web.Response:
        return web.json_response({"status": "ok"})

    async def scrape(_: web.Request) -> web.Response:
        return web.Response(body=generate_latest(), headers={"Content-Type": CONTENT_TYPE_LATEST})

    app = web.Application()
    app.add_routes([web.get("/healthz", healthz), web.get("/metrics", scrape)])
    await (runner := web.AppRunner(app, access_log=None)).setup()
    host, _, port = address.rpartition(":")
    await web.TCPSite(runner, host or None, int(port)).start()


async def _lead(api: Api, settings: Settings, candidate: Candidate | None) -> None:
    if candidate:
        await candidate.win()
    metrics.LEADER.set(1)
    loop = ControlLoop(api, settings)
    REGISTRY.register(metrics.ResourcesByPhase(lambda: chain.from_iterable(map(loop.cache.views, RESOURCES))))
    async with asyncio.TaskGroup() as tasks:
        for work in (loop.run(), follow_downloads(loop.cache), *([candidate.hold()] if candidate else [])):
            tasks.create_task(work)


async def operate(settings: Settings, health_address: str) -> None:
    stop = asyncio.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        asyncio.get_running_loop().add_signal_handler(number, stop.set)
    identity = os.environ.get(IDENTITY_VARIABLE) or f"{socket.gethostname()}-{os.getpid()}"
    async with connect() as api:
        await _serve_probes(health_address)
        candidate = Candidate(api, settings.lease, identity) if settings.lease else None
        async with asyncio.TaskGroup() as tasks:
            turn = tasks.create_task(_lead(api, settings, candidate))
            await stop.wait()
            turn.cancel()
        if candidate:
            await candidate.resign()


def _log_as_json() -> None:
    handler = logging.StreamHandler()
    names = {"levelname": "level", "name": "logger", "exc_info": "exception"}
    handler.setFormatter(
        JsonFormatter("%(levelname)s %(name)s %(message)s", rename_fields=names, timestamp="time")
    )
    logging.basicConfig(level=logging.INFO, handlers=[handler])
    logging.captureWarnings(True)


def main() -> None:
    parser = argparse.ArgumentParser(description=f"Modelyard's operator. Reads {SETTINGS_VARIABLE}.")
    parser.add_argument("--health-address", default=":8080", help="where /healthz and /metrics answer")
    arguments = parser.parse_args()
    _log_as_json()
    try:
        asyncio.run(
            operate(Settings.model_validate_json(os.environ[SETTINGS_VARIABLE]), arguments.health_address)
        )
    except Exception:
        logger.exception("The operator ends")
        sys.exit(1)


if __name__ == "__main__":
    main()
