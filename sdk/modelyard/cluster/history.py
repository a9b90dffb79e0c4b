"""The specs of a ModelDeployment that were Ready, and going back to one."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from http import HTTPStatus

from modelyard import ModelDeployment, ModelImport
from modelyard._internal.labels import DEPLOYMENT_UID
from modelyard.cluster.api import FIELD_MANAGER, Api, parsed
from modelyard.cluster.redeploying import Applied, spec_of, unless_deleted, with_key_of
from modelyard.errors import ClusterError, ResourceNotFoundError, RollbackError
from modelyard.resources.changes import describe_changes
from modelyard.resources.envelope import Metadata
from modelyard.resources.model_deployment import ModelDeploymentSpec


@dataclass(frozen=True)
class Revision:
    number: int
    # When it became Ready.
    created: datetime
    # Its `replicas` is not kept.
    spec: ModelDeploymentSpec
    # Against the revision before it. For the oldest one, all its fields.
    changes: list[str]
    # Whether the deployment has this spec now.
    is_current: bool


def revisions(api: Api, deployment: ModelDeployment) -> list[Revision]:
    """Oldest first."""
    selector, current = f"{DEPLOYMENT_UID}={deployment.metadata.uid}", deployment.spec.as_revision()
    stored = sorted(api.items("apps/v1", "controllerrevisions", selector), key=lambda raw: raw["revision"])
    specs = [raw["data"]["spec"] for raw in stored]
    newest_match = max(
        (at for at, spec in enumerate(specs) if not describe_changes(spec, current)), default=None
    )
    return [
        Revision(
            number=raw["revision"],
            created=datetime.fromisoformat(raw["metadata"]["creationTimestamp"]),
            spec=ModelDeploymentSpec.model_validate(specs[at], extra="ignore"),
            changes=describe_changes(specs[at - 1] if at else {}, specs[at]),
            is_current=at == newest_match,
        )
        for at, raw in enumerate(stored)
    ]


def _choose(deployment: ModelDeployment, history: list[Revision], number: int | None) -> Revision:
    name, current = deployment.metadata.name, deployment.spec.as_revision()
    for one in reversed(history):
        if one.number == number or (number is None and describe_changes(one.spec.as_revision(), current)):
            return one
    if number is None:
        raise RollbackError(f"No other spec of {name} has been Ready, so there is none to go back to.")
    known = f"There are: {', '.join(str(one.number) for one in history)}." if history else "It has none."
    raise ResourceNotFoundError(f"{name} has no revision {number}. {known}", HTTPStatus.NOT_FOUND)


def _replace_spec(api: Api, wanted: ModelDeployment) -> ModelDeployment:
    """In one write. An apply where that is enough, so that the next `deploy` owns these fields too."""
    path = api.path_to(wanted)
    # Beside the fields that other tools have set, the spec may not even be valid.
    with suppress(ClusterError):
        tried = api.server_side_apply(path, wanted.to_manifest(), FIELD_MANAGER, dry_run=True)
        if not describe_changes(tried["spec"], spec_of(wanted)):
            return api.apply(wanted)
    replacement = [{"op": "replace", "path": "/spec", "value": spec_of(wanted)}]
    return parsed(ModelDeployment, api.patch(path, replacement, FIELD_MANAGER))


def roll_back(
    api: Api, deployment: ModelDeployment, number: int | None, keep_key: bool
) -> tuple[Revision, Applied]:
    revision = _choose(unless_deleted(deployment), revisions(api, deployment), number)
    for name in revision.spec.model_refs:
        if api.find(ModelImport, name) is None:
            raise RollbackError(
                f"Revision {revision.number} needs the ModelImport {name}, which has been deleted."
            )
    spec = revision.spec.model_copy(update={"replicas": deployment.spec.replicas})
    earlier = ModelDeployment(metadata=Metadata(name=deployment.metadata.name), spec=spec)
    wanted = with_key_of(deployment, earlier) if keep_key else earlier
    if wanted is not earlier and not describe_changes(spec_of(deployment), spec_of(wanted)):
        raise RollbackError(
            f"Revision {revision.number} differs only in having no key, and a rollback keeps the key. "
            "To let anyone call the model, add --unset apiKeySecretRef, or in Python keep_key=False."
        )
    return revision, Applied(deployment, _replace_spec(api, wanted), kept_key=wanted is not earlier)
