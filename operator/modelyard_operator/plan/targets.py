"""Works out the pod that a ModelDeployment's current spec asks for."""

from dataclasses import dataclass

from modelyard import ModelDeployment, sizing
from modelyard.launch import ServingSpec
from modelyard.resources.reasons import Phase, Reason
from modelyard.resources.settings import Device, Needs, conflict
from modelyard_operator.manifests.workloads import ServingPod, serving_pod
from modelyard_operator.observed.world import World
from modelyard_operator.plan.imports import Imported
from modelyard_operator.plan.outcome import Verdict
from modelyard_operator.settings import Settings


@dataclass(frozen=True)
class Target:
    pod: ServingPod
    needs: Needs
    detected: Device | None


def _detect(deployment: ModelDeployment, world: World, settings: Settings) -> Device:
    earlier = deployment.status.detected_accelerator if deployment.status else None
    return earlier or ("gpu" if world.nodes_offering(settings.gpu_resource) else "cpu")


def find_target(
    deployment: ModelDeployment, imported: Imported | Verdict | None, world: World, settings: Settings
) -> Target | Verdict:
    spec = deployment.spec
    if imported is None:
        message = (
            f"No ModelImport is called {spec.model_ref} in this namespace. Apply one, or correct modelRef."
        )
        return Verdict(Reason.IMPORT_MISSING, message)
    if isinstance(imported, Verdict):
        at_work = imported.reason.phase is Phase.IMPORTING and imported.reason is not Reason.HUB_UNREACHABLE
        reason = Reason.WAITING_FOR_IMPORT if at_work else imported.reason
        return Verdict(reason, f"ModelImport {spec.model_ref}: {imported.message}")

    asked = settings.accelerator if spec.accelerator == "auto" else spec.accelerator
    device = _detect(deployment, world, settings) if asked == "auto" else asked
    facts, defaults = imported.facts, imported.model.spec
    config = sizing.effective_config(facts, defaults.config, spec.config)
    needs = sizing.estimate(facts, config, device, defaults.requirements, spec.requirements)
    if problem := conflict(config, needs.gpus):
        return Verdict(Reason.UNSUPPORTED_CONFIG, problem)
    if config.engine == "vllm" and not settings.vllm_image:
        message = "The engine vllm has an image of its own. Set the chart's serving.vllmImage.repository."
        return Verdict(Reason.UNSUPPORTED_CONFIG, message)
    serving = ServingSpec(
        model=spec.model_ref,
        revision=facts.revision,
        task=facts.task,
        folder=imported.folder,
        # A pod that was told to use a GPU fails without CUDA; one that merely got a GPU falls back.
        accelerator="cpu" if device == "cpu" else asked,
        gpus=max(1, needs.gpus),
        config=config,
    )
    pod = serving_pod(serving, needs, imported.claim, imported.one_node, settings)
    return Target(pod, needs, device if asked == "auto" else None)
