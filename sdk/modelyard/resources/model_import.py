from typing import Annotated, ClassVar, Literal

from pydantic import Field

from modelyard.resources.envelope import AGE, MESSAGE, PHASE, Column, Resource, Status
from modelyard.resources.schema import Name, Rule, Schema, Size, matching
from modelyard.resources.settings import CheckedConfig, Needs, Requirements
from modelyard.tasks import Task

_REPO_PART = "[A-Za-z0-9_][-A-Za-z0-9_.]*"

Repo = Annotated[
    str,
    Field(max_length=193),
    matching(
        f"({_REPO_PART}/)?{_REPO_PART}",
        "must be a repo id such as HuggingFaceTB/SmolLM2-135M-Instruct, with no URL around it",
    ),
]
Revision = Annotated[
    str,
    Field(max_length=255),
    matching(r"[^\x00-\x20]+", "must be a branch, a tag or a commit, with no spaces"),
]
AccessMode = Literal["ReadWriteOnce", "ReadWriteMany"]


class HuggingFaceSource(Schema):
    repo: Repo
    """The repo's id, such as HuggingFaceTB/SmolLM2-135M-Instruct."""
    revision: Revision = "main"
    """A branch, tag or commit. It is resolved to a commit once, and again only when the source changes."""


class VolumeSource(Schema):
    claim_name: Name
    """A PersistentVolumeClaim in this namespace. It is mounted read-only."""
    path: str = Field(default=".", max_length=1024)
    """The model's folder on that volume. Under `modelyard run`, a local folder, relative to the manifest."""


class SecretRef(Schema):
    name: Name
    """A Secret in this namespace. Under `modelyard run`, one in the same file."""
    key: Annotated[str, Field(max_length=253), matching("[-._A-Za-z0-9]+", "must be a key of a Secret")]
    """The entry of its data."""


class HostedSource(Schema):
    provider: Literal["anthropic", "gemini"]
    """Whose API answers."""
    model: Annotated[
        str,
        Field(max_length=200),
        matching("(models/)?[A-Za-z0-9][-A-Za-z0-9_.:@]*", "must be the provider's name of a model"),
    ]
    """The provider's name for it. A Gemini model with `image` in its name is taken for `text2image`."""
    api_key_secret_ref: SecretRef
    """The provider's key. Pods follow a change of it, with no restart."""
    base_url: (
        Annotated[
            str,
            Field(max_length=2000),
            matching(r"https?://[^\x00-\x20?#@]+", "must be an http or https URL with no query or password"),
        ]
        | None
    ) = Field(default=None, alias="baseURL")
    """Where the provider's API is, if not at its usual address. The key is sent there."""


class Source(Schema):
    hugging_face: HuggingFaceSource | None = None
    """A public repo on the Hugging Face hub, or on the mirror that the chart names."""
    volume: VolumeSource | None = None
    """Files that are already in the cluster. Nothing is copied."""
    hosted: HostedSource | None = None
    """A model that Anthropic or Google runs. It has no files, and its pods need no GPU."""


ONE_SOURCE = Rule(
    "[has(self.huggingFace), has(self.volume), has(self.hosted)].exists_one(given, given)",
    lambda source: [source.hugging_face, source.volume, source.hosted].count(None) == 2,
    "set exactly one source: huggingFace, volume or hosted",
)


class Storage(Schema):
    storage_class_name: Name | None = None
    """The cluster's default class when left out."""
    access_modes: list[AccessMode] = Field(default=["ReadWriteOnce"], min_length=1, max_length=2)
    """Without ReadWriteMany, all the model's pods run on one node."""
    size: Size | None = None
    """When left out, the files' size and a tenth, rounded up to whole GiB."""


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
    config: CheckedConfig | None = None
    """Defaults for every deployment of this model."""
    requirements: Requirements | None = None
    """What a pod of this model needs. A value set here is never replaced by an estimate."""
    storage: Storage | None = None
    """The claim that a download goes into. A change downloads into a new claim."""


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


class ModelFacts(Schema):
    revision: str | None = None
    """The commit."""
    task: Task
    """The task that was asked for or detected."""
    parameters: int | None = None
    """The count in the safetensors headers."""
    linear_parameters: int | None = None
    """Those of them that `quantization` shrinks."""
    dtype: str | None = None
    """The type that the checkpoint's config names."""
    weight_bytes: int
    """The size of the weight files."""
    total_bytes: int
    """The size of all the files that are loaded."""
    context_tokens: int | None = None
    """The most tokens that the model attends to."""
    cache_values_per_token: int | None = None
    """The keys and values that attention keeps for each token."""
    minimum_vram_bytes: int | None = None
    """What the app says that it needs."""


def hosted_facts(hosted: HostedSource, task: Task | None) -> ModelFacts:
    paints = hosted.provider == "gemini" and "image" in hosted.model
    return ModelFacts(
        task=task or (Task.TEXT2IMAGE if paints else Task.TEXT2TEXT), weight_bytes=0, total_bytes=0
    )


class Inspection(Schema):
    source_id: str
    """A hash of the source and task that were inspected."""
    facts: ModelFacts
    """What the files say about the model."""


class ModelImportStatus(Status):
    revision: str | None = None
    """The commit that the source was resolved to."""
    task: Task | None = None
    """What the model is served as."""
    parameters: int | None = None
    """The number of parameters."""
    size: str | None = None
    """The size of the files that are loaded."""
    requirements: Needs | None = None
    """What one pod needs on a GPU, with the import's own config."""
    inspection: Inspection | None = None
    """The operator's record of the model, from which pods and claims are sized."""


class ModelImport(Resource):
    """A model, fetched once."""

    plural: ClassVar[str] = "modelimports"
    columns: ClassVar[tuple[Column, ...]] = (
        PHASE,
        Column("Task", ".status.task"),
        Column("Size", ".status.size"),
        Column("Parameters", ".status.parameters", "integer", priority=1),
        Column("Revision", ".status.revision", priority=1),
        AGE,
        MESSAGE,
    )

    kind: Literal["ModelImport"] = "ModelImport"
    spec: Annotated[ModelImportSpec, HOSTED_TASK]
    """The model and where to keep it."""
    status: ModelImportStatus | None = None
    """What was found, and how far the import has come."""
