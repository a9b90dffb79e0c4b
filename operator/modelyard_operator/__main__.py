import argparse
import asyncio
import os
import socket
from functools import partial
from itertools import chain

from prometheus_client import REGISTRY

from modelyard.launch import SETTINGS_VARIABLE
from modelyard_kube import process
from modelyard_kube.client import connect
from modelyard_operator import metrics
from modelyard_operator.api import Api
from modelyard_operator.control_loop import RESOURCES, ControlLoop
from modelyard_operator.leadership import Candidate
from modelyard_operator.progress import follow_downloads
from modelyard_operator.scaling.autoscaler import Autoscaler
from modelyard_operator.settings import Settings

IDENTITY_VARIABLE = "MODELYARD_IDENTITY"


async def _lead(api: Api, settings: Settings, candidate: Candidate | None) -> None:
    if candidate:
        await candidate.win()
    metrics.LEADER.set(1)
    loop = ControlLoop(api, settings)
    REGISTRY.register(metrics.ResourcesByPhase(lambda: chain.from_iterable(map(loop.cache.views, RESOURCES))))
    async with asyncio.TaskGroup() as tasks:
        for work in (loop.run(), follow_downloads(loop.cache.measurements), Autoscaler(loop.cache).run()):
            tasks.create_task(work)
        if candidate:
            tasks.create_task(candidate.hold())


async def operate(health_address: str, stop: asyncio.Event) -> None:
    settings = Settings.model_validate_json(os.environ[SETTINGS_VARIABLE])
    identity = os.environ.get(IDENTITY_VARIABLE) or f"{socket.gethostname()}-{os.getpid()}"
    async with connect(Api) as api:
        await process.serve_probes(health_address)
        candidate = Candidate(api, settings.lease, identity) if settings.lease else None
        async with asyncio.TaskGroup() as tasks:
            turn = tasks.create_task(_lead(api, settings, candidate))
            await stop.wait()
            turn.cancel()
        if candidate:
            await candidate.resign()


def main() -> None:
    parser = argparse.ArgumentParser(description=f"Modelyard's operator. Reads {SETTINGS_VARIABLE}.")
    parser.add_argument("--health-address", default=":8080", help="where /healthz and /metrics answer")
    process.run(partial(operate, parser.parse_args().health_address))


if __name__ == "__main__":
    main()
