"""Applies a ModelDeployment over one that may exist, and never drops its key by accident."""

from collections.abc import Collection
from dataclasses import dataclass

from modelyard import ModelDeployment
from modelyard.cluster.api import FIELD_MANAGER, AnyResource, Api, parsed
from modelyard.cluster.status import ResourceStatus
from modelyard.errors import DeploymentError
from modelyard.resources.changes import describe_changes
from modelyard.resources.schema import Json

# The path of a field in the spec.
FieldPath = tuple[str, ...]
API_KEY: FieldPath = ("apiKeySecretRef",)


@dataclass(frozen=True)
class Applied:
    # None if the apply created the deployment.
    before: ModelDeployment | None
    after: ModelDeployment
    kept_key: bool

    @property
    def changes(self) -> list[str]:
        return describe_changes(spec_of(self.before), spec_of(self.after)) if self.before else []


def spec_of(deployment: ModelDeployment) -> Json:
    return dict(deployment.to_manifest()["spec"])


def is_set(deployment: ModelDeployment, path: FieldPath) -> bool:
    value: object = spec_of(deployment)
    for name in path:
        value = value.get(name) if isinstance(value, dict) else None
    return value is not None


def unless_deleted(stored: AnyResource) -> AnyResource:
    if stored.metadata.deletion_timestamp:
        raise DeploymentError(
            f"{stored.kind} {stored.metadata.name} is being deleted. {ResourceStatus.of(stored)}"
        )
    return stored


def _with_key_of(before: ModelDeployment | None, wanted: ModelDeployment) -> ModelDeployment:
    """Returns `wanted`, with the API key reference of `before` if `wanted` has none."""
    if wanted.spec.api_key_secret_ref or not (before and (key := before.spec.api_key_secret_ref)):
        return wanted
    return wanted.model_copy(update={"spec": wanted.spec.model_copy(update={"api_key_secret_ref": key})})


def _null(name: str, *inner: str) -> Json:
    """The merge patch that removes a field."""
    return {name: _null(*inner) if inner else None}


def redeploy(api: Api, wanted: ModelDeployment, unset: Collection[FieldPath] = ()) -> Applied:
    """Applies the deployment, and then removes the `unset` fields even if another tool has set them."""
    before = api.find(ModelDeployment, wanted.metadata.name)
    applied = wanted if API_KEY in unset else _with_key_of(before, wanted)
    after = unless_deleted(api.apply(applied))
    for path in unset:
        if is_set(after, path):
            after = parsed(
                ModelDeployment, api.patch(api.path_to(after), _null("spec", *path), FIELD_MANAGER)
            )
    return Applied(before, after, kept_key=applied is not wanted)
