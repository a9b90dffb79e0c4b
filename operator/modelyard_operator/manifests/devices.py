"""The ResourceClaimTemplate by which a pod asks for GPUs through Dynamic Resource Allocation."""

from collections.abc import Sequence

from modelyard import ModelDeployment
from modelyard.resources.schema import Json
from modelyard.resources.settings import Needs
from modelyard_operator.manifests.envelope import Manifest, model_labels
from modelyard_operator.manifests.names import derived_name, digest
from modelyard_operator.observed.kinds import Kind
from modelyard_operator.observed.pods import GPU_CLAIM_PREFIX

# If a driver does not publish its devices' memory, all of its devices match.
ENOUGH_MEMORY = (
    "!('memory' in device.capacity[device.driver])"
    " || device.capacity[device.driver].memory.compareTo(quantity('{vram}')) >= 0"
)


def _spec(needs: Needs) -> Json:
    exactly = {
        "deviceClassName": needs.device_class,
        "allocationMode": "ExactCount",
        "count": needs.gpus,
        "selectors": [{"cel": {"expression": ENOUGH_MEMORY.format(vram=needs.vram)}}],
    }
    return {"spec": {"devices": {"requests": [{"name": "gpus", "exactly": exactly}]}}}


def claim_template_name(model: str, needs: Needs) -> str:
    """The name includes a digest of the spec, since a ResourceClaimTemplate is immutable."""
    return derived_name(model, f"gpus-{digest(model, _spec(needs))}")


def claim_name(needs: Needs) -> str:
    return f"{GPU_CLAIM_PREFIX}{'shared' if needs.resource_claim else needs.gpus}"


def resource_claims(model: str, needs: Needs | None) -> Json:
    """The `resourceClaims` field of the pod spec, or nothing if the pod has no claim."""
    if not (needs and needs.has_claim):
        return {}
    if needs.resource_claim:
        return {"resourceClaims": [{"name": claim_name(needs), "resourceClaimName": needs.resource_claim}]}
    claim = {"name": claim_name(needs), "resourceClaimTemplateName": claim_template_name(model, needs)}
    return {"resourceClaims": [claim]}


def claim_template(model: str, needs: Needs, owners: Sequence[ModelDeployment]) -> Manifest:
    name = claim_template_name(model, needs)
    return Manifest(Kind.CLAIM_TEMPLATE, name, owners, model_labels(model), _spec(needs))
