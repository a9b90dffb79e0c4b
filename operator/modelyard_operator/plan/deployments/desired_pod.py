"""Works out the pod that a ModelDeployment's current spec asks for."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from modelyard import ModelDeployment
from modelyard._internal.engines import engine_problem
from modelyard._internal.launch import ServedAdapter, ServingSpec, remote_code_problem
from modelyard.resources.reasons import Phase, Reason
from modelyard.tasks import misplaced
from modelyard_operator.manifests.files import Imported, PodFiles
from modelyard_operator.manifests.workloads import CALLER_KEYS_FILE, KEY_FILE, ServingPod, serving_pod
from modelyard_operator.plan.imports.download import Imports
from modelyard_operator.plan.permissions import REMOTE_CODE_SWITCH, forbidden_spec
from modelyard_operator.plan.requests import ResourceRequest
from modelyard_operator.plan.result import Verdict
from modelyard_operator.settings import Settings


@dataclass(frozen=True)
class DesiredPod:
    pod: ServingPod
    request: ResourceRequest
    # The model's, and then its adapters'.
    files: Sequence[Imported]


def _imported(name: str, imports: Imports, *, as_adapter: bool) -> Imported | Verdict:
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


def _serving_spec(request: ResourceRequest, files: PodFiles, adapters: Mapping[str, Imported]) -> ServingSpec:
    imported, spec = files.imported[0], request.deployment.spec
    hosted = imported.model.spec.source.hosted
    return ServingSpec(
        model=spec.model_ref,
        revision=imported.facts.revision,
        task=imported.facts.task,
        folder=files.folder(imported),
        # A pod that was told to use a GPU fails without CUDA; one that merely got a GPU falls back.
        accelerator="cpu" if request.device == "cpu" else request.asked,
        gpus=max(1, request.needs.gpus),
        config=request.config,
        app=imported.model.spec.app,
        hosted=hosted,
        key_file=str(KEY_FILE) if hosted else None,
        caller_keys_file=str(CALLER_KEYS_FILE) if spec.api_key_secret_ref else None,
        caller_keys_secret=spec.api_key_secret_ref,
        adapters=tuple(ServedAdapter(name=name, folder=files.folder(one)) for name, one in adapters.items()),
    )


def _objection(serving: ServingSpec, imported: Imported, settings: Settings) -> Verdict | None:
    switch = None if settings.allow_remote_code else REMOTE_CODE_SWITCH
    if problem := remote_code_problem(imported.facts, serving.config, switch):
        return Verdict(Reason.REMOTE_CODE_NEEDED, problem)
    if problem := serving.conflict():
        return Verdict(Reason.UNSUPPORTED_CONFIG, problem)
    if not serving.app and (problem := engine_problem(imported.facts.quantization, serving.config.engine)):
        return Verdict(Reason.UNSUPPORTED_CONFIG, problem)
    if serving.config.engine == "vllm" and not (settings.vllm_image or imported.model.spec.image):
        message = "The engine vllm has an image of its own. Set the chart's serving.vllmImage.repository."
        return Verdict(Reason.UNSUPPORTED_CONFIG, message)
    return None


def desired_pod(
    deployment: ModelDeployment, imports: Imports, requests: Mapping[str, ResourceRequest], settings: Settings
) -> DesiredPod | Verdict:
    if refused := forbidden_spec(deployment.spec, settings):
        return refused
    imported = _imported(deployment.spec.model_ref, imports, as_adapter=False)
    if isinstance(imported, Verdict):
        return imported
    adapters = {}
    # Sorted, so that the list's order makes no new workload.
    for adapter in sorted(deployment.spec.adapters or (), key=lambda one: one.name):
        found = _imported(adapter.model_ref, imports, as_adapter=True)
        if isinstance(found, Verdict):
            return found
        adapters[adapter.name] = found
    request, files = requests[deployment.metadata.name], PodFiles([imported, *adapters.values()])
    serving = _serving_spec(request, files, adapters)
    if objection := _objection(serving, imported, settings):
        return objection
    return DesiredPod(
        serving_pod(serving, request.needs, files, request.pod, settings), request, files.imported
    )
