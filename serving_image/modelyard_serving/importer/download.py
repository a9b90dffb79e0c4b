"""Fills a destination, so that the model's files appear there all at once or not at all."""

import errno
import fcntl
import logging
import os
import shutil
from pathlib import Path
from typing import Literal

from modelyard.errors import ModelError
from modelyard.launch import MODEL_FOLDER
from modelyard.quantities import format_size
from modelyard.resources.model_import import HuggingFaceSource, ModelFacts
from modelyard.resources.reasons import Reason
from modelyard.resources.schema import Schema
from modelyard.tasks import Task
from modelyard_serving.importer.hub import HubRepo
from modelyard_serving.importer.inspection import inspect

logger = logging.getLogger(__name__)

RECORD = "modelyard.json"


class Record(Schema):
    """Lies beside the files, and says what they are."""

    format: Literal[1] = 1
    repo: str
    facts: ModelFacts


def _flush(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def _fill(source: HuggingFaceSource, task: Task | None, destination: Path, app: str | None) -> ModelFacts:
    repo = HubRepo(source)
    facts, names = inspect(repo, task, app)
    # A later try finds the finished files here, and skips them.
    staging = destination / f"partial-{facts.revision}"
    logger.info("Downloading %s of %s at %s", format_size(facts.total_bytes), source.repo, facts.revision)
    for name in names:
        _flush(repo.download(name, staging))
        logger.info("Downloaded %s", name)
    (staging / RECORD).write_text(Record(repo=source.repo, facts=facts).model_dump_json())
    _flush(staging / RECORD)
    shutil.rmtree(staging / ".cache", ignore_errors=True)
    staging.rename(destination / MODEL_FOLDER)
    return facts


def download(
    source: HuggingFaceSource, task: Task | None, destination: Path, app: str | None = None
) -> ModelFacts:
    record = destination / MODEL_FOLDER / RECORD
    try:
        destination.mkdir(parents=True, exist_ok=True)
        with (destination / "lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if record.exists():
                return Record.model_validate_json(record.read_bytes(), extra="ignore").facts
            return _fill(source, task, destination, app)
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            raise ModelError(Reason.DISK_FULL, Reason.DISK_FULL.meaning) from error
        raise
