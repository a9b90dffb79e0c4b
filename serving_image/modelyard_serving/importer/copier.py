"""The init container of a pod that cannot mount its model's volume, and copies the files to its node."""

import asyncio
import logging
import os
import sys
from pathlib import Path

import aiohttp
from pydantic import ValidationError

from modelyard.errors import ModelError
from modelyard_common.launch import SPEC_VARIABLE, CopierSpec, Report
from modelyard_common.served import Served
from modelyard_serving.importer import progress
from modelyard_serving.secret_files import read_text
from modelyard_serving.store.copying import copy_files

logger = logging.getLogger(__name__)

PAUSE_SECONDS = 0.2


def _url(spec: CopierSpec) -> str | None:
    try:
        return Served.model_validate_json(read_text(Path(spec.served_file)), extra="ignore").urls.get(spec.id)
    except ValidationError:
        return None


async def copy(spec: CopierSpec, meter: progress.ProgressMeter) -> None:
    """Waits for the Job, and for its successor if it is evicted."""
    while not Path(spec.folder).exists():  # noqa: ASYNC240
        try:
            if url := _url(spec):
                return await copy_files(url, Path(spec.folder), meter.advance)
        except (aiohttp.ClientError, TimeoutError):
            meter.note_trouble("The Job that serves the volume does not answer. Let the pods reach its port.")
        await asyncio.sleep(PAUSE_SECONDS)
    return None


def main() -> int:
    spec, meter = CopierSpec.model_validate_json(os.environ[SPEC_VARIABLE]), progress.ProgressMeter()
    progress.serve(meter, spec.progress_port)
    try:
        asyncio.run(copy(spec, meter))
    except ModelError as error:
        logger.error("%s", error)
        Report.of_error(error).send()
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
