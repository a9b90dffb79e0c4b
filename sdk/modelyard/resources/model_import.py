from typing import Annotated, ClassVar, Literal

from pydantic import Field

from modelyard.resources.envelope import AGE, MESSAGE, PHASE, Column, Resource, Status
from modelyard.resources.schema import Name, Rule, Schema, Size, matching
from modelyard.resources.settings import NO_DRAFT_MODEL, CheckedConfig, CheckedRequirements, Needs
from modelyard.resources.sources import (
    ONE_SOURCE,
    HostedSource,
    Source,
)
from modelyard.tasks import Task

AccessMode = Literal["ReadWriteOnce", "ReadWriteMany"]


class Storage(Schema):
    storage_class_name: Name | None = None
    """The cluster's default class when left out."""
    access_modes: list[AccessMode] = Field(default=["ReadWriteOnce"], min_length=1, max_length=2)
    """Without ReadWriteMany, pods on other nodes copy the files."""
    size: Size | None = None
    """When left out, the files' size and a tenth, rounded up to whole GiB."""
    per_pod: bool = Field(default=False, strict=True)
    """Makes no PVC. Each pod downloads the pinned files to its node's disk, so it can run on any node."""


NO_CLAIM = Rule(
    "!has(self.perPod) || !self.perPod || !(has(self.storageClassName) || has(self.size))",
    lambda storage: not (storage.per_pod and (storage.storage_class_name or storage.size)),
    "perPod makes no claim: leave out storageClassName and size",
)


class ModelImportSpec(Schema):
    source: Annotated[Source, ONE_SOURCE]
    """Where the model comes from. Set exactly one."""
    task: Task | None = None
    """What the model is served as. Detected when left out."""
    app: (
        Annotated[
            str,
            Field(max_length=256),
            matching(r"[A-Za-z_][A-Za-z0-9_.]*:[A-Za-z_][A-Za-z0-9_.]*", "must be package.module:Class"),
        ]
        | None
    ) = None
    """Your own subclass of a task's app, as `package.module:Class`."""
    image: (
        Annotated[
            str, Field(max_length=512), matching("[A-Za-z0-9][-A-Za-z0-9_.:/@]*", "must be an image's name")
        ]
        | None
    ) = None
    """An image, built on the serving image, that holds `app`. See the chart's `serving.allowedImages`."""
    config: Annotated[CheckedConfig, NO_DRAFT_MODEL] | None = None
    """Defaults for every deployment of this model."""
    requirements: CheckedRequirements | None = None
    """What a pod of this model needs. A value set here is never replaced by an estimate."""
    storage: Annotated[Storage, NO_CLAIM] | None = None
    """The PVC that a download goes into. A change downloads into a new PVC."""


HOSTED_TASK = Rule(
    "!has(self.source.hosted) || !has(self.task) || self.task == 'text2text'"
    " || (self.task == 'text2image' && self.source.hosted.provider == 'gemini')",
    lambda spec: (
        not spec.source.hosted
        or spec.task in (None, Task.TEXT2TEXT)
        or (spec.task, spec.source.hosted.provider) == (Task.TEXT2IMAGE, "gemini")
    ),
    "a hosted model's task is text2text, or for gemini also text2image",
)

PER_POD_DOWNLOADS = Rule(
    "!has(self.storage) || !has(self.storage.perPod) || !self.storage.perPod"
    " || has(self.source.huggingFace) || has(self.source.s3) || has(self.source.oci)",
    lambda spec: not (spec.storage and spec.storage.per_pod) or spec.source.address is not None,
    "storage.perPod is for the sources oci, huggingFace and s3",
)
IDENTITY_FOR_JOBS = Rule(
    "!has(self.storage) || !has(self.storage.perPod) || !self.storage.perPod"
    " || !has(self.source.s3) || !has(self.source.s3.serviceAccountName)",
    lambda spec: (
        not (spec.storage and spec.storage.per_pod and spec.source.s3 and spec.source.s3.service_account_name)
    ),
    "with storage.perPod, the model's own pods would get the identity of serviceAccountName: leave one out",
)


