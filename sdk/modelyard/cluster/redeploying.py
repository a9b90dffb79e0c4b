"""Applies a deployment or a route over one that may exist, and never drops its key by accident."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Generic, TypeVar

from modelyard import ModelDeployment, ModelRoute
from modelyard.cluster.api import FIELD_MANAGER, AnyResource, Api, parsed
from modelyard.cluster.recipes import validated
from modelyard.cluster.status import ResourceStatus
from modelyard.errors import DeploymentError
from modelyard.resources.changes import describe_changes
from modelyard.resources.schema import Json

# The path of a field in the spec.
FieldPath = tuple[str, ...]
API_KEY: FieldPath = ("apiKeySecretRef",)
# An apply that leaves these out keeps them, so that no model is opened or made free by accident.
ACCESS_FIELDS = ("apiKeySecretRef", "requireCaller", "price")


Revisable = TypeVar("Revisable", bound=ModelDeployment | ModelRoute)


@dataclass(frozen=True)
class Applied(Generic[Revisable]):
    # None if the apply created the resource.
    before: Revisable | None
    after: Revisable
    # Those of ACCESS_FIELDS that were kept.
    kept: Collection[str]

    @property
    def changes(self) -> list[str]:
        return describe_changes(spec_of(self.before), spec_of(self.after)) if self.before else []


def spec_of(resource: ModelDeployment | ModelRoute) -> Json:
    return dict(resource.to_manifest()["spec"])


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


def _kept(before: Json, wanted: Json, unset: Collection[FieldPath]) -> Json:
    """The fields of the spec `before` that stay. A new way to admit callers replaces the old one."""
    names_way = wanted.get("apiKeySecretRef") or wanted.get("requireCaller")
    return {
        name: before[name]
        for name in ACCESS_FIELDS
        if name in before and not (name in wanted or (name,) in unset or (names_way and name != "price"))
    }


def reroute(api: Api, wanted: ModelRoute) -> ModelRoute:
    before, spec = api.find(ModelRoute, wanted.metadata.name), wanted.to_manifest()["spec"]
    kept = _kept(before.to_manifest()["spec"], spec, ()) if before else {}
    return unless_deleted(api.apply(validated(ModelRoute, wanted.metadata.name, spec | kept)))


def _null(name: str, *inner: str) -> Json:
    """The merge patch that removes a field."""
    return {name: _null(*inner) if inner else None}


def redeploy(
    api: Api, wanted: ModelDeployment, unset: Collection[FieldPath] = ()
) -> Applied[ModelDeployment]:
    """Applies the deployment, and then removes the `unset` fields even if another tool has set them."""
    before = api.find(ModelDeployment, wanted.metadata.name)
    kept = _kept(spec_of(before), spec_of(wanted), unset) if before else {}
    spec = validated(ModelDeployment, wanted.metadata.name, spec_of(wanted) | kept).spec
    after = unless_deleted(api.apply(wanted.model_copy(update={"spec": spec})))
    for path in unset:
        if is_set(after, path):
            after = parsed(
                ModelDeployment, api.patch(api.path_to(after), _null("spec", *path), FIELD_MANAGER)
            )
    return Applied(before, after, list(kept))
