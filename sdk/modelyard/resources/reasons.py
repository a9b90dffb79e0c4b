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
    TERMINATING = "Terminating"


class Reason(StrEnum):
    phase: Phase
    meaning: str

    def __new__(cls, value: str, phase: Phase = Phase.FAILED, meaning: str = "") -> Self:
        reason = str.__new__(cls, value)
        reason._value_, reason.phase, reason.meaning = value, phase, meaning
        return reason

    IMPORTED = "Imported", Phase.READY, "The model's files are in place."
    SERVING = "Serving", Phase.READY, "Every replica runs the current spec and answers."
    SLEEPING = "Sleeping", Phase.READY, "It is idle and has no pods. The next request wakes it."
    STANDBY = "Standby", Phase.READY, "Its pod runs, and has freed its memory. The next request wakes it."
    WAKING = "Waking", Phase.READY, "A pod is starting, and the gateway holds the requests meanwhile."
    ROUTING = "Routing", Phase.READY, "The ModelRoute has its names, and a target or a fallback answers."
    ACTIVE = (
        "Active",
        Phase.READY,
        "The gateway knows the ModelCaller. The message tells of its keys and budget.",
    )
    INSPECTING = "Inspecting", Phase.IMPORTING, "A Job is reading the model's commit, task and size."
    DOWNLOADING = "Downloading", Phase.IMPORTING, "A Job is copying the model's files into its PVC."
    LOADING = "Loading", Phase.STARTING, "Pods are pulling the image or loading the model."
    CHECKING = "Checking", Phase.STARTING, "Pods are running `spec.checks`, or reading a new adapter."
    SCALED_TO_ZERO = (
        "ScaledToZero",
        Phase.STOPPED,
        "It is paused: `replicas` is 0, and no request wakes it. Raise that.",
    )
    IMPORT_MISSING = (
        "ImportMissing",
        Phase.PENDING,
        "A `modelRef` names no ModelImport in this namespace. Apply one, or correct the name.",
    )
    WAITING_FOR_IMPORT = "WaitingForImport", Phase.PENDING, "The ModelImport is still at work."
    CLAIM_NOT_BOUND = (
        "ClaimNotBound",
        Phase.PENDING,
        "The PVC has no volume yet. If that lasts, set `storage.storageClassName` to a class that exists.",
    )
    IN_USE = (
        "InUse",
        Phase.TERMINATING,
        "The ModelImport was deleted, and stays for as long as a ModelDeployment runs it.",
    )
    VOLUME_ELSEWHERE = (
        "VolumeElsewhere",
        Phase.PENDING,
        "The model's volume holds its pods to one node or zone, which has no room. "
        "Give `source.volume` a ReadWriteMany claim.",
    )
    VOLUME_NOT_MOUNTED = (
        "VolumeNotMounted",
        Phase.PENDING,
        "The node cannot mount a volume. Check the PVC's storage and its driver.",
    )
    NO_GPU_NODE = (
        "NoGpuNode",
        Phase.PENDING,
        "No node offers enough GPUs. Add one with its device plugin, lower `requirements.gpus`, or set "
        "`accelerator` to cpu.",
    )
    GPU_TOO_SMALL = (
        "GpuTooSmall",
        Phase.PENDING,
        "For a GPU to fit, set `config.quantization`, raise `requirements.gpus`, or add a larger one.",
    )
    NOT_ENOUGH_MEMORY = (
        "NotEnoughMemory",
        Phase.PENDING,
        "No node has that much memory free. Add one, or lower `requirements.memory` or `config.cacheTokens`.",
    )
    NODE_CORDONED = (
        "NodeCordoned",
        Phase.PENDING,
        "A node that suits the pod is cordoned, and no other takes it. Uncordon it, or add a node.",
    )
    UNSCHEDULABLE = (
        "Unschedulable",
        Phase.PENDING,
        "No node has room for the pod. Free or add one, or change `requirements`, `accelerator` or `pod`.",
    )
    WAITING_FOR_ROOM = (
        "WaitingForRoom",
        Phase.PENDING,
        "It starts when a model that may give way is idle. To start sooner, add a node.",
    )
    TARGET_MISSING = (
        "TargetMissing",
        Phase.PENDING,
        "Apply it, or correct the ModelRoute. The route's other targets answer meanwhile.",
    )
    NO_TARGET_ANSWERS = (
        "NoTargetAnswers",
        Phase.PENDING,
        "No target or fallback of the ModelRoute can answer.",
    )
    MODEL_MISSING = (
        "ModelMissing",
        Phase.PENDING,
        "Apply it, or correct the ModelCaller's `models`. The caller's other models answer meanwhile.",
    )
    PRICE_MISSING = (
        "PriceMissing",
        Phase.PENDING,
        "A ModelCaller with `budget.cost` is refused by a model with no `price`. Give the model one, or "
        "leave it out of `models`. The caller's other models answer meanwhile.",
    )
    KEY_TAKEN = (
        "KeyTaken",
        Phase.FAILED,
        "Two ModelCallers have the same key, and the older one is charged for it. Remove it from one.",
    )
    NOT_ON_GATEWAY = (
        "NotOnGateway",
        Phase.FAILED,
        "Routes, ModelCallers and `requireCaller` need the gateway. Check the chart's `gateway.enabled`, and "
        "the namespace's label `modelyard.dev/gateway`.",
    )
    HUB_UNREACHABLE = (
        "HubUnreachable",
        Phase.IMPORTING,
        "The hub or the store did not answer, stalled or broke off. This is retried. "
        "Check its address, and the chart's `importer.proxy` and `importer.caBundle`.",
    )
    REPO_NOT_FOUND = (
        "RepoNotFound",
        Phase.FAILED,
        "The repo or bucket is misspelt, or private. Correct the source, or give it a Secret.",
    )
    GATED_REPO = (
        "GatedRepo",
        Phase.FAILED,
        "Accept the repo's terms on the hub, and give that account's token in `tokenSecretRef`.",
    )
    ACCESS_DENIED = (
        "AccessDenied",
        Phase.FAILED,
        "The hub or the store refuses the credentials. Correct the Secret.",
    )
    CHECKSUM_MISMATCH = (
        "ChecksumMismatch",
        Phase.FAILED,
        "The file arrived with wrong bytes three times. Repair the mirror or store, and delete the Job.",
    )
    FILES_DAMAGED = (
        "FilesDamaged",
        Phase.FAILED,
        "An import's PVC is repaired by a Job, and the pod then starts. With `perPod`, delete the pod. "
        "In a folder of your own that you changed on purpose, delete modelyard.json.",
    )
    SOURCE_CHANGED = (
        "SourceChanged",
        Phase.FAILED,
        "The files in S3 have changed since the inspection. Put them in a new folder, and change `uri`.",
    )
    REVISION_NOT_FOUND = (
        "RevisionNotFound",
        Phase.FAILED,
        "The repo has no such branch, tag or commit. Correct `source.huggingFace.revision`.",
    )
    FOLDER_NOT_FOUND = (
        "FolderNotFound",
        Phase.FAILED,
        "`source.s3.uri` has no files, or `source.volume.path` is no folder that the pod's user can read.",
    )
    UNSUPPORTED_MODEL = (
        "UnsupportedModel",
        Phase.FAILED,
        "The files are damaged, or their format, architecture or task is not served. Pick another source.",
    )
    REMOTE_CODE_NEEDED = (
        "RemoteCodeNeeded",
        Phase.FAILED,
        "If you trust the model's code, set `config.trustRemoteCode` and the chart's "
        "`serving.allowRemoteCode`.",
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
    ADAPTER_UNAVAILABLE = (
        "AdapterUnavailable",
        Phase.FAILED,
        "A pod cannot copy an adapter's files, or they have changed. It keeps trying.",
    )
    CHECK_FAILED = (
        "CheckFailed",
        Phase.FAILED,
        "An entry of `checks` did not get the answer that it expects. What served before still does.",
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
    NOT_ALLOWED = (
        "NotAllowed",
        Phase.FAILED,
        "The chart does not allow that URL, variable, annotation or priority, or a model with no key. "
        "The message names the chart's value.",
    )
    SECRET_MISSING = (
        "SecretMissing",
        Phase.FAILED,
        "A Secret, or its entry, was missing or unusable when a pod last looked. Once it is corrected, an "
        "import goes on within 2 minutes, and a model within 5, or at once if you delete its pod.",
    )
    OUT_OF_MEMORY = (
        "OutOfMemory",
        Phase.FAILED,
        "The pod hit its memory limit. Raise `requirements.memory`, or for a Job `importer.memory`.",
    )
    GPU_OUT_OF_MEMORY = (
        "GpuOutOfMemory",
        Phase.FAILED,
        "The GPU is full. Raise `requirements.vram` or `gpus`, quantize, or lower `maxTotalTokens`.",
    )
    ROLLOUT_TIMED_OUT = (
        "RolloutTimedOut",
        Phase.FAILED,
        "The new pod took the old one's GPU, and was not ready within the chart's `serving.handoverSeconds`.",
    )
    LOAD_FAILED = "LoadFailed", Phase.FAILED, "Loading the model raised the error that the message quotes."
    CRASHED = "Crashed", Phase.FAILED, "The process ended unexpectedly. It is started again."
    NAME_TAKEN = (
        "NameTaken",
        Phase.FAILED,
        "Someone else's Service has the ModelDeployment's name, or another resource a name of the "
        "ModelRoute. Rename one of the two.",
    )
    QUOTA_EXCEEDED = (
        "QuotaExceeded",
        Phase.FAILED,
        "The namespace's ResourceQuota has no room. Raise it, or lower the setting that the message names.",
    )
    REJECTED = (
        "Rejected",
        Phase.FAILED,
        "The API server refused an object, because of a policy or a wrong value in `pod`.",
    )
