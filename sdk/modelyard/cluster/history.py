"""The history of a ModelDeployment's or a ModelRoute's Ready specs, and rollback to one of them."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from http import HTTPStatus

from modelyard import ModelDeployment, ModelImport
from modelyard.cluster.api import FIELD_MANAGER, Api, parsed
from modelyard.cluster.recipes import validated
from modelyard.cluster.redeploying import API_KEY, Applied, Revisable, spec_of, unless_deleted
from modelyard.errors import ClusterError, ResourceNotFoundError, RollbackError
from modelyard.resources.changes import describe_changes
from modelyard.resources.model_deployment import ModelDeploymentSpec
from modelyard.resources.model_route import ModelRouteSpec
from modelyard.resources.revisions import NOT_REVISED, revision_fields
from modelyard.resources.schema import Json
from modelyard_common.labels import DEPLOYMENT_UID


@dataclass(frozen=True)
class Revision:
    number: int
    # When this spec became Ready.
    created: datetime
    # A rollback restores only the fields of its `as_revision()`.
    spec: ModelDeploymentSpec | ModelRouteSpec
    # The changes from the previous revision. For the oldest revision, all of its fields.
    changes: list[str]
    # Whether the resource has this spec now.
    is_current: bool


def _has_key(spec: ModelDeploymentSpec | ModelRouteSpec) -> bool:
    return isinstance(spec, ModelDeploymentSpec) and spec.api_key_secret_ref is not None


def revisions(api: Api, resource: Revisable) -> list[Revision]:
    """The resource's revisions, oldest first."""
    selector, current = f"{DEPLOYMENT_UID}={resource.metadata.uid}", resource.spec.as_revision()
    stored = sorted(api.items("apps/v1", "controllerrevisions", selector), key=lambda raw: raw["revision"])
    specs = [revision_fields(raw["data"]["spec"]) for raw in stored]
    newest_match = max(
        (at for at, spec in enumerate(specs) if not describe_changes(spec, current)), default=None
    )
    return [
        Revision(
            number=raw["revision"],
            created=datetime.fromisoformat(raw["metadata"]["creationTimestamp"]),
            spec=type(resource.spec).model_validate(raw["data"]["spec"], extra="ignore"),
            changes=describe_changes(specs[at - 1] if at else {}, specs[at]),
            is_current=at == newest_match,
        )
        for at, raw in enumerate(stored)
    ]


def _restored(resource: Revisable, revision: Revision, keep_key: bool) -> Json:
    """The spec after a rollback to that revision."""
    kept = {name: value for name, value in spec_of(resource).items() if name in NOT_REVISED}
    if not (keep_key or _has_key(revision.spec)):
        kept.pop("apiKeySecretRef", None)
    return revision.spec.as_revision() | kept


def _no_other_spec(resource: Revisable, history: list[Revision]) -> RollbackError:
    message = f"No other spec of {resource.metadata.name} has been Ready, so there is none to go back to."
    if history:
        own = {one.alias for one in type(resource.spec).model_fields.values()}
        message += (
            f" A rollback does not change these: {', '.join(one for one in NOT_REVISED if one in own)}."
        )
    if _has_key(resource.spec) and not all(_has_key(one.spec) for one in history):
        message += " To let anyone call the model, add --unset apiKeySecretRef, or in Python keep_key=False."
    return RollbackError(message)


def _choose(resource: Revisable, history: list[Revision], number: int | None, keep_key: bool) -> Revision:
    name, current = resource.metadata.name, spec_of(resource)
    for one in reversed(history):
        differs = describe_changes(current, _restored(resource, one, keep_key))
        if one.number == number or (number is None and differs):
            return one
    if number is None:
        raise _no_other_spec(resource, history)
    known = f"There are: {', '.join(str(one.number) for one in history)}." if history else "It has none."
    raise ResourceNotFoundError(f"{name} has no revision {number}. {known}", HTTPStatus.NOT_FOUND)


def _replace_spec(api: Api, wanted: Revisable) -> Revisable:
    """Replaces the spec in one write. It prefers an apply, so that the next `deploy` owns these fields."""
    path = api.path_to(wanted)
    # The dry run may fail: merged with fields that other tools have set, the spec can be invalid.
    with suppress(ClusterError):
        tried = api.server_side_apply(path, wanted.to_manifest(), FIELD_MANAGER, dry_run=True)
        if not describe_changes(tried["spec"], spec_of(wanted)):
            return api.apply(wanted)
    replacement = [{"op": "replace", "path": "/spec", "value": spec_of(wanted)}]
    return parsed(type(wanted), api.patch(path, replacement, FIELD_MANAGER))


def _deleted(api: Api, spec: ModelDeploymentSpec | ModelRouteSpec) -> Iterator[str]:
    if isinstance(spec, ModelDeploymentSpec):
        yield from (f"the ModelImport {one}" for one in spec.model_refs if not api.find(ModelImport, one))
        return
    for target in (one for one in spec.targets if one.weight and not one.namespace):
        if (found := api.find(ModelDeployment, target.deployment)) is None:
            yield f"the ModelDeployment {target.deployment}"
        elif target.adapter not in ("", *found.spec.adapter_names):
            yield f"the adapter {target.name}"


def roll_back(
    api: Api, resource: Revisable, number: int | None, keep_key: bool
) -> tuple[Revision, Applied[Revisable]]:
    revision = _choose(unless_deleted(resource), revisions(api, resource), number, keep_key)
    if missing := next(_deleted(api, revision.spec), None):
        raise RollbackError(f"Revision {revision.number} needs {missing}, which has been deleted.")
    wanted = validated(type(resource), resource.metadata.name, _restored(resource, revision, keep_key))
    kept_key = _has_key(wanted.spec) and not _has_key(revision.spec)
    return revision, Applied(resource, _replace_spec(api, wanted), API_KEY * kept_key)
