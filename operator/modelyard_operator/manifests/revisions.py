"""The ControllerRevision that records a spec which was Ready."""

from modelyard import ModelDeployment
from modelyard_common.labels import DEPLOYMENT_UID, MANAGED_BY, MANAGER
from modelyard_operator.manifests.envelope import Manifest
from modelyard_operator.manifests.names import derived_name, digest
from modelyard_operator.observed.kinds import Kind


def revision(deployment: ModelDeployment, number: int) -> Manifest:
    uid, spec = deployment.metadata.uid or "", deployment.spec.as_revision()
    if key := deployment.spec.api_key_secret_ref:
        # A rollback never restores the key. It is recorded because `rollback --unset apiKeySecretRef` removes
        # a key only if the revision had none.
        spec["apiKeySecretRef"] = key.to_json()
    labels = {MANAGED_BY: MANAGER, DEPLOYMENT_UID: uid}
    name = derived_name(deployment.metadata.name, f"{digest(uid)}-{number}")
    return Manifest(Kind.REVISION, name, [deployment], labels, {"revision": number, "data": {"spec": spec}})
