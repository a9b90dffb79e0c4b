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


class Source(Schema):
    hugging_face: HuggingFaceSource | None = None
    """A public repo on the Hugging Face hub, or on the mirror that the chart names."""
    volume: VolumeSource | None = None
    """Files that are already in the cluster. Nothing is copied."""


ONE_SOURCE = Rule(
    "has(self.huggingFace) != has(self.volume)",
    lambda source: (source.hugging_face is None) != (source.volume is None),
    "set exactly one source: huggingFace or volume",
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
    config: CheckedConfig | None = None
    """Defaults for every deployment of this model."""
    requirements: Requirements | None = None
    """What a pod of this model needs. A value set here is never replaced by an estimate."""
    storage: Storage | None = None
    """The claim that a download goes into. A change downloads into a new claim."""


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
    spec: ModelImportSpec
    """The model and where to keep it."""
    status: ModelImportStatus | None = None
    """What was found, and how far the import has come."""
