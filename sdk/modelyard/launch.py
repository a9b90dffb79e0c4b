"""How the importer and the server are started, and how they report back.

The operator and `modelyard run` both pass one JSON document in SPEC_VARIABLE, and read a Report
from the file that REPORT_VARIABLE names. In a pod, that file is the termination message.
"""

import os
from pathlib import Path
from typing import Self

from modelyard.errors import ModelError
from modelyard.resources.model_import import HostedSource, HuggingFaceSource, ModelFacts
from modelyard.resources.reasons import Reason
from modelyard.resources.schema import Schema
from modelyard.resources.settings import Accelerator, Config, conflict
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
    app: str | None = None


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
    app: str | None = None
    hosted: HostedSource | None = None
    # Holds the hosted model's key.
    key_file: str | None = None

    def conflict(self) -> str | None:
        """What is wrong with its settings, taken together."""
        if self.task is Task.TEXT2TEXT and not self.hosted:
            return conflict(self.config, self.gpus)
        config = self.config
        text_only = {
            "adapters": self.adapters,
            "config.engine": config.engine != "builtin",
            "config.chatTemplate": config.chat_template,
            # A user's own app may know what to do with these.
            "config.quantization": config.quantization != "none" and not self.app,
            "requirements.gpus above 1": self.gpus > 1 and not self.app,
        }
        kind = "hosted" if self.hosted else f"a {self.task} model"
        setting = next((name for name, is_set in text_only.items() if is_set), None)
        return setting and f"{setting} is for text2text models that run in the pod, and this one is {kind}."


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
