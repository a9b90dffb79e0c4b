"""A ModelDeployment's history of Ready specs, and rollback to one of them."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from http import HTTPStatus

from modelyard import ModelDeployment, ModelImport
from modelyard.cluster.api import FIELD_MANAGER, Api, parsed
from modelyard.cluster.recipes import validated
from modelyard.cluster.redeploying import API_KEY, Applied, spec_of, unless_deleted
from modelyard.errors import ClusterError, ResourceNotFoundError, RollbackError
from modelyard.resources.changes import describe_changes
from modelyard.resources.model_deployment import NOT_REVISED, ModelDeploymentSpec, revision_fields
from modelyard.resources.schema import Json
from modelyard_common.labels import DEPLOYMENT_UID


@dataclass(frozen=True)
class Revision:
    number: int
    # When this spec became Ready.
    created: datetime
    # A rollback restores only the fields of its `as_revision()`.
    spec: ModelDeploymentSpec
    # The changes from the previous revision. For the oldest revision, all of its fields.
    changes: list[str]
    # Whether the deployment has this spec now.
    is_current: bool


def revisions(api: Api, deployment: ModelDeployment) -> list[Revision]:
    """The deployment's revisions, oldest first."""
    selector, current = f"{DEPLOYMENT_UID}={deployment.metadata.uid}", deployment.spec.as_revision()
    stored = sorted(api.items("apps/v1", "controllerrevisions", selector), key=lambda raw: raw["revision"])
    specs = [revision_fields(raw["data"]["spec"]) for raw in stored]
    newest_match = max(
        (at for at, spec in enumerate(specs) if not describe_changes(spec, current)), default=None
    )
    return [
        Revision(
            number=raw["revision"],
            created=datetime.fromisoformat(raw["metadata"]["creationTimestamp"]),
            spec=ModelDeploymentSpec.model_validate(raw["data"]["spec"], extra="ignore"),
            changes=describe_changes(specs[at - 1] if at else {}, specs[at]),
            is_current=at == newest_match,
        )
        for at, raw in enumerate(stored)
    ]


def _restored(deployment: ModelDeployment, revision: Revision, keep_key: bool) -> Json:
    """The spec after a rollback to that revision."""
    kept = {name: value for name, value in spec_of(deployment).items() if name in NOT_REVISED}
    if not (keep_key or revision.spec.api_key_secret_ref):
        kept.pop("apiKeySecretRef", None)
    return revision.spec.as_revision() | kept


def _no_other_spec(deployment: ModelDeployment, history: list[Revision]) -> RollbackError:
    message = f"No other spec of {deployment.metadata.name} has been Ready, so there is none to go back to."
    if history:
        message += f" A rollback does not change these: {', '.join(NOT_REVISED)}."
    if deployment.spec.api_key_secret_ref and not all(one.spec.api_key_secret_ref for one in history):
        message += " To let anyone call the model, add --unset apiKeySecretRef, or in Python keep_key=False."
    return RollbackError(message)


def _choose(
    deployment: ModelDeployment, history: list[Revision], number: int | None, keep_key: bool
) -> Revision:
    name, current = deployment.metadata.name, spec_of(deployment)
    for one in reversed(history):
        differs = describe_changes(current, _restored(deployment, one, keep_key))
        if one.number == number or (number is None and differs):
            return one
    if number is None:
        raise _no_other_spec(deployment, history)
    known = f"There are: {', '.join(str(one.number) for one in history)}." if history else "It has none."
    raise ResourceNotFoundError(f"{name} has no revision {number}. {known}", HTTPStatus.NOT_FOUND)


def _replace_spec(api: Api, wanted: ModelDeployment) -> ModelDeployment:
    """Replaces the spec in one write. It prefers an apply, so that the next `deploy` owns these fields."""
    path = api.path_to(wanted)
    # The dry run may fail: merged with fields that other tools have set, the spec can be invalid.
    with suppress(ClusterError):
        tried = api.server_side_apply(path, wanted.to_manifest(), FIELD_MANAGER, dry_run=True)
        if not describe_changes(tried["spec"], spec_of(wanted)):
            return api.apply(wanted)
    replacement = [{"op": "replace", "path": "/spec", "value": spec_of(wanted)}]
    return parsed(ModelDeployment, api.patch(path, replacement, FIELD_MANAGER))


def roll_back(
    api: Api, deployment: ModelDeployment, number: int | None, keep_key: bool
) -> tuple[Revision, Applied]:
    revision = _choose(unless_deleted(deployment), revisions(api, deployment), number, keep_key)
    for name in revision.spec.model_refs:
        if api.find(ModelImport, name) is None:
            raise RollbackError(
                f"Revision {revision.number} needs the ModelImport {name}, which has been deleted."
            )
    wanted = validated(ModelDeployment, deployment.metadata.name, _restored(deployment, revision, keep_key))
    kept_key = bool(wanted.spec.api_key_secret_ref and not revision.spec.api_key_secret_ref)
    return revision, Applied(deployment, _replace_spec(api, wanted), API_KEY * kept_key)
