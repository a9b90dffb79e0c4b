import argparse
import asyncio
import os
import socket
from functools import partial
from typing import Any

import kopf
from yarl import URL

from modelyard_common import process
from modelyard_common.launch import SETTINGS_VARIABLE
from modelyard_operator import handlers
from modelyard_operator.runtime.controller import Controller
from modelyard_operator.runtime.kopf_session import Sessions
from modelyard_operator.runtime.kopf_settings import configure_logging
from modelyard_operator.runtime.memo import Memo
from modelyard_operator.settings import Settings

IDENTITY_VARIABLE = "MODELYARD_IDENTITY"


def _liveness_endpoint(address: str) -> str:
    host, _, port = address.rpartition(":")
    return str(URL.build(scheme="http", host=host or "0.0.0.0", port=int(port), path="/healthz"))


async def operate(health_address: str, liveness_address: str | None, stop_flag: asyncio.Event) -> None:
    configure_logging()
    settings = Settings.model_validate_json(os.environ[SETTINGS_VARIABLE])
    identity = os.environ.get(IDENTITY_VARIABLE) or f"{socket.gethostname()}-{os.getpid()}"
    controller = Controller(settings, identity, stop_flag)
    # Without an identity, kopf looks up the OS user's name, and the container's user has none.
    shared: dict[str, Any] = {"memo": Memo(controller, Sessions(controller)), "identity": identity}
    await process.serve_probes(health_address)
    tasks = await kopf.spawn_tasks(
        clusterwide=not settings.namespaces,
        namespaces=settings.namespaces,
        liveness_endpoint=liveness_address and _liveness_endpoint(liveness_address),
        stop_flag=stop_flag,
        # kopf's default lifecycle runs one handler per event, and patches the resource to trigger the next.
        lifecycle=kopf.lifecycles.all_at_once,
        **shared,
    )
    if gateway := settings.gateway:
        more = await kopf.spawn_tasks(
            registry=handlers.GATEWAY_REGISTRY, namespaces=[gateway.namespace], **shared
        )
        tasks = [*tasks, *more]
    await kopf.run_tasks(tasks)
    controller.raise_failure()


def main() -> None:
    parser = argparse.ArgumentParser(description=f"Modelyard's operator. Reads {SETTINGS_VARIABLE}.")
    parser.add_argument("--health-address", default=":8080", help="where /healthz and /metrics answer")
    parser.add_argument("--liveness-address", help="where kopf's own /healthz answers; nowhere when left out")
    arguments = parser.parse_args()
    process.run(partial(operate, arguments.health_address, arguments.liveness_address))


if __name__ == "__main__":
    main()
