"""How the importer and the server are started, and how they report back.

The operator and `modelyard run` both pass one JSON document in SPEC_VARIABLE, and read a Report
from the file that REPORT_VARIABLE names. In a pod, that file is the termination message.
"""

import os
from pathlib import Path
from typing import Self

from modelyard.errors import ModelError
from modelyard.resources.model_import import HuggingFaceSource, ModelFacts
from modelyard.resources.reasons import Reason
from modelyard.resources.schema import Schema
from modelyard.resources.settings import Accelerator, Config
from modelyard.tasks import Task

SPEC_VARIABLE = "MODELYARD_SPEC"
REPORT_VARIABLE = "MODELYARD_REPORT"
IMPORTER_MODULE = "modelyard_serving.importer"
SERVER_MODULE = "modelyard_serving"

# The folder that a finished download has, under its destination.
MODEL_FOLDER = "model"
# The importer's exit code when trying again cannot help.
EXIT_PERMANENT = 3
# Kubernetes cuts a termination message at 4096 bytes, and JSON spends up to 6 on a character.
LONGEST_MESSAGE = 600


def cache_folder() -> Path:
    """Where downloads and compiled models are kept. In a pod, this lasts as long as the pod."""
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache").absolute() / "modelyard"


class ImportOrder(Schema):
    """Inspects `hugging_face` or `folder`. With a `destination`, also downloads into it."""

    hugging_face: HuggingFaceSource | None = None
    folder: str | None = None
    task: Task | None = None
    destination: str | None = None


class ServedAdapter(Schema):
    name: str
    folder: str


class ServingSpec(Schema):
    model: str
    revision: str | None = None
    task: Task
    folder: str
    accelerator: Accelerator = "auto"
    gpus: int = 1
    config: Config = Config()
    adapters: tuple[ServedAdapter, ...] = ()


class Failure(Schema):
    reason: Reason
    message: str


class Report(Schema):
    facts: ModelFacts | None = None
    failure: Failure | None = None

    @classmethod
    def of_error(cls, error: ModelError) -> Self:
        message = " ".join(str(error).encode(errors="replace").decode().split())
        if len(message) > LONGEST_MESSAGE:
            message = message[: LONGEST_MESSAGE - 3] + "..."
        return cls(failure=Failure(reason=error.reason, message=message))

    def send(self) -> None:
        if path := os.environ.get(REPORT_VARIABLE):
            Path(path).write_text(self.model_dump_json(exclude_none=True), encoding="utf-8")
