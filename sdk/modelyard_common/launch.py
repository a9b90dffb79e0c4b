"""The specs that the importer and the server are started with, and the reports that they send back.

The operator and `modelyard run` both pass one JSON document in SPEC_VARIABLE, and read a Report
from the file that REPORT_VARIABLE names. In a pod, that file is the termination message.
"""

import os
from pathlib import Path
from typing import Annotated, Self

from pydantic import Field

from modelyard.errors import ModelError
from modelyard.resources.checks import Check
from modelyard.resources.model_import import ModelFacts
from modelyard.resources.rate_limits import Limits
from modelyard.resources.reasons import Reason
from modelyard.resources.schema import Json, Schema
from modelyard.resources.settings import Accelerator, Config, conflict, vllm_setting
from modelyard.resources.sources import (
    ApiKeysRef,
    HostedSource,
    HuggingFaceSource,
    OciSource,
    S3Source,
    names_callers,
)
from modelyard.tasks import Task

SPEC_VARIABLE = "MODELYARD_SPEC"
REPORT_VARIABLE = "MODELYARD_REPORT"
# In a pod: the mount paths of the model volumes. A model's files must not link outside them.
VOLUMES_VARIABLE = "MODELYARD_VOLUMES"
# The environment variable that holds the chart's values for the operator.
SETTINGS_VARIABLE = "MODELYARD_SETTINGS"
IMPORTER_MODULE = "modelyard_serving.importer"
SECRET_WAITER_MODULE = "modelyard_serving.importer.waiting"
FILE_SERVER_MODULE = "modelyard_serving.importer.file_server"
COPIER_MODULE = "modelyard_serving.importer.copier"
SERVER_MODULE = "modelyard_serving"
# The worker pods of a replica that spans nodes run this module. The variable has the leader's address.
WORKER_MODULE, LEADER_VARIABLE = "modelyard_serving.engines.vllm.worker", "MODELYARD_LEADER"
# The path of a Python interpreter that has vLLM installed.
VLLM_PYTHON_VARIABLE = "MODELYARD_VLLM_PYTHON"
# The port at which a server reports on its callers: their usage at /metrics, and a KeyReport at KEYS_PATH.
METRICS_PORT_VARIABLE, KEYS_PATH = "MODELYARD_METRICS_PORT", "/keys"
STANDBY_VARIABLE = "MODELYARD_STANDBY"
# A server that found no usable GPU exports this, with the label `cause`.
GPU_UNUSABLE_METRIC = "modelyard_gpu_unusable"
CONTEXT_METRIC = "modelyard_max_total_tokens"
LAST_REQUEST_METRIC = "modelyard_last_request_timestamp_seconds"

# The subfolder of the destination that holds a finished download.
MODEL_FOLDER = "model"
# The importer's exit code when trying again cannot help.
EXIT_PERMANENT = 3
# Kubernetes cuts a termination message at 4096 bytes, and JSON spends up to 6 on a character.
LONGEST_MESSAGE = 600
MOST_KEY_HASHES = 2000
# Advice for a server that exits because of a missing Secret. The kubelet's backoff is up to 5 minutes.
RESTART_ADVICE = "Once that is corrected, the pod starts within 5 minutes, or at once if you delete it."


def cache_folder() -> Path:
    """The folder for local downloads and for compiled CPU kernels."""
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache").absolute() / "modelyard"


class ImporterSpec(Schema):
    """Inspects `hugging_face`, `s3`, `oci` or `folder`. With a `destination`, also downloads into it."""

    hugging_face: HuggingFaceSource | None = None
    s3: S3Source | None = None
    oci: OciSource | None = None
    folder: str | None = None
    task: Task | None = None
    destination: str | None = None
    app: str | None = None
    # The revision that inspecting S3 or a registry found. An S3 download fails if the files have changed.
    revision: str | None = None
    # A folder with one file for each entry of the source's Secret.
    secret_folder: str | None = None
    # Certificates to trust beside the image's own, as PEM.
    ca_bundle: str | None = None
    # The port at which to serve Progress.
    progress_port: int | None = None
    # The engine, if it is already known. A model that it cannot serve is not downloaded.
    engine: str | None = None


def remote_code_problem(facts: ModelFacts, config: Config, switch: str | None) -> str | None:
    """Says why remote code cannot run. `switch` names the permission besides the config that is missing."""
    wanted, trusted = facts.needs_remote_code, config.trust_remote_code
    if trusted and switch:
        return f"config.trustRemoteCode also needs {switch}."
    if wanted and not trusted:
        both = f", and {switch}" if switch else ""
        return f"Only the model's own code can load it. If you trust that, set config.trustRemoteCode{both}."
    return None


def no_keys_message(secret: ApiKeysRef) -> str:
    where = f"its entry {secret.key}" if secret.key else "any entry"
    return f"When the pod last looked, the Secret {secret.name} was missing, or had no key in {where}."


class SecretWait(Schema):
    """The Secret waiter's spec. It exits when the folder's fingerprint changes, or after `seconds`."""

    secret_folder: str
    fingerprint: str
    seconds: int | None = None


class FileServerSpec(Schema):
    """Serves a folder below the path /TOKEN/."""

    folder: str
    token: str
    port: int


class CopierSpec(Schema):
    """Makes `folder` from the URL that the pod's Served has under `id`."""

    id: str
    folder: str
    served_file: str
    progress_port: int


class Progress(Schema):
    done_bytes: int = 0
    # Why a transfer is being tried again.
    trouble: str | None = None


