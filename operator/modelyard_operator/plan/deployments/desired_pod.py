"""Works out the pod that a ModelDeployment's current spec asks for."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from modelyard import ModelDeployment
from modelyard.quantities import parse_millicores, parse_size, readable_size
from modelyard.resources.checks import checks_problem
from modelyard.resources.reasons import Phase, Reason
from modelyard.resources.settings import Needs
from modelyard.tasks import Task, misplaced
from modelyard_common.engines import engine_problem
from modelyard_common.launch import ServedAdapter, ServingSpec, remote_code_problem
from modelyard_common.nodes import mig_vram
from modelyard_common.served import CheckRun
from modelyard_operator.manifests.files import Imported, PodFiles
from modelyard_operator.manifests.names import digest
from modelyard_operator.manifests.pod_settings import LIMITS_FILE, TRUST_FILE, settings_mounts
from modelyard_operator.manifests.workloads import CALLER_KEYS_FILE, KEY_FILE, ServingPod, serving_pod
from modelyard_operator.plan.imports.download import Imports
from modelyard_operator.plan.permissions import REMOTE_CODE_SWITCH, forbidden_spec, forbidden_vllm_args
from modelyard_operator.plan.requests import ResourceRequest
from modelyard_operator.plan.result import ReadyCondition
from modelyard_operator.settings import Settings


@dataclass(frozen=True)
class DesiredPod:
    pod: ServingPod
    request: ResourceRequest
    # The files of the model, then of the adapters that the pod mounts, then of its draft model.
    files: Sequence[Imported]
    # What the running pods have to pass: the deployment's own checks, and one run for each other adapter.
    runs: Sequence[CheckRun]
    # By name: why those adapters have no files yet.
    unimported: Mapping[str | None, ReadyCondition]

    @property
    def imports(self) -> list[str]:
        return [*self.pod.imports, *(one.adapter.model for one in self.runs if one.adapter)]


def _imported(name: str, imports: Imports, *, as_adapter: bool) -> Imported | ReadyCondition:
    imported = imports.get(name)
    if imported is None:
        message = f"No ModelImport is called {name} in this namespace. Apply one, or correct modelRef."
        return ReadyCondition(Reason.IMPORT_MISSING, message)
    if isinstance(imported, ReadyCondition):
        at_work = imported.reason.phase is Phase.IMPORTING and imported.reason is not Reason.HUB_UNREACHABLE
        reason = Reason.WAITING_FOR_IMPORT if at_work else imported.reason
        return ReadyCondition(reason, f"ModelImport {name}: {imported.message}")
    if problem := misplaced(name, imported.facts.task, as_adapter=as_adapter):
        return ReadyCondition(Reason.ADAPTER_MISMATCH if as_adapter else Reason.UNSUPPORTED_MODEL, problem)
    return imported


def _serving_spec(request: ResourceRequest, files: PodFiles, adapters: Mapping[str, Imported]) -> ServingSpec:
    imported, spec = files.imported[0], request.deployment.spec
    hosted, needs, keys = imported.model.spec.source.hosted, request.needs, spec.api_key_secret_ref
    shares_gpu = request.gpu and request.gpu.shared
    return ServingSpec(
        model=spec.model_ref,
        revision=imported.facts.revision,
        task=imported.facts.task,
        folder=files.folder(imported),
        # With `gpu`, a pod fails if CUDA does not work. With `auto`, it falls back to the CPU.
        accelerator="cpu" if request.device == "cpu" else request.asked,
        gpus=max(1, request.needs.gpus),
        nodes=needs.nodes_per_replica,
        vram_bytes=parse_size(needs.vram) if shares_gpu and needs.vram else None,
        weight_bytes_per_gpu=None if imported.model.spec.image else request.weight_bytes_per_gpu,
        fits_context=(request.fits_context and not imported.model.spec.image) or None,
        draft_folder=files.folder(files.imported[-1]) if request.config.draft_model else None,
        config=request.config,
        # Adapters belong to one deployment, so a workload that takes them is not shared.
        deployment=request.deployment.metadata.name if request.adapter_parameters else None,
        adapter_parameters=request.adapter_parameters or None,
        app=imported.model.spec.app,
        hosted=hosted,
        key_file=str(KEY_FILE) if hosted else None,
        caller_keys_file=keys and str(CALLER_KEYS_FILE if keys.key else CALLER_KEYS_FILE.parent),
        caller_keys_secret=keys,
        limits_file=LIMITS_FILE if spec.limits else None,
        trust_file=TRUST_FILE if spec.require_caller else None,
        standby=request.standby,
        adapters=tuple(ServedAdapter(name=name, folder=files.folder(one)) for name, one in adapters.items()),
    )


def _about_placement(needs: Needs, files: PodFiles) -> ReadyCondition | None:
    if needs.cpu_limit and parse_millicores(needs.cpu) > parse_millicores(needs.cpu_limit):
        cause = f"requirements.cpu is {needs.cpu}, which is above requirements.cpuLimit, {needs.cpu_limit}."
        return ReadyCondition(Reason.UNSUPPORTED_CONFIG, f"{cause} Change one of the two.")
    if (size := mig_vram(needs.gpu_resource)) and needs.gpus > 1:
        return ReadyCondition(
            Reason.UNSUPPORTED_CONFIG, "A pod can use only one MIG device. Choose a larger profile."
        )
    if size and needs.vram and (vram := parse_size(needs.vram)) > size:
        wanted, has = map(readable_size, (vram, size))
        cause = f"The model needs {wanted} of VRAM, and {needs.gpu_resource} has {has}."
        return ReadyCondition(
            Reason.GPU_TOO_SMALL, f"{cause} Choose a larger profile, or set config.quantization."
        )
    if needs.nodes_per_replica and files.one_node_claim:
        return ReadyCondition(
            Reason.UNSUPPORTED_CONFIG,
            f"nodesPerReplica needs the files on several nodes, and the PVC {files.one_node_claim} is "
            "ReadWriteOnce. Use one that is ReadWriteMany.",
        )
    return None


def _draft_model(name: str, imports: Imports) -> Imported | ReadyCondition:
    found = _imported(name, imports, as_adapter=False)
    if isinstance(found, Imported) and (
        found.facts.task is not Task.TEXT2TEXT or found.model.spec.source.hosted
    ):
        message = f"speculation.modelRef must name a text2text model with files, and {name} is none."
        return ReadyCondition(Reason.UNSUPPORTED_CONFIG, message)
    return found


def _objection(serving: ServingSpec, imported: Imported, settings: Settings) -> ReadyCondition | None:
    switch = None if settings.allow_remote_code else REMOTE_CODE_SWITCH
    if problem := remote_code_problem(imported.facts, serving.config, switch):
        return ReadyCondition(Reason.REMOTE_CODE_NEEDED, problem)
    if problem := serving.conflict():
        return ReadyCondition(Reason.UNSUPPORTED_CONFIG, problem)
    if refused := forbidden_vllm_args(serving.config.vllm_args or (), settings):
        return refused
    if not serving.app and (problem := engine_problem(imported.facts.quantization, serving.config.engine)):
        return ReadyCondition(Reason.UNSUPPORTED_CONFIG, problem)
    if serving.config.engine == "vllm" and not (settings.vllm_image or imported.model.spec.image):
        message = "This needs vLLM, which has its own image. Set the chart's serving.vllmImage.repository."
        return ReadyCondition(Reason.UNSUPPORTED_CONFIG, message)
    return None


def _runs(
    deployment: ModelDeployment, copied: Mapping[str, Imported], names: Collection[str]
) -> list[CheckRun]:
    """`names` are those of all adapters that the pods copy. Checks for a mounted one run with the model's."""
    runs = []
    for version in (None, *(one.as_adapter(name) for name, one in copied.items())):
        name = version.name if version else None
        own = tuple(one for one in deployment.spec.checks or () if one.adapter_among(names) == name)
        if own or version:
            id_ = digest(version and version.id, [one.to_json() for one in own])
            runs.append(CheckRun(id=id_, checks=own, adapter=version))
    return runs


