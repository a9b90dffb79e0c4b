"""Where a model comes from."""

import re
from typing import Annotated, Literal

from pydantic import Field, model_validator

from modelyard.resources import images, repos
from modelyard.resources.schema import Name, Rule, Schema, matching, without_nulls

Repo = Annotated[
    str,
    Field(max_length=repos.LONGEST),
    matching(
        repos.ANY_FORM,
        "must be a repo's id, such as HuggingFaceTB/SmolLM2-135M-Instruct, "
        "its URL on the hub or its hf:// name",
    ),
]
Revision = Annotated[
    str,
    Field(max_length=255),
    matching(r"[^\x00-\x20]+", "must be a branch, a tag or a commit, with no spaces"),
]
Url = Annotated[
    str,
    Field(max_length=2000),
    matching(r"https?://[^\x00-\x20?#@]+", "must be an http or https URL with no query or password"),
]
SecretKey = Annotated[
    str, Field(max_length=253), matching(r"\.?[-_A-Za-z0-9][-._A-Za-z0-9]*", "must be a key of a Secret")
]
Patterns = Annotated[list[Annotated[str, Field(min_length=1, max_length=256)]], Field(max_length=64)]
DOCKER_CONFIG_ENTRY = ".dockerconfigjson"
ACCESS_KEY_ENTRIES = ("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "AWS_SESSION_TOKEN")


class ApiKeysRef(Schema):
    name: Name
    """A Secret in this namespace. Under `modelyard run`, one in the same file."""
    key: SecretKey | None = None
    """The entry of its data. When left out, each entry is one caller: its name, and its keys."""


class SecretRef(ApiKeysRef):
    key: SecretKey
    """The entry of its data."""

    @property
    def entries(self) -> list[str]:
        return [self.key]


def names_callers(keys: ApiKeysRef | None) -> bool:
    return keys is not None and keys.key is None


class CredentialsRef(Schema):
    name: Name
    """A Secret in this namespace. Under `modelyard run`, one in the same file."""
    key: SecretKey | None = None
    """An entry that holds an AWS credentials file. When left out, the entries `AWS_ACCESS_KEY_ID`,
    `AWS_SECRET_ACCESS_KEY` and, if it is there, `AWS_SESSION_TOKEN` are read."""

    @property
    def entries(self) -> list[str]:
        return sorted({*ACCESS_KEY_ENTRIES, *filter(None, [self.key])})


class HuggingFaceSource(Schema):
    repo: Repo
    """The repo's id, such as HuggingFaceTB/SmolLM2-135M-Instruct, its URL on the hub or its `hf://` name."""
    revision: Revision = "main"
    """A branch, tag or commit. It is resolved to a commit once, and again only when the source changes."""
    token_secret_ref: SecretRef | None = None
    """An access token, for a gated or private repo."""
    allow_patterns: Patterns | None = None
    """Only files that match one of these, such as `*.json`, are considered. A star also matches `/`."""
    ignore_patterns: Patterns | None = None
    """Files that match one of these are never fetched."""

    @model_validator(mode="before")
    @classmethod
    def _by_its_id(cls, value: object) -> object:
        repo = value.get("repo") if isinstance(value, dict) else None
        if not (isinstance(value, dict) and isinstance(repo, str) and (found := repos.parse_repo(repo))):
            return value
        if found[1] and value.get("revision") not in (None, "main"):
            return value
        return without_nulls({**value, "repo": found[0], "revision": found[1] or value.get("revision")})


ONE_REVISION = Rule(
    f"self.revision == 'main' || !{matching(repos.WITH_REVISION, '', 'self.repo').cel}",
    lambda source: not re.fullmatch(repos.WITH_REVISION, source.repo),
    "repo names a revision already: leave out revision, or write the repo's id",
)


class S3Source(Schema):
    uri: Annotated[
        str,
        Field(max_length=1100),
        matching(r"s3://[A-Za-z0-9][-A-Za-z0-9_.]*(/[^\x00-\x1f]*)?", "must be s3://BUCKET/FOLDER"),
    ]
    """The model's folder, as `s3://BUCKET/FOLDER`."""
    endpoint: Url | None = None
    """The store's URL, which the chart's `serving.allowedEndpoints` must list. AWS when left out."""
    region: (
        Annotated[
            str,
            Field(max_length=63),
            matching("[A-Za-z0-9]([-A-Za-z0-9]*[A-Za-z0-9])?", "must be a region such as eu-west-1"),
        ]
        | None
    ) = None
    """The bucket's region. When left out, the cluster's with `serviceAccountName`, and else `us-east-1`."""
    credentials_secret_ref: CredentialsRef | None = None
    """An access key. Requests are anonymous when this and `serviceAccountName` are left out."""
    service_account_name: Name | None = None
    """A ServiceAccount with a cloud identity, out of the chart's `importer.allowedServiceAccounts`."""


ONE_IDENTITY = Rule(
    "!has(self.credentialsSecretRef) || !has(self.serviceAccountName)",
    lambda source: not (source.credentials_secret_ref and source.service_account_name),
    "set either credentialsSecretRef or serviceAccountName",
)


class PullSecretRef(Schema):
    name: Name
    """A Secret of the type `kubernetes.io/dockerconfigjson` in this namespace."""

    @property
    def entries(self) -> list[str]:
        return [DOCKER_CONFIG_ENTRY]


class OciSource(Schema):
    image: Annotated[
        str,
        Field(max_length=512),
        matching(images.REFERENCE, "must be REGISTRY/REPOSITORY with :TAG or @DIGEST, in lower case"),
    ]
    """Such as `registry.example.com/ml/chat:1`. The chart's `serving.allowedEndpoints` must list its host.
    A tag is resolved to a digest once. Write `http://` before a registry that has no TLS."""
    pull_secret_ref: PullSecretRef | None = None
    """A login. Requests are anonymous when left out."""


class VolumeSource(Schema):
    claim_name: Name
    """A PersistentVolumeClaim in this namespace. It is mounted read-only."""
    path: str = Field(default=".", max_length=1024)
    """The model's folder on that volume. Under `modelyard run`, a local folder, relative to the manifest."""


class HostedSource(Schema):
    provider: Literal["anthropic", "gemini", "openai"]
    """Whose API answers. `openai` with `baseURL` is any service that has OpenAI's chat route."""
    model: Annotated[
        str,
        Field(max_length=200),
        matching("[A-Za-z0-9@][-A-Za-z0-9_.:@/+]*", "must be the provider's name of a model"),
    ]
    """The provider's name for it. A Gemini model with `image` in its name is taken for `text2image`."""
    api_key_secret_ref: SecretRef
    """The provider's key. Pods follow a change of it, with no restart."""
    base_url: Url | None = Field(default=None, alias="baseURL")
    """Where the provider's API is, if not at its usual address. The key is sent there, so the chart's
    `serving.allowedEndpoints` must list it."""


# Anthropic's and Gemini's clients put the name into a URL's path.
PLAIN_MODEL = matching("(models/)?[A-Za-z0-9][-A-Za-z0-9_.:@]*", "", "self.model")
MODEL_OF_PROVIDER = Rule(
    f"self.provider == 'openai' || {PLAIN_MODEL.cel}",
    lambda source: source.provider == "openai" or PLAIN_MODEL.holds(source.model),
    "model must be the provider's name of a model",
)


class Source(Schema):
    hugging_face: Annotated[HuggingFaceSource, ONE_REVISION] | None = None
    """A repo on the Hugging Face hub, or on the mirror that the chart names."""
    s3: Annotated[S3Source, ONE_IDENTITY] | None = Field(default=None, alias="s3")
    """A folder in S3, or in a store that speaks its protocol."""
    oci: OciSource | None = None
    """A ModelPack or ORAS artifact, or an image that holds a model, in an OCI registry."""
    volume: VolumeSource | None = None
    """Files that are already in the cluster. Nothing is copied."""
    hosted: Annotated[HostedSource, MODEL_OF_PROVIDER] | None = None
    """A model that a provider runs. It has no files, and its pods need no GPU."""

    @property
    def address(self) -> str | None:
        """The repo, S3 URI or OCI image to download. None for a volume or a hosted model."""
        if self.oci:
            return self.oci.image
        return self.hugging_face.repo if self.hugging_face else self.s3.uri if self.s3 else None

    @property
    def secret_ref(self) -> SecretRef | CredentialsRef | PullSecretRef | None:
        """The Secret that the download needs, if any."""
        if self.hugging_face:
            return self.hugging_face.token_secret_ref
        if self.oci:
            return self.oci.pull_secret_ref
        return self.s3.credentials_secret_ref if self.s3 else None


# The credential fields. A spec's hash leaves them out, since other credentials give the same files.
SOURCE_KEYS = {
    "source": {
        "hugging_face": {"token_secret_ref"},
        "s3": {"credentials_secret_ref", "service_account_name"},
        "oci": {"pull_secret_ref"},
    }
}
ONE_SOURCE = Rule(
    "[has(self.huggingFace), has(self.s3), has(self.oci), has(self.volume), has(self.hosted)]"
    ".exists_one(given, given)",
    lambda source: (
        [source.hugging_face, source.s3, source.oci, source.volume, source.hosted].count(None) == 4
    ),
    "set exactly one source: huggingFace, s3, oci, volume or hosted",
)
