"""Every reason that the Ready condition can give. The troubleshooting page is generated from this."""

from enum import StrEnum
from typing import Self


class Phase(StrEnum):
    PENDING = "Pending"
    IMPORTING = "Importing"
    STARTING = "Starting"
    READY = "Ready"
    STOPPED = "Stopped"
    FAILED = "Failed"


class Reason(StrEnum):
    phase: Phase
    meaning: str

    def __new__(cls, value: str, phase: Phase = Phase.FAILED, meaning: str = "") -> Self:
        reason = str.__new__(cls, value)
        reason._value_, reason.phase, reason.meaning = value, phase, meaning
        return reason

    IMPORTED = "Imported", Phase.READY, "The model's files are in place."
    SERVING = "Serving", Phase.READY, "Every replica runs the current spec and answers."
    INSPECTING = "Inspecting", Phase.IMPORTING, "A Job is reading the model's commit, task and size."
    DOWNLOADING = "Downloading", Phase.IMPORTING, "A Job is copying the model's files into its claim."
    LOADING = "Loading", Phase.STARTING, "Pods are pulling the image or loading the model."
    SCALED_TO_ZERO = "ScaledToZero", Phase.STOPPED, "`replicas` is 0. Raise it to serve again."
    IMPORT_MISSING = (
        "ImportMissing",
        Phase.PENDING,
        "A `modelRef` names no ModelImport in this namespace. Apply one, or correct the name.",
    )
    WAITING_FOR_IMPORT = "WaitingForImport", Phase.PENDING, "The ModelImport is still at work."
    CLAIM_NOT_BOUND = (
        "ClaimNotBound",
        Phase.PENDING,
        "The claim has no volume yet. If that lasts, set `storage.storageClassName` to a class that exists.",
    )
    UNSCHEDULABLE = (
        "Unschedulable",
        Phase.PENDING,
        "No node has room for the pod. Add one, lower `requirements`, or change `accelerator`.",
    )
    HUB_UNREACHABLE = (
        "HubUnreachable",
        Phase.IMPORTING,
        "The hub did not answer, or broke off. This is retried; check the chart's `huggingFace.endpoint`.",
    )
    REPO_NOT_FOUND = (
        "RepoNotFound",
        Phase.FAILED,
        "The repo is misspelt, private or gated. Correct `source.huggingFace.repo`.",
    )
    REVISION_NOT_FOUND = (
        "RevisionNotFound",
        Phase.FAILED,
        "The repo has no such branch, tag or commit. Correct `source.huggingFace.revision`.",
    )
    FOLDER_NOT_FOUND = (
        "FolderNotFound",
        Phase.FAILED,
        "`source.volume.path` is no folder that user 65532 can read. Correct the path or its permissions.",
    )
    UNSUPPORTED_MODEL = (
        "UnsupportedModel",
        Phase.FAILED,
        "The files are damaged, or their format, architecture or task is not served. Pick another source.",
    )
    UNSUPPORTED_CONFIG = (
        "UnsupportedConfig",
        Phase.FAILED,
        "The settings do not go together, or the chart has no image for them. The message says which.",
    )
    ADAPTER_MISMATCH = (
        "AdapterMismatch",
        Phase.FAILED,
        "An entry of `adapters` is no adapter, or was trained on another model. The message says which.",
    )
    DISK_FULL = "DiskFull", Phase.FAILED, "The volume ran out of space. Raise `storage.size`."
    IMAGE_NOT_PULLED = (
        "ImageNotPulled",
        Phase.FAILED,
        "The node cannot pull the serving image. Check the chart's `serving.image` and `imagePullSecrets`.",
    )
    IMAGE_NOT_ALLOWED = (
        "ImageNotAllowed",
        Phase.FAILED,
        "The ModelImport's `image` matches no entry of the chart's `serving.allowedImages`.",
    )
    SECRET_MISSING = (
        "SecretMissing",
        Phase.FAILED,
        "`apiKeySecretRef` names no Secret in this namespace, or no usable entry of it. The pod tries again.",
    )
    OUT_OF_MEMORY = (
        "OutOfMemory",
        Phase.FAILED,
        "The pod hit its memory limit. Raise `requirements.memory`, or for a Job `importer.memory`.",
    )
    LOAD_FAILED = "LoadFailed", Phase.FAILED, "Loading the model raised the error that the message quotes."
    CRASHED = "Crashed", Phase.FAILED, "The process ended unexpectedly. It is started again."
    NAME_TAKEN = (
        "NameTaken",
        Phase.FAILED,
        "Someone else's Service has the ModelDeployment's name. Rename one of the two.",
    )
    REJECTED = (
        "Rejected",
        Phase.FAILED,
        "The API server refused an object, because of a quota or a policy. The message quotes it.",
    )