def _pod_for(
    imported: Imported, imports: Imports, settings: Settings, request: ResourceRequest
) -> DesiredPod | ReadyCondition:
    deployment, spec = request.deployment, request.deployment.spec
    # Sorted, so that reordering the list does not create a new workload.
    listed = sorted(spec.adapters or (), key=lambda one: one.name)
    found = {one.name: _imported(one.model_ref, imports, as_adapter=True) for one in listed}
    adapters = {name: one for name, one in found.items() if isinstance(one, Imported)}
    unimported: dict[str | None, ReadyCondition] = {
        name: one for name, one in found.items() if isinstance(one, ReadyCondition)
    }
    mounted = {} if request.adapter_parameters else adapters
    if unimported and not request.adapter_parameters:
        return next(iter(unimported.values()))
    draft = _draft_model(request.config.draft_model, imports) if request.config.draft_model else None
    if isinstance(draft, ReadyCondition):
        return draft
    spans_nodes = bool(request.needs.nodes_per_replica)
    files = PodFiles([imported, *mounted.values(), *([draft] if draft else [])], copies=spans_nodes)
    serving = _serving_spec(request, files, mounted)
    if objection := _objection(serving, imported, settings) or _about_placement(request.needs, files):
        return objection
    names = deployment.metadata.name, spec.model_ref
    if problem := checks_problem(spec.checks or (), imported.facts.task, names, found):
        return ReadyCondition(Reason.UNSUPPORTED_CONFIG, problem)
    pod = serving_pod(serving, request.needs, files, request.pod, settings, settings_mounts(deployment))
    runs = _runs(deployment, adapters, found) if request.adapter_parameters else _runs(deployment, {}, ())
    return DesiredPod(pod, request, files.imported, runs, unimported)


def desired_pod(
    deployment: ModelDeployment, imports: Imports, requests: Mapping[str, ResourceRequest], settings: Settings
) -> DesiredPod | ReadyCondition:
    if refused := forbidden_spec(deployment.spec, settings):
        return refused
    imported = _imported(deployment.spec.model_ref, imports, as_adapter=False)
    if isinstance(imported, ReadyCondition):
        return imported
    request, pod_for = requests[deployment.metadata.name], partial(_pod_for, imported, imports, settings)
    desired, running = pod_for(request), deployment.status and deployment.status.workload
    if request.without_adapters and not (isinstance(desired, DesiredPod) and desired.pod.workload == running):
        return pod_for(request.without_adapters)
    return desired
