"""What a ModelDeployment's pod requests. It is known before the download, which must go to such a node."""

from collections.abc import Mapping
from dataclasses import dataclass

from modelyard import ModelDeployment
from modelyard._internal import sizing
from modelyard._internal.fitting import Wanted, choose_gpu, fit
from modelyard.resources.model_import import ModelFacts
from modelyard.resources.pod import PodSettings
from modelyard.resources.settings import Accelerator, Config, Device, GpuKind, Needs, Requirements
from modelyard_operator.observed.state import ClusterState
from modelyard_operator.plan.result import Verdict
from modelyard_operator.settings import Settings


@dataclass(frozen=True)
class ResourceRequest:
    deployment: ModelDeployment
    asked: Accelerator
    device: Device
    config: Config
    needs: Needs
    # As they were written, in the import and the deployment.
    requirements: Requirements
    gpu: GpuKind | None

    @property
    def pod(self) -> PodSettings:
        return self.deployment.spec.pod or PodSettings()


def _detect(deployment: ModelDeployment, cluster: ClusterState, settings: Settings) -> Device:
    earlier = deployment.status.detected_accelerator if deployment.status else None
    return earlier or ("gpu" if cluster.nodes_offering(settings.gpu_resource) else "cpu")


def resource_request(
    deployment: ModelDeployment, facts: ModelFacts, cluster: ClusterState, settings: Settings
) -> ResourceRequest:
    spec, defaults = deployment.spec, cluster.imports[deployment.spec.model_ref].spec
    hosted = defaults.source.hosted
    asked = "cpu" if hosted else settings.accelerator if spec.accelerator == "auto" else spec.accelerator
    device = _detect(deployment, cluster, settings) if asked == "auto" else asked
    wanted, gpu = Wanted.of(facts, defaults, spec), None
    # A user's own app knows for itself how many GPUs it can use.
    if device == "gpu" and not defaults.app:
        earlier = deployment.status.sized_for if deployment.status else None
        gpu = choose_gpu(wanted, spec.pod or PodSettings(), cluster.nodes, settings.gpu_resource, earlier)
    config, needs = fit(wanted, device, gpu)
    needs = sizing.hosted_needs(wanted.requirements) if hosted else needs
    return ResourceRequest(
        deployment, asked, device, sizing.normalized_config(config, device), needs, wanted.requirements, gpu
    )


def resource_requests(
    inspected: Mapping[str, ModelFacts | Verdict], cluster: ClusterState, settings: Settings
) -> dict[str, ResourceRequest]:
    """By name, for each deployment whose model has been inspected."""
    known = {name: facts for name, facts in inspected.items() if isinstance(facts, ModelFacts)}
    requests = {}
    for name, deployment in sorted(cluster.deployments.items()):
        if facts := known.get(deployment.spec.model_ref):
            adapters = (
                known[one.model_ref] for one in deployment.spec.adapters or () if one.model_ref in known
            )
            requests[name] = resource_request(
                deployment, sizing.with_adapters(facts, adapters), cluster, settings
            )
    return requests
