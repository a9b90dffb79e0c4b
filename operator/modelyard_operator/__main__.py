import argparse
import asyncio
import logging
import os

from modelyard_operator.api import connect
from modelyard_operator.control_loop import ControlLoop
from modelyard_operator.settings import SETTINGS_VARIABLE, Settings
from modelyard_operator.watching import watch


async def operate(settings: Settings, health_address: str) -> None:
    async with connect() as api, asyncio.TaskGroup() as tasks:
        loop = ControlLoop(api, settings)
        await loop.list_everything()
        reconciling = tasks.create_task(loop.run())
        await watch(loop.cache, health_address)
        reconciling.cancel()


def main() -> None:
    parser = argparse.ArgumentParser(description=f"Modelyard's operator. Reads {SETTINGS_VARIABLE}.")
    parser.add_argument("--health-address", default="0.0.0.0:8080", help="where /healthz answers")
    arguments = parser.parse_args()
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(levelname)s %(name)s: %(message)s")
    for chatty in ("kopf.objects", "aiohttp.access"):
        logging.getLogger(chatty).setLevel(logging.WARNING)
    asyncio.run(
        operate(Settings.model_validate_json(os.environ[SETTINGS_VARIABLE]), arguments.health_address)
    )


if __name__ == "__main__":
    main()
