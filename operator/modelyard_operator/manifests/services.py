"""The Service behind a ModelDeployment's URL."""

from modelyard import ModelDeployment
from modelyard_common.labels import WORKLOAD
from modelyard_operator.manifests.envelope import Manifest, model_labels
from modelyard_operator.manifests.names import service_name
from modelyard_operator.observed.kinds import Kind


def service(deployment: ModelDeployment, workload: str | None, *, selects_pods: bool = True) -> Manifest:
    # No pod has an empty workload label, so the Service selects nothing until there is a workload.
    selector = {WORKLOAD: (selects_pods and workload) or ""}
    port = {"name": "http", "port": 80, "targetPort": "http", "protocol": "TCP"}
    return Manifest(
        Kind.SERVICE,
        service_name(deployment.metadata.name),
        [deployment],
        model_labels(deployment.spec.model_ref) | {WORKLOAD: workload or ""},
        {"type": "ClusterIP", "selector": selector, "ports": [port]},
    )
