"""The ControllerRevision that records a spec which was Ready."""

from modelyard import ModelDeployment, ModelRoute
from modelyard_common.labels import DEPLOYMENT_UID, MANAGED_BY, MANAGER
from modelyard_operator.manifests.envelope import Manifest
from modelyard_operator.manifests.names import derived_name, digest
from modelyard_operator.observed.kinds import Kind


def revision(resource: ModelDeployment | ModelRoute, number: int) -> Manifest:
    uid, spec = resource.metadata.uid or "", resource.spec.as_revision()
    if isinstance(resource, ModelDeployment) and (key := resource.spec.api_key_secret_ref):
        # A rollback never restores the key. It is recorded because `rollback --unset apiKeySecretRef` removes
        # a key only if the revision had none.
        spec["apiKeySecretRef"] = key.to_json()
    labels = {MANAGED_BY: MANAGER, DEPLOYMENT_UID: uid}
    name = derived_name(resource.metadata.name, f"{digest(uid)}-{number}")
    return Manifest(Kind.REVISION, name, [resource], labels, {"revision": number, "data": {"spec": spec}})