class TextFeatures(Schema):
    chat: bool = False
    """Whether it has a chat template."""
    tool_format: str | None = None
    """A tool call as it writes one. Absent if it has no format of its own."""
    reasoning_format: str | None = None
    """The markers around its reasoning, if it reasons."""
    images: bool = False
    """Whether it reads images."""
    why_serial: str | None = None
    """Why the built-in engine runs one request at a time, where the config shows that."""
    batched_tokens: int | None = None
    """The greatest `maxTotalTokens` at which the built-in engine batches it, if there is such a limit."""


class ModelFacts(Schema):
    revision: str | None = None
    """The commit, or an image's digest. For S3, a hash of the files' names, sizes and ETags."""
    task: Task
    """The task that was asked for or detected."""
    parameters: int | None = None
    """The count in the safetensors headers, with packed weights unpacked."""
    linear_parameters: int | None = None
    """Those of them that `quantization` shrinks."""
    dtype: str | None = None
    """The type that the checkpoint's config names, or else that of most of its weights."""
    quantization: str | None = None
    """The method by which the checkpoint was quantized."""
    weight_bytes: int
    """The size of the weight files."""
    total_bytes: int
    """The size of all the files that are loaded."""
    context_tokens: int | None = None
    """The most tokens that the model attends to."""
    cache_values_per_token: int | None = None
    """The keys and values for each token, in the layers that keep all tokens."""
    window_values_per_token: int | None = None
    """The same in the layers that keep a sliding window."""
    window_tokens: int | None = None
    """The length of that window."""
    state_bytes: int | None = None
    """What convolution, state-space and linear-attention layers keep for each sequence."""
    kv_heads: int | None = None
    """The fewest KV heads of any layer, and 1 for latent attention. On more GPUs, vLLM keeps copies."""
    features: TextFeatures | None = None
    """What a text model can do."""
    minimum_vram_bytes: int | None = None
    """What the app says that it needs."""
    why_not_vllm: str | None = None
    """Why `engine: auto` does not give it to vLLM."""
    needs_remote_code: bool | None = None
    """Whether only the model's own code can load it."""


def hosted_facts(hosted: HostedSource, task: Task | None) -> ModelFacts:
    makes_images = hosted.provider == "gemini" and "image" in hosted.model
    return ModelFacts(
        task=task or (Task.TEXT2IMAGE if makes_images else Task.TEXT2TEXT), weight_bytes=0, total_bytes=0
    )


class Inspection(Schema):
    source_id: str
    """A hash of the source and task that were inspected."""
    facts: ModelFacts
    """What the files say about the model."""


class ModelImportStatus(Status):
    revision: str | None = None
    """The commit or digest that the source was resolved to. For S3, a hash of names, sizes and ETags."""
    task: Task | None = None
    """What the model is served as."""
    parameters: int | None = None
    """The number of parameters."""
    size: str | None = None
    """The size of the files that are loaded."""
    progress: str | None = None
    """How much of them has been downloaded, such as `42%`."""
    requirements: Needs | None = None
    """What one pod needs on a GPU, with the import's own config."""
    inspection: Inspection | None = None
    """The operator's record of the model, from which pods and PVCs are sized."""


class ModelImport(Resource):
    """A model, fetched once."""

    plural: ClassVar[str] = "modelimports"
    columns: ClassVar[tuple[Column, ...]] = (
        PHASE,
        Column("Task", ".status.task"),
        Column("Size", ".status.size"),
        Column("Progress", ".status.progress"),
        Column("Parameters", ".status.parameters", "integer", priority=1),
        Column("Revision", ".status.revision", priority=1),
        AGE,
        MESSAGE,
    )

    kind: Literal["ModelImport"] = "ModelImport"
    spec: Annotated[ModelImportSpec, HOSTED_TASK, PER_POD_DOWNLOADS, IDENTITY_FOR_JOBS]
    """The model and where to keep it."""
    status: ModelImportStatus | None = None
    """What was found, and how far the import has come."""
