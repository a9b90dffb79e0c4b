"""Works out the pod that a ModelDeployment's current spec asks for."""

from collections.abc import Mapping
from dataclasses import dataclass

from modelyard import ModelDeployment, sizing
from modelyard.launch import ServedAdapter, ServingSpec
from modelyard.resources.reasons import Phase, Reason
from modelyard.resources.settings import Device, Needs
from modelyard.tasks import misplaced
from modelyard_operator.manifests.pods import on_volume
from modelyard_operator.manifests.workloads import KEY_FILE, ServingPod, mount_points, serving_pod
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


def _imported(
    name: str, imports: Mapping[str, Imported | Verdict], *, as_adapter: bool
) -> Imported | Verdict:
    imported = imports.get(name)
    if imported is None:
        message = f"No ModelImport is called {name} in this namespace. Apply one, or correct modelRef."
        return Verdict(Reason.IMPORT_MISSING, message)
    if isinstance(imported, Verdict):
        at_work = imported.reason.phase is Phase.IMPORTING and imported.reason is not Reason.HUB_UNREACHABLE
        reason = Reason.WAITING_FOR_IMPORT if at_work else imported.reason
        return Verdict(reason, f"ModelImport {name}: {imported.message}")
    if problem := misplaced(name, imported.facts.task, as_adapter=as_adapter):
        return Verdict(Reason.ADAPTER_MISMATCH if as_adapter else Reason.UNSUPPORTED_MODEL, problem)
    return imported


def find_target(
    deployment: ModelDeployment, imports: Mapping[str, Imported | Verdict], world: World, settings: Settings
) -> Target | Verdict:
    spec = deployment.spec
    imported = _imported(spec.model_ref, imports, as_adapter=False)
    if isinstance(imported, Verdict):
        return imported
    adapters = {}
    # Sorted, so that the list's order makes no new workload.
    for adapter in sorted(spec.adapters or (), key=lambda one: one.name):
        found = _imported(adapter.model_ref, imports, as_adapter=True)
        if isinstance(found, Verdict):
            return found
        adapters[adapter.name] = found

    defaults, hosted = imported.model.spec, imported.model.spec.source.hosted
    asked = "cpu" if hosted else settings.accelerator if spec.accelerator == "auto" else spec.accelerator
    device = _detect(deployment, world, settings) if asked == "auto" else asked
    facts = sizing.with_adapters(imported.facts, (one.facts for one in adapters.values()))
    config = sizing.effective_config(facts, defaults.config, spec.config)
    layers = defaults.requirements, spec.requirements
    needs = sizing.hosted_needs(*layers) if hosted else sizing.estimate(facts, config, device, *layers)
    mounts = mount_points(imported.claim, [one.claim for one in adapters.values()])
    serving = ServingSpec(
        model=spec.model_ref,
        revision=facts.revision,
        task=facts.task,
        folder=on_volume(imported.path),
        # A pod that was told to use a GPU fails without CUDA; one that merely got a GPU falls back.
        accelerator="cpu" if device == "cpu" else asked,
        gpus=max(1, needs.gpus),
        config=config,
        app=defaults.app,
        hosted=hosted,
        key_file=str(KEY_FILE) if hosted else None,
        adapters=tuple(
            ServedAdapter(name=name, folder=on_volume(one.path, mounts[one.claim]))
            for name, one in adapters.items()
        ),
    )
    if problem := serving.conflict():
        return Verdict(Reason.UNSUPPORTED_CONFIG, problem)
    if config.engine == "vllm" and not (settings.vllm_image or defaults.image):
        message = "The engine vllm has an image of its own. Set the chart's serving.vllmImage.repository."
        return Verdict(Reason.UNSUPPORTED_CONFIG, message)
    one_node_claim = next((one.claim for one in (imported, *adapters.values()) if one.one_node), None)
    pod = serving_pod(serving, needs, mounts, one_node_claim, defaults.image, settings)
    return Target(pod, needs, device if asked == "auto" else None)
