"""The EndpointSlice that leads a Service to the gateway in place of its pods."""

from modelyard import ModelDeployment
from modelyard.resources.envelope import GROUP
from modelyard_common.labels import PLACEMENT, SLICE_MANAGER
from modelyard_operator.manifests.envelope import Manifest, model_labels
from modelyard_operator.manifests.names import derived_name, digest, service_name
from modelyard_operator.observed.kinds import Kind


def wake_slice(deployment: ModelDeployment, addresses: list[str], port: int) -> Manifest:
    name, uid = deployment.metadata.name, deployment.metadata.uid or ""
    labels = {
        **model_labels(deployment.spec.model_ref),
        "kubernetes.io/service-name": service_name(name),
        SLICE_MANAGER: GROUP,
    }
    fields = {
        "addressType": "IPv6" if ":" in addresses[0] else "IPv4",
        "ports": [{"name": "http", "port": port, "protocol": "TCP"}],
        "endpoints": [{"addresses": [address], "conditions": {"ready": True}} for address in addresses],
    }
    return Manifest(
        Kind.SLICE,
        derived_name(name, f"wake-{digest(uid)}"),
        [deployment],
        labels,
        fields,
        {PLACEMENT: digest(addresses)},
    )