class Peers(Schema):
    """The replicas that share rate limits: the addresses of all, and of those that are ready."""

    addresses: tuple[str, ...] = ()
    ready: tuple[str, ...] = ()
    port: int = 0


class ReplicaLimits(Schema):
    limits: Limits = Limits()
    peers: Peers = Peers()
    # For a user's own image that is built on 0.2.0. Its server divides the limits by this.
    replicas: int = 1


class Trust(Schema):
    """How a pod knows that a request is the gateway's, or the operator's."""

    namespace: str
    # The user name of the sender's ServiceAccount. Empty if there is none.
    sender: str
    # The keys with which the API server signs ServiceAccount tokens, as a JWK set.
    keys: Json


class KeyReport(Schema):
    """What a pod finds in the API key Secret, which the operator cannot read."""

    # The callers that have a key. Empty if nobody can call, and [""] if callers have no names.
    callers: list[str]
    hashes: list[Annotated[str, Field(pattern="^[0-9a-f]{8}$")]] = Field(max_length=MOST_KEY_HASHES)
    # Where the Secret has a malformed key, such as "line 2 of the entry search".
    unusable: list[str] = Field(default_factory=list)


class ServedAdapter(Schema):
    name: str
    folder: str


class StandbySettings(Schema):
    """For a pod that holds its weights only while the operator gives it room."""

    # Without this, the pod only waits for its share of a GPU before it loads.
    sleeps: bool = False
    # Its CPU request while it is awake, if its requests shrink on standby.
    cpu: str | None = None
    # What its copy of the weights takes of the node's disk.
    disk_bytes: int = 0


class ServingSpec(Schema):
    model: str
    revision: str | None = None
    task: Task
    folder: str
    accelerator: Accelerator = "auto"
    gpus: int = 1
    # A field that is None is not sent, since an older server in a user's image refuses unknown fields.
    nodes: int | None = None
    # The VRAM that the pod may use on each GPU, if it shares its GPUs with other pods.
    vram_bytes: int | None = None
    # The weights that each GPU must hold.
    weight_bytes_per_gpu: int | None = None
    # Whether vLLM is to take the longest context that its GPUs hold, in place of the estimate in `config`.
    fits_context: bool | None = None
    draft_folder: str | None = None
    # The deployment's name, unless several deployments may share the pod.
    deployment: str | None = None
    config: Config = Config()
    # The adapters that are loaded at the start, and stay.
    adapters: tuple[ServedAdapter, ...] = ()
    # If adapters come and go: how many of their parameters the pod may hold in memory.
    adapter_parameters: int | None = None
    # Only `modelyard run` sets these. The server exits unless they pass.
    checks: tuple[Check, ...] | None = None
    app: str | None = None
    hosted: HostedSource | None = None
    # The file that holds the provider's API key for a hosted model.
    key_file: str | None = None
    # The file with the callers' API keys, or with named callers a folder, and the Secret that it comes from.
    caller_keys_file: str | None = None
    caller_keys_secret: ApiKeysRef | None = None
    # Each caller's key file, which `modelyard run` passes in place of that folder.
    caller_files: dict[str, str] | None = None
    # A file that holds ReplicaLimits, so that rate limits can change without a rollout.
    limits_file: str | None = None
    # A file that holds Trust. With it, only the gateway may call, and it names the caller.
    trust_file: str | None = None
    # It comes from STANDBY_VARIABLE, which an older server ignores.
    standby: StandbySettings | None = None

    @property
    def sleeps(self) -> bool:
        return self.standby is not None and self.standby.sleeps

    @property
    def names_callers(self) -> bool:
        return names_callers(self.caller_keys_secret) or self.trust_file is not None

    @property
    def takes_adapters(self) -> bool:
        return bool(self.adapters or self.adapter_parameters)

    def conflict(self) -> str | None:
        """Describes settings that cannot be combined, or returns None."""
        if self.task is Task.TEXT2TEXT and not self.hosted:
            return conflict(self.config, self.gpus, self.nodes or 1)
        config = self.config
        text_only = {
            "adapters": self.takes_adapters,
            "config.engine": config.engine == "vllm",
            vllm_setting(config, self.nodes or 1): True,
            "config.chatTemplate": config.chat_template and self.task is not Task.RERANK,
            # A user's own app may support these settings for any task.
            "config.quantization": config.quantization != "none" and not self.app,
            "requirements.gpus above 1": self.gpus > 1 and not self.app,
        }
        kind = "hosted" if self.hosted else f"a {self.task} model"
        setting = next((name for name, is_set in text_only.items() if name and is_set), None)
        return setting and f"{setting} is for text2text models that run in the pod, and this one is {kind}."


class Failure(Schema):
    reason: Reason
    message: str

    @classmethod
    def of(cls, error: ModelError) -> Self:
        message = " ".join(str(error).encode(errors="replace").decode().split())
        if len(message) > LONGEST_MESSAGE:
            message = message[: LONGEST_MESSAGE - 3] + "..."
        return cls(reason=error.reason, message=message)


class Report(Schema):
    facts: ModelFacts | None = None
    failure: Failure | None = None
    # The fingerprint of the Secret with which the importer failed.
    secret_fingerprint: str | None = None

    @classmethod
    def of_error(cls, error: ModelError) -> Self:
        return cls(failure=Failure.of(error))

    def send(self) -> None:
        if path := os.environ.get(REPORT_VARIABLE):
            Path(path).write_text(self.model_dump_json(exclude_none=True), encoding="utf-8")
